import errno
import http.client
import socket
import time

from operations.runtime.programs import CannotStart

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as server:
        return int(server.getsockname()[1])


def require_free(port: int, host: str = LOOPBACK) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for _ in range(10):  # A server that has just been killed takes a moment to let go.
        try:
            return socket.create_server((host, port), family=family).close()
        except OSError as error:
            if error.errno not in {errno.EADDRINUSE, errno.EACCES}:
                raise CannotStart(f"Cannot listen on {host}. Choose another --host.") from None
        time.sleep(0.1)
    raise CannotStart(f"Port {port} is taken or not allowed. Choose another with --port.")


def is_healthy(port: int) -> bool:
    connection = http.client.HTTPConnection(LOOPBACK, port, timeout=1)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()

import http.client
import socket
import time
from contextlib import suppress

from shop.runtime.errors import CannotStart

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as server:
        return int(server.getsockname()[1])


def require_free(port: int) -> None:
    for _ in range(10):  # A server that has just been killed takes a moment to let go.
        with suppress(OSError):
            return socket.create_server((LOOPBACK, port)).close()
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

import http.client
import socket

from shop.runtime.errors import CannotStart

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as server:
        return int(server.getsockname()[1])


def require_free(port: int) -> None:
    try:
        socket.create_server((LOOPBACK, port)).close()
    except OverflowError:
        raise CannotStart("A port is a number up to 65535.") from None
    except OSError:
        raise CannotStart(
            f"Port {port} is taken or not allowed. Choose another with --port."
        ) from None


def is_healthy(port: int) -> bool:
    connection = http.client.HTTPConnection(LOOPBACK, port, timeout=1)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()

import errno
import http.client
import socket
import ssl
import time

from operations.runtime.programs import CannotStart

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as server:
        return int(server.getsockname()[1])


def require_free(port: int, host: str = LOOPBACK, *, option: str = "--port") -> None:
    """An empty host means every address."""
    for _ in range(10):  # A server that has just been killed takes a moment to let go.
        try:
            return _listen(host, port).close()
        except PermissionError:
            raise CannotStart(
                f"This user may not listen on port {port}. Grant CAP_NET_BIND_SERVICE, as "
                f"rushcart.service does, or choose another with {option}."
            ) from None
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise CannotStart(f"Cannot listen on {host}. Choose another --host.") from None
        time.sleep(0.1)
    raise CannotStart(f"Port {port} is taken. Stop what has it, or choose another with {option}.")


def _listen(host: str, port: int) -> socket.socket:
    both = not host and socket.has_dualstack_ipv6()
    family = socket.AF_INET6 if both or ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family, dualstack_ipv6=both)


def listening_hosts(*, public: bool) -> list[str]:
    """A local shop may have the sandbox, so no other machine must reach it."""
    if public:
        return [""]
    try:
        _listen("::1", 0).close()
    except OSError:
        return [LOOPBACK]
    return [LOOPBACK, "::1"]


def is_listening(port: int) -> bool:
    with socket.socket() as client:
        client.settimeout(1)
        return client.connect_ex((LOOPBACK, port)) == 0


def has_certificate(name: str, port: int) -> bool:
    """Whether our own server has one to show for the name, from whichever authority."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    try:
        with socket.create_connection((LOOPBACK, port), timeout=1) as client:
            context.wrap_socket(client, server_hostname=name).close()
    except OSError:
        return False
    return True


def is_healthy(port: int) -> bool:
    connection = http.client.HTTPConnection(LOOPBACK, port, timeout=1)
    try:
        connection.request("GET", "/healthz")
        return connection.getresponse().status == 200
    except (OSError, http.client.HTTPException):
        return False
    finally:
        connection.close()

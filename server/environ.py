"""A request in Granian's RSGI form, as the WSGI variables that Django reads."""

import sys
import time
from functools import lru_cache
from typing import Any

from granian.rsgi import Scope

from core.cdn import GUARDED_BY_SERVER

Environ = dict[str, Any]


def environ_of(scope: Scope) -> Environ:
    server_name, _, server_port = scope.server.rpartition(":")
    environ: Environ = {
        "REQUEST_METHOD": scope.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string.encode().decode("latin-1"),
        "SERVER_NAME": server_name,
        "SERVER_PORT": server_port,
        "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
        "REMOTE_ADDR": scope.client.rpartition(":")[0].strip("[]"),
        "wsgi.url_scheme": scope.scheme,
        "wsgi.errors": sys.stderr,
        "rushcart.arrived_at": time.monotonic(),
        GUARDED_BY_SERVER: True,
    }
    for header, value in scope.headers.items():
        if name := _variable_for(header):
            separator = "; " if name == "HTTP_COOKIE" else ","
            environ[name] = environ[name] + separator + value if name in environ else value
    return environ


@lru_cache(maxsize=256)
def _variable_for(header: str) -> str | None:
    if "_" in header:  # X_Forwarded_For could otherwise pass for the proxy's own header.
        return None
    name = header.upper().replace("-", "_")
    return name if name in {"CONTENT_TYPE", "CONTENT_LENGTH"} else f"HTTP_{name}"

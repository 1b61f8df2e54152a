"""The shipped nginx configuration before two web hosts, and a client of it."""

import http.client
import re
import ssl
import subprocess
from pathlib import Path
from typing import Any

from benchmarks.cluster.network import ADDRESSES
from operations.rehearsal.client import Answer, Client
from operations.runtime.programs import Program

ADDRESS, PORT = ADDRESSES["proxy"], 443
# nginx cannot bound the wait on a connection that is already open to a host that has vanished.
KERNEL_SETTINGS = {
    "net.ipv4.tcp_retries2": 5,
    "net.ipv4.tcp_keepalive_time": 5,
    "net.ipv4.tcp_keepalive_intvl": 2,
    "net.ipv4.tcp_keepalive_probes": 3,
}

_SHIPPED = Path(__file__).parents[2] / "docs" / "nginx.conf"
_SPOOLS = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]


def nginx(folder: Path, upstreams: list[str]) -> Program:
    request = (
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=shop"
        f" -addext subjectAltName=IP:{ADDRESS} -keyout privkey.pem -out fullchain.pem"
    )
    subprocess.run(request.split(), cwd=folder, check=True, capture_output=True)
    site, found = re.subn(
        r"server 127\.0\.0\.1:8000(.*?;)",
        lambda line: " ".join(f"server {each}{line[1]}" for each in upstreams),
        _SHIPPED.read_text(),
    )
    assert found == 1
    for shipped in ["/etc/ssl/shop.example.com", "/var/log/nginx", "/var/cache"]:
        site = site.replace(shipped, str(folder))
    spools = "".join(f"{kind}_temp_path {folder / kind};" for kind in _SPOOLS)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{ worker_connections 1000; }}"
        f" http {{ access_log off; error_log {folder}/error.log; {spools}\n{site} }}"
    )
    return Program("nginx", ["nginx", "-e", "stderr", "-c", str(folder / "nginx.conf")])


class ProxyClient(Client):
    def __init__(self, port: int, *, trust: ssl.SSLContext) -> None:
        self._connection = http.client.HTTPSConnection(ADDRESS, port, timeout=150, context=trust)

    def send(self, method: str, path: str, body: Any, headers: dict[str, str]) -> Answer:
        answer = super().send(method, path, body, headers)
        # The proxy's own errors say only that no answer came from the shop.
        return Answer(0, b"") if answer.status in {502, 504} else answer

"""Caddy in front of the web server. It ends TLS, and gets and renews the certificate."""

import json
import subprocess
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from core.secret_paths import SECRET_PATH
from operations.runtime import binaries
from operations.runtime.domains import Site
from operations.runtime.folders import DataFolder
from operations.runtime.network import LOOPBACK, listening_hosts
from operations.runtime.programs import CannotStart, Program

Config = dict[str, Any]

# The limits of docs/nginx.conf.
MAX_BODY_BYTES, MAX_ADMIN_BODY_BYTES = 32 * 2**20, 256 * 2**20


def server(site: Site, folder: DataFolder, web_port: int) -> Program:
    path = folder.path / "caddy.json"
    path.write_text(json.dumps(config(site, folder, web_port), indent=2))
    # Caddy keeps certificates, keys and all else in `caddy` under these.
    homes = dict.fromkeys(["XDG_DATA_HOME", "XDG_CONFIG_HOME"], str(folder.path))
    validate, run = (
        Program("caddy", [binaries.caddy(), verb, "--config", str(path)], homes)
        for verb in ["validate", "run"]
    )
    # The version is whichever was downloaded. One that objects would be restarted for ever.
    checked = subprocess.run(validate.command_line(), capture_output=True, text=True)
    if checked.returncode:
        reason = checked.stderr.strip().rpartition("\n")[2]
        raise CannotStart(f"Caddy refuses {path}: {reason}")
    return run


def internal_root(folder: DataFolder) -> Path:
    """The certificate that a client must trust to reach a name under .localhost."""
    return folder.path / "caddy/pki/authorities/local/root.crt"


def config(site: Site, folder: DataFolder, web_port: int) -> Config:
    redirect = _answer(308, headers={"Location": [site.url + "{http.request.uri}"]}, close=True)
    shop = {"match": [{"host": [site.name]}], "handle": _to_the_shop(site, web_port)}
    servers = {
        "http": _listener(site, site.http_port, {"handle": [redirect]}) | {"read_timeout": "10s"},
        "https": _listener(site, site.https_port, shop, {"handle": [_answer(421, close=True)]}),
    }
    apps: Config = {
        "http": {
            "http_port": site.http_port,
            "https_port": site.https_port,
            "grace_period": "8s",
            "servers": servers,
        },
        # With both the name and its issuer given, Caddy falls back on no other.
        "tls": {
            "automation": {"policies": [{"subjects": [site.name], "issuers": [_issuer(site)]}]}
        },
        # Left to itself, Caddy adds its own authority to the system's trust store.
        "pki": {"certificate_authorities": {"local": {"install_trust": False}}},
    }
    return {
        "admin": {"disabled": True, "config": {"persist": False}},
        "logging": {"logs": _logs(folder)},
        "apps": apps,
    }


def _issuer(site: Site) -> Config:
    if not site.acme_directory:
        return {"module": "internal"}
    return {"module": "acme", "ca": site.acme_directory}


def _listener(site: Site, port: int, *routes: Config) -> Config:
    hosts = listening_hosts(public=site.is_public)
    # Decoded and without its query, unlike the address that Caddy would log.
    logged_path = {"handler": "log_append", "key": "path", "value": "{http.request.uri.path}"}
    return {
        "listen": [f"[{host}]:{port}" if ":" in host else f"{host}:{port}" for host in hosts],
        "protocols": ["h1", "h2"],
        "automatic_https": {"disable_redirects": True},
        "read_header_timeout": "10s",
        "idle_timeout": "75s",
        "max_header_bytes": 64 * 2**10,
        "read_timeout": "30m",  # For a whole body. The shop notices much sooner if one stalls.
        # This makes Caddy append its peer to X-Forwarded-For. The shop counts from the right, so
        # it believes only as much of the rest as SHOP_PROXY_COUNT says.
        "trusted_proxies": {"source": "static", "ranges": ["0.0.0.0/0", "::/0"]},
        "logs": {},
        "routes": [{"handle": [logged_path]}, *routes],
    }


def _to_the_shop(site: Site, web_port: int) -> list[Config]:
    host = urlsplit(site.url).netloc
    admin = {"path": ["/admin/*"]}
    limits = [
        {"match": [admin], "handle": _body_limit(MAX_ADMIN_BODY_BYTES)},
        {"match": [{"not": [admin]}], "handle": _body_limit(MAX_BODY_BYTES)},
    ]
    told = {"Host": [host], "X-Forwarded-Host": [host], "X-Forwarded-Proto": ["https"]}
    # Before it passed on the refusal of a stalled body, Caddy would wait for the rest of that body.
    stop_reading = {"handler": "request_body", "read_timeout": 1}  # In nanoseconds.
    # With `close`, it would not wait for that read to fail, and could keep the connection.
    give_up = [stop_reading, _answer(408, body="The body came too slowly.")]
    proxy = {
        "handler": "reverse_proxy",
        "upstreams": [{"dial": f"{LOOPBACK}:{web_port}"}],
        "headers": {"request": {"set": told, "delete": ["Forwarded", "X-Forwarded-Port"]}},
        # Requests wait for a web server that is restarting. Only a GET is ever sent twice.
        "load_balancing": {"try_duration": "30s", "try_interval": "250ms"},
        "handle_response": [{"match": {"status_code": [408]}, "routes": [{"handle": give_up}]}],
        "transport": {
            "protocol": "http",
            "versions": ["1.1"],
            "compression": False,
            "response_header_timeout": "120s",  # A gateway may take a minute.
            # The shop closes an idle connection after 30 s.
            "keep_alive": {"idle_timeout": "20s", "max_idle_conns_per_host": 256},
        },
    }
    return [
        {"handler": "subroute", "routes": limits},
        {"handler": "encode", "encodings": {"gzip": {}}},
        proxy,
    ]


def _body_limit(most: int) -> list[Config]:
    """A body that declares its length is refused before it is read."""
    length = "{http.request.header.Content-Length}"
    too_long = {
        "match": [{"expression": f'{length} != "" && double({length}) > {most}.0'}],
        "handle": [_answer(413, body=f"The limit is {most // 2**20} MB.", close=True)],
    }
    return [
        {"handler": "subroute", "routes": [too_long]},
        {"handler": "request_body", "max_size": most},
    ]


def _answer(status: int, **fields: Any) -> Config:
    return {"handler": "static_response", "status_code": status, **fields}


def _logs(folder: DataFolder) -> Config:
    """Queries and headers can sign people in, so no log has any. An error quotes them too."""
    dropped = ["request>uri", "request>headers", "request>tls", "request>client_ip", "resp_headers"]
    fields: Config = {name: {"filter": "delete"} for name in dropped}
    fields["path"] = {"filter": "regexp", "regexp": SECRET_PATH, "value": "${1}${2}/…"}
    encoder = {
        "format": "filter",
        "wrap": {"format": "json", "time_format": "rfc3339"},
        "fields": fields,
    }
    access_file = {
        "output": "file",
        "filename": str(folder.path / "access.log"),
        "roll_size_mb": 50,
        "roll_keep": 2,
    }
    return {
        "default": {"level": "ERROR", "encoder": encoder, "exclude": ["http.log.access"]},
        "access": {"writer": access_file, "encoder": encoder, "include": ["http.log.access"]},
    }

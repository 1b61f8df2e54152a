"""Clients for a shop behind Caddy. They connect to loopback, so no name is ever looked up."""

import ssl
from uuid import uuid4

import httpx

from operations.runtime.caddy import internal_root
from operations.runtime.folders import DataFolder
from operations.runtime.network import LOOPBACK, free_port

NAME = "shop.localhost"


class _ToLoopback(httpx.HTTPTransport):
    def handle_request(self, request):
        redirected = httpx.Request(
            request.method,
            request.url.copy_with(host=LOOPBACK),
            headers=request.headers,
            stream=request.stream,
            extensions={**request.extensions, "sni_hostname": request.url.host},
        )
        return super().handle_request(redirected)


def trusting(folder):
    return ssl.create_default_context(cafile=internal_root(DataFolder(folder)))


def browser_for(url, context):
    transport = _ToLoopback(verify=context)
    return httpx.Client(base_url=url, transport=transport, timeout=60, trust_env=False)


def domain_options(name=NAME):
    """The options of `up` for free ports, and the address that they give the shop."""
    http, https = free_port(), free_port()
    options = ["--domain", name, "--http-port", str(http), "--https-port", str(https)]
    return options, f"https://{name}:{https}"


def buy(browser, tokens):
    """The id of a paid order for a new product."""

    def post(route, token, body):
        headers = {"Authorization": f"Bearer {token}", "Idempotency-Key": uuid4().hex}
        return (
            browser.post(f"/api/v1/{route}", json=body, headers=headers).raise_for_status().json()
        )

    [customer] = tokens["customers"]
    product = {"title": "Over TLS", "variants": [{"price": 18000, "stock": 1}]}
    [variant] = post("staff/products/", tokens["staff"], product)["variants"]
    order = post("orders/", customer, {"lines": [{"variant": variant["id"], "quantity": 1}]})
    assert post(f"orders/{order['id']}/pay/", customer, {"token": "ok"})["status"] == "paid"
    return order["id"]

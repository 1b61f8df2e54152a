"""Outgoing webhooks, to the Standard Webhooks specification."""

import ipaddress
import json
import socket
from functools import cache
from ssl import SSLContext

import httpx
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _
from standardwebhooks import Webhook

from core.db import release_connection
from core.models import Event, WebhookEndpoint

_TIMEOUT_SECONDS = 15
# Addresses that stand for an IPv4 one, which may be private.
_TRANSLATED = [ipaddress.ip_network(each) for each in ("::/96", "64:ff9b::/96", "2002::/16")]


class NotDelivered(Exception):
    pass


class EndpointGone(NotDelivered):
    """Nothing more is to be sent there."""


def send_webhook(endpoint: WebhookEndpoint, event: Event, message_id: str) -> str:
    if not endpoint.active:
        raise EndpointGone(_("The endpoint is switched off."))
    release_connection()
    now, url = timezone.now(), httpx.URL(endpoint.url)
    body = json.dumps(
        {"type": event.topic, "timestamp": event.created_at.isoformat(), "data": event.payload}
    )
    headers = {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(endpoint.secret).sign(message_id, now, body),
    }
    status = _post(url, body, headers)
    if status == httpx.codes.GONE:
        raise EndpointGone(_("HTTP 410, so the endpoint was switched off."))
    if not httpx.codes.is_success(status):
        raise NotDelivered(f"HTTP {status}")
    return f"HTTP {status}"


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    ip = getattr(ip, "ipv4_mapped", None) or ip
    return ip.is_global and not ip.is_multicast and not any(ip in net for net in _TRANSLATED)


def _post(url: httpx.URL, body: str, headers: dict[str, str]) -> int:
    """To the address that was checked: the name could resolve anew to a private one."""
    failure: Exception = NotDelivered(f"{url.host} has no address.")
    with httpx.Client(timeout=_TIMEOUT_SECONDS, verify=_tls_context(), trust_env=False) as client:
        for address in _allowed_addresses(url.raw_host.decode()):
            try:
                with client.stream(
                    "POST",
                    url.copy_with(host=address),
                    content=body,
                    headers={**headers, "host": url.netloc.decode()},
                    extensions={"sni_hostname": url.raw_host.decode()},
                ) as response:
                    return response.status_code
            except httpx.ConnectError as error:
                failure = error
    raise failure


@cache
def _tls_context() -> SSLContext:
    """Loading the authorities costs more than a delivery."""
    return httpx.create_ssl_context(trust_env=False)


def _allowed_addresses(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    addresses = [str(socket_address[0]) for *_, socket_address in found]
    if not settings.SHOP_WEBHOOKS_ALLOW_PRIVATE and not all(map(is_public, addresses)):
        raise NotDelivered(f"{host} is a private address. See SHOP_WEBHOOKS_ALLOW_PRIVATE.")
    return addresses

import logging
import re

import pytest
from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.urls import get_resolver

from shop.logs import RequestContext
from tests.support.secret_links import SECRET, SECRET_LINKS


@pytest.mark.parametrize("link", SECRET_LINKS)
def test_the_request_log_has_the_request_and_not_its_secret(client, caplog, link):
    caplog.handler.addFilter(context := RequestContext())
    with caplog.at_level(logging.INFO, "shop.requests"):
        client.get(link)
    caplog.handler.removeFilter(context)
    assert f"GET {link[:7]}" in caplog.text
    assert SECRET not in caplog.text


def test_no_route_with_a_secret_has_been_overlooked():
    """A new one goes into `SECRET_LINKS`, `core/secret_paths.py` and docs/nginx.conf."""
    routes = [found[1] for found in extract_views_from_urlpatterns(get_resolver().url_patterns)]
    secret = re.compile(r"<(uuid:\w+|(\w+:)?\w*(key|token|ticket|secret))>")
    beginnings = {re.split("[(<]", r)[0].replace("^", "") for r in routes if secret.search(r)}
    beginnings.discard("api/v1/staff/orders/")  # A refund's id is of no use without a staff token.
    assert {each for each in beginnings if f"/{each}" not in " ".join(SECRET_LINKS)} == set()
    assert "unsubscribe/" in beginnings

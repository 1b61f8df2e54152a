"""Settings that take effect only as a process starts."""

import secrets

from operations.runtime.network import free_port
from tests.processes.support import get, manage


def test_production_settings_pass_the_deployment_check(tmp_path):
    production = {
        "SECRET_KEY": secrets.token_urlsafe(50),
        "SHOP_URL": "https://shop.example",
        "SHOP_PROXY_COUNT": "1",
        "EMAIL_URL": "smtp://127.0.0.1:1",
        "SHOP_GATEWAY": "stripe",
        "STRIPE_SECRET_KEY": "sk_test_unused",
        "STRIPE_WEBHOOK_SECRET": "whsec_unused",
    }
    finished = manage(tmp_path, "check", "--deploy", "--fail-level", "WARNING", **production)
    assert finished.returncode == 0, finished.stderr


def test_a_secret_may_begin_with_a_dollar_sign(tmp_path):
    show = "from django.conf import settings as s; print(s.SECRET_KEY, *s.SECRET_KEY_FALLBACKS)"
    keys = {"SECRET_KEY": "$new", "SECRET_KEY_FALLBACKS": "$old,older"}
    shown = manage(tmp_path, "shell", "-v0", "-c", show, **keys)
    assert shown.stdout.split() == ["$new", "$old", "older"]


def test_an_unknown_strategy_stops_a_start(tmp_path):
    finished = manage(tmp_path, "up", "--port", free_port(), SHOP_STOCK_STRATEGY="hope")
    assert finished.returncode == 1
    assert "SHOP_STOCK_STRATEGY is 'hope'" in finished.stderr


def test_without_the_storefront_the_rest_still_serves(shop, till):
    assert get(till.port, "/").status_code == 200
    port = shop.start_web("headless", workers=1, SHOP_STOREFRONT="off")
    expected = {"/": 404, "/api/v1/products/": 200, "/accounts/login/": 200, "/admin/": 302}
    assert {path: get(port, path).status_code for path in expected} == expected
    shop.stop("headless")

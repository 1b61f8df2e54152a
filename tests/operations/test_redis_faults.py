"""A Redis that cannot do its work never stops a sale, but the operator is told."""

from contextlib import ExitStack, contextmanager

import pytest
from django.core.checks import run_checks

from shop.testing.factories import make_product, make_variant
from shop.testing.shopping import post_order
from tests.operations.test_monitoring import read_metrics
from tests.support.redis_servers import valkey, valkey_cluster, valkey_with_tls


@contextmanager
def untrusted_certificate(path):
    with valkey_with_tls(path) as (url, _):
        yield url


def with_user(*rules):
    return lambda path: valkey(path, "--user", "default", "on", "~*", "+@all", *rules)


# Each way to set a server up, and words from its refusal.
FAULTS = {
    "certificate": (untrusted_certificate, "certificate verify failed"),
    "password": (with_user(">hush"), "authenticat"),
    "no scripting": (with_user("nopass", "-@scripting"), "no permissions to run the 'eval"),
    "one command denied": (with_user("nopass", "-time"), "'time' command"),
    "cluster": (valkey_cluster, "same slot"),
    "maxmemory": (lambda path: valkey(path, "--maxmemory", 1), "maxmemory"),
}


@pytest.fixture
def use_redis(settings, tmp_path):
    def use(start):
        url = servers.enter_context(start(tmp_path))
        settings.SHOP_EMBEDDED_VALKEY, settings.SHOP_RATE_LIMITS = False, True
        settings.CACHES = {"default": {**settings.CACHES["default"], "LOCATION": url}}

    with ExitStack() as servers:
        yield use


def deployment_warnings():
    found = run_checks(include_deployment_checks=True, tags=["caches"])
    return {each.id: each.msg for each in found}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_lasting_fault_is_logged_and_shown(fault, use_redis, api, admin_client, caplog, settings):
    start, words = FAULTS[fault]
    use_redis(start)
    variant = make_variant(product=make_product(admit_per_minute=1))

    def errors():
        return [record.getMessage() for record in caplog.records if record.name == "core.redis"]

    api.post(f"/api/v1/waiting-room/{variant.product_id}/")
    assert any(words in line.lower() for line in errors())
    logged = errors()
    for _ in range(3):
        api.post(f"/api/v1/waiting-room/{variant.product_id}/")
    assert errors() == logged

    assert words in deployment_warnings()["shop.W001"].lower()
    concerns = admin_client.get("/admin/").context["concerns"]
    assert any(words in concern.text.lower() for concern in concerns)
    assert read_metrics(admin_client.get("/metrics").text)["rushcart_redis_up",] == 0
    assert post_order(api, variant).status_code == 503
    settings.SHOP_QUEUE_OUTAGE_SECONDS = 0
    assert post_order(api, variant).status_code == 201


def test_a_sound_redis_raises_no_alarm(use_redis, admin_client, caplog):
    use_redis(with_user("nopass", "-@dangerous"))
    assert deployment_warnings() == {}
    assert "Redis" not in admin_client.get("/admin/").text
    assert read_metrics(admin_client.get("/metrics").text)["rushcart_redis_up",] == 1
    assert caplog.text == ""


def test_a_redis_that_may_evict_the_queue_is_warned_of(use_redis):
    use_redis(lambda path: valkey(path, "--maxmemory", "1gb", "--maxmemory-policy", "volatile-lru"))
    assert "volatile-lru" in deployment_warnings()["shop.W002"]

import json
import re
import tempfile
from pathlib import Path

import httpx
import psutil
import pytest

from operations.runtime.network import free_port, is_healthy
from tests.processes.support import Till, get, manage, refusal
from tests.processes.up import PATIENCE_SECONDS, Up, survivors
from tests.support.racing import wait_until


@pytest.fixture(scope="module")
def demo():
    with tempfile.TemporaryDirectory(prefix="rushcart-") as folder:
        demo = Up(Path(folder), "--demo", SHOP_SWEEP_SECONDS="1")
        try:
            yield demo
        finally:
            demo.clear_up()


@pytest.fixture
def up(demo):
    """Shared, and started again only if the last test stopped it."""
    if not demo.runs:
        demo.start()
    return demo


def till_of(up):
    tokens = json.loads(
        manage(up.folder, "issue_tokens", "--customers", 1, "--staff", "--json").stdout
    )
    return Till(up.port, tokens["customers"][0], tokens["staff"])


def test_the_first_start_prints_the_addresses_and_a_password_that_signs_in(up):
    url = f"http://127.0.0.1:{up.port}"
    email, password = re.search(r"shown only once: (\S+) / (\S+)", up.output(0)).groups()
    assert re.findall(r"http\S+", up.output(0))[:3] == [
        f"{url}/",
        f"{url}/admin/",
        f"{url}/api/docs/",
    ]
    with httpx.Client(base_url=url, follow_redirects=True, timeout=60, trust_env=False) as browser:
        form = browser.get("/admin/")
        fields = {"login": email, "username": email, "password": password, "next": "/admin/"}
        fields["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
        assert browser.post(form.url, data=fields).url.path == "/admin/"
    assert get(up.port, "/api/v1/products/").json()["results"]


def test_the_first_start_reports_no_failure_of_redis(up):
    assert "Redis failed" not in up.output(0)


def wait_for_a_sweep(up):
    staff = till_of(up).staff
    silent = "rushcart_worker_silence_seconds +Inf"
    wait_until(lambda: silent not in get(up.port, "/metrics", staff).text, seconds=PATIENCE_SECONDS)


def test_a_worker_starts_without_a_warning(up):
    wait_for_a_sweep(up)
    assert "Warning" not in up.output(0)


def test_up_gives_back_the_memory_of_the_code_that_prepared_the_shop(up):
    def has_loaded_the_shop(process):
        return any("psycopg" in each.path for each in process.memory_maps())

    assert has_loaded_the_shop(up.child("celery worker"))
    assert not has_loaded_the_shop(psutil.Process(up.process.pid))


def test_a_second_up_on_the_same_data_is_refused_and_harms_nothing(up):
    assert "already running" in refusal(manage(up.folder, "up", "--port", free_port()))
    assert get(up.port, "/healthz").status_code == 200


def test_every_child_that_dies_is_restarted(up):
    words = ["bin/postgres", "valkey-server", "celery worker", "granian"]
    dead = {word: up.child(word) for word in words}
    tree = up.descendants()
    for child in dead.values():
        child.kill()
    wait_until(
        lambda: (
            all(up.child(word) not in (None, dead[word]) for word in words)
            and not survivors(tree)
            and is_healthy(up.port)
        ),
        seconds=PATIENCE_SECONDS,
    )
    for name in ["postgres", "valkey", "worker", "web"]:
        assert f"{name} died" in up.output()
    wait_for_a_sweep(up)  # Redis came back empty, so only a new beat can have prompted it.


def test_a_start_after_the_whole_tree_was_killed_has_lost_nothing(up):
    till = till_of(up)
    variant = till.new_variant(stock=2)
    order_id = till.buy(variant)
    up.kill_tree()
    up.start()
    assert till.status_of(order_id) == "paid"
    assert [till.order(variant).code for _ in range(2)] == ["ok", "out_of_stock"]
    assert "shown only once" not in up.output()


def test_a_start_ends_the_children_of_an_up_that_was_killed_alone(up):
    orphans = up.descendants()
    up.process.kill()
    up.process.wait()
    assert survivors(orphans)
    up.start()
    assert survivors(orphans) == []


def test_ctrl_c_leaves_no_process(up):
    tree = up.descendants()
    assert len(tree) > 5
    assert up.press_ctrl_c() == 0
    assert survivors(tree) == []


def test_with_both_urls_nothing_is_downloaded_or_embedded(shop, channel, tmp_path):
    settings, asked = channel
    urls = {"DATABASE_URL": shop.folder.database_url, "REDIS_URL": shop.folder.redis_url}
    up = Up(tmp_path, **settings, **urls)
    try:
        up.start()
        assert (up.child("bin/postgres"), up.child("valkey-server")) == (None, None)
    finally:
        up.clear_up()
    assert asked == []
    assert not Path(settings["SHOP_CACHE_DIR"]).exists()

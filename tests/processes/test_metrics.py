"""What a real server gives Prometheus, from its first moment."""

import re

import pytest

from tests.operations.test_alerts import DOCS, RULES, promtool
from tests.operations.test_monitoring import read_metrics
from tests.processes.support import get
from tests.support.racing import wait_until


@pytest.fixture
def port(shop):
    yield shop.start_web("watched", workers=1, SHOP_METRICS_TOKEN="secret")
    shop.stop("watched")


def scrape(port):
    return get(port, "/metrics", "secret").raise_for_status().text


def test_a_new_server_has_every_series_that_a_rule_or_the_manual_names(shop, port):
    text = scrape(port)
    lines = [line for line in text.splitlines() if not line.startswith("#")]
    expressions = " ".join(rule["expr"] for rule in RULES.values())
    for name, selector in re.findall(r"(rushcart_\w+)(?:\{(.*?)\})?", expressions):
        series = [line for line in lines if re.match(rf"{name}[ {{]", line)]
        assert series, name
        for label, values in re.findall(r'(\w+)[=!]~?"(.*?)"', selector):
            for value in values.split("|"):
                assert any(f'{label}="{value}"' in line for line in series), (name, value)

    rows = re.findall(r"^\| (`.*?) \|", (DOCS / "monitoring.md").read_text(), re.MULTILINE)
    documented = set(re.findall(r"`(\w+)[`{]", " ".join(rows)))
    assert documented == set(re.findall(r"# TYPE rushcart_(\w+)", text))

    # A file that outgrew its reserved size would kill the process on a full disk.
    files = list((shop.folder.path / f"metrics-{port}").iterdir())
    assert {file.stat().st_size for file in files} == {2**16}
    assert max(len(file.read_bytes().rstrip(b"\0")) for file in files) < 2**16 * 0.75


def test_the_shops_own_server_counts_a_request_once(port):
    for _ in range(3):
        assert get(port, "/api/v1/orders/1/").status_code == 401
    series = ("rushcart_requests_total", "paying", "4xx")
    wait_until(lambda: read_metrics(scrape(port))[series] >= 3)
    assert read_metrics(scrape(port))[series] == 3


@pytest.mark.slow
def test_promtool_accepts_a_scrape_with_and_without_the_database(shop, port):
    promtool("check", "metrics", given=scrape(port))
    shop.stop("postgres")
    try:
        text = scrape(port)
    finally:
        shop.start_postgres()
    assert read_metrics(text)["rushcart_database_up",] == 0
    promtool("check", "metrics", given=text)

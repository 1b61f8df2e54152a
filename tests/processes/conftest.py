import pytest

from tests.processes.support import Till, refusing_channel
from tests.support.migrated import cloned_shop


@pytest.fixture(autouse=True)
def db():
    """These tests reach their shops from outside, as an operator does."""


@pytest.fixture(scope="package")
def shop():
    # Its one customer buys more than any rate limit allows.
    with cloned_shop(SHOP_RATE_LIMITS="off", SHOP_CAP_UNPAID_ORDERS="off") as shop:
        yield shop


@pytest.fixture(scope="package")
def till(shop):
    """Two web processes on that shop."""
    [customer], staff = shop.tokens(1)
    return Till(shop.start_web(workers=2), customer, staff)


@pytest.fixture
def channel(tmp_path):
    """Settings under which any download goes to a server that has nothing, and what it is asked."""
    with refusing_channel() as (url, asked):
        yield {"SHOP_CONDA_CHANNEL": url, "SHOP_CACHE_DIR": str(tmp_path / "cache")}, asked

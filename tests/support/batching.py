"""The two ways in which a shop's processes write orders."""

from itertools import cycle
from types import SimpleNamespace

import pytest

from core.batching import Batcher
from orders.placing import submit
from orders.placing.batch import batch_size
from orders.placing.requests import OrderRequest
from orders.services import Line, Terms
from shop.testing.factories import make_customer


@pytest.fixture
def alone(settings):
    """Each thread stands in for a process with one buyer, so all of them meet in the database."""
    settings.SHOP_ORDER_BATCH, settings.SHOP_BUYERS_PER_ROW = 1, 1000


@pytest.fixture
def in_batches(monkeypatch):
    """Three processes, whose batches meet in the database."""
    processes = cycle([Batcher(submit._place_together, batch_size) for _ in range(3)])
    spread = SimpleNamespace(submit=lambda request: next(processes).submit(request))
    monkeypatch.setattr(submit, "_everyone", spread)


@pytest.fixture(params=["alone", "in_batches"])
def either_way(request):
    request.getfixturevalue(request.param)


def request_for(variant, quantity=1, *, customer=None, key="k", **terms):
    return OrderRequest(
        customer=customer or make_customer(),
        request_id=key,
        lines=[Line(getattr(variant, "pk", variant), quantity)],
        terms=Terms(**terms),
    )

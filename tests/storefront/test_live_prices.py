"""What open pages are told around a promotion's start and end."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from catalog.promotions import delete_promotions
from shop.testing.factories import make_variant
from tests.support.database import statements
from tests.support.promotions import make_promotion

START = datetime(2031, 5, 5, 18, tzinfo=UTC)
END = START + timedelta(hours=2)
SECOND = timedelta(seconds=1)


@pytest.fixture
def clock():
    with time_machine.travel(START - timedelta(days=1), tick=False) as traveller:
        yield traveller.move_to


@pytest.fixture
def tee(clock):
    return make_variant()


@pytest.fixture
def sale(tee):
    return make_promotion(tee, starts_at=START, ends_at=END)


def told(client):
    answer = client.get("/live/prices/").json()
    return answer["changed_at"] and datetime.fromisoformat(answer["changed_at"]), answer["wait"]


@pytest.mark.usefixtures("sale")
def test_a_list_hears_of_a_change_only_once_it_has_happened(client, clock):
    for moment, expected in [
        (START - 21 * SECOND, (None, 15)),
        (START - SECOND, (None, 2)),
        (START, (START, 15)),
        (END - SECOND, (START, 2)),
        (END, (END, 15)),
    ]:
        clock(moment)
        assert told(client) == expected


def test_a_list_hears_of_a_promotion_that_is_deleted(client, clock, sale):
    clock(deleted_at := START + 60 * SECOND)
    delete_promotions([sale.pk])
    assert told(client) == (deleted_at, 15)


@pytest.mark.usefixtures("sale")
def test_all_lists_share_one_answer(client):
    client.get("/live/prices/")
    with statements() as run:
        answer = client.get("/live/prices/")
    assert (list(run), answer["X-For-Everybody"]) == ([], "1")


@pytest.mark.usefixtures("sale")
def test_only_a_covered_products_page_asks_often_before_a_change(client, clock, tee):
    variants = [tee, make_variant()]
    for moment, waits in [
        (START - 21 * SECOND, [15, 15]),
        (START - 19 * SECOND, [2, 15]),
        (START, [15, 15]),
        (END - SECOND, [2, 15]),
    ]:
        clock(moment)
        answers = [client.get(f"/live/products/{each.product_id}/").json() for each in variants]
        assert [each["longest_wait"] for each in answers] == waits

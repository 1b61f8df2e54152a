"""Invited customers queue ahead of the public, from the start of early access."""

from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.errors import NotOnSale
from shop.testing.factories import api_client, make_customers, make_product, make_variant
from shop.testing.shopping import pay, place, post
from tests.support.early_access import invite, open_early
from waiting_room import services
from waiting_room.errors import NotAdmitted

EARLY, OPENING = 60, 600


def in_seconds(seconds):
    return timezone.now() + timedelta(seconds=seconds)


@pytest.fixture
def variant(clock):
    """One turn every ten seconds."""
    product = make_product(admit_per_minute=6, sale_starts_at=in_seconds(OPENING))
    return make_variant(product=product)


def join(variant, customers):
    return [services.join(customer_id=each.pk, product_id=variant.product_id) for each in customers]


def standing(variant, customer, **more):
    return services.find_standing(customer_id=customer.pk, product_id=variant.product_id, **more)


def admitted(variant, customers):
    return [each for each in customers if standing(variant, each)["admitted"]]


def test_the_invited_are_paced_and_the_public_starts_at_the_opening_with_no_burst(variant, clock):
    invited, public = invite(variant, 4, starts_at=in_seconds(EARLY)), make_customers(5)
    assert {each["opens_in_seconds"] for each in join(variant, public)} == {OPENING}
    assert {each["opens_in_seconds"] for each in join(variant, invited)} == {EARLY}
    assert {standing(variant, each)["position"] for each in invited} == {1, 2, 3, 4}
    clock.run(EARLY)
    assert len(admitted(variant, invited)) == 1
    clock.run(25)
    inside = admitted(variant, invited)
    [last] = set(invited) - set(inside)
    assert place(variant, customer=inside[0]).status == "pending"
    with pytest.raises(NotAdmitted, match="good for one order"):
        place(variant, customer=inside[0])
    with pytest.raises(NotAdmitted):
        place(variant, customer=last)
    with pytest.raises(NotOnSale):
        place(variant, customer=public[0])
    clock.run(OPENING - EARLY - 26)
    assert admitted(variant, public) == []
    clock.run(1)
    assert len(admitted(variant, public)) == 1
    clock.run(20)
    assert len(admitted(variant, public)) == 3


def test_the_invited_are_shuffled_before_the_start_and_follow_in_order_after_it(
    variant, clock, monkeypatch
):
    lots = iter([0.1, 0.9, 0.2, 0.8])
    monkeypatch.setattr("waiting_room.joining.lot_of", lambda *who: next(lots))
    invited = invite(variant, 4, starts_at=in_seconds(EARLY))
    join(variant, invited[:2])
    clock.run(EARLY)
    join(variant, invited[2:])
    assert [standing(variant, each)["position"] for each in invited] == [1, 0, 2, 3]


def test_a_quiet_spell_saves_up_no_turns_for_the_invited(variant, clock):
    invited = invite(variant, 3)
    join(variant, make_customers(2))
    clock.run(200)
    assert [each["admitted"] for each in join(variant, invited)] == [True, False, False]


def test_a_pause_across_the_opening_saves_up_none_for_the_public(variant, clock, staff_api):
    public, path = make_customers(5), f"/api/v1/staff/products/{variant.product_id}/"
    invite(variant)
    join(variant, public)
    clock.run(OPENING - 30)
    staff_api.patch(path, {"paused": True})
    clock.run(120)
    staff_api.patch(path, {"paused": False})
    assert len(admitted(variant, public)) == 1


def test_someone_in_the_public_line_moves_ahead_with_the_code(variant, customer):
    open_early(variant, code="Friends")
    api, room = api_client(customer), f"waiting-room/{variant.product_id}/"
    assert post(api, room).json()["sale"] == "upcoming"
    post(api, f"early-access/{variant.product_id}/", {"code": "Friends"})
    answer = post(api, room).json()
    assert (answer["admitted"], answer["sale"]) == (True, "open")
    assert pay(place(variant, customer=customer)).status == "paid"


def test_once_the_cap_is_used_up_the_invited_queue_for_the_opening(variant, clock):
    first, second = invite(variant, 2, units=1)
    join(variant, [first])
    place(variant, customer=first)
    clock.run(30)
    [late] = join(variant, [second])
    assert (late["position"], late["opens_in_seconds"]) == (1, OPENING - 30)


def test_an_early_turn_and_an_early_place_outlast_redis(variant, clock, empty_redis):
    first, second = invite(variant, 2)
    _, waiting = join(variant, [first, second])
    clock.run(5)
    empty_redis()
    join(variant, make_customers(3))
    assert standing(variant, second, ticket=waiting["ticket"])["position"] == 1
    assert place(variant, customer=first).status == "pending"


def test_the_queue_page_counts_down_to_each_customers_own_start(variant, client, customer):
    [invited] = invite(variant, starts_at=in_seconds(3 * EARLY))
    for buyer, left in [(invited, 3), (customer, 10)]:
        client.force_login(buyer)
        page = client.post(f"/queue/{variant.product_id}/join/", follow=True)
        assert f"data-opening>{left}\xa0minutes" in page.text

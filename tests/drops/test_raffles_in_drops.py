"""Raffles and waitlists of products that are in a drop."""

import pytest
from django.urls import reverse
from django.utils import timezone

from catalog.models import Product
from catalog.stock import adjust_stock
from core.errors import Invalid
from drops import services
from inventory.errors import OutOfStock
from orders.errors import LimitReached
from shop.testing.factories import api_client, make_customer, make_product, make_variant
from shop.testing.shopping import audit, cancel, pay, place
from tests.reports.test_demand import column
from tests.support.candidates import (
    HOUR,
    all_held,
    close,
    enter,
    join,
    open_raffle,
    run,
    serve,
    statuses,
)
from tests.support.drops import drop_of


def secret_drop_of(*variants):
    now = timezone.now()
    return drop_of(*variants, starts_at=now + HOUR / 2, announced_at=now + HOUR / 4)


def test_nothing_of_an_unannounced_drop_shows_through_a_raffle_or_a_waitlist(client, customer):
    variant, _ = all_held()
    join(variant, customer)
    raffle = enter(open_raffle(variant), variant, customer).raffle
    drop, other = secret_drop_of(variant), make_variant()
    Product.objects.filter(variants=variant).update(title="Secret")
    client.force_login(customer)
    api, url = api_client(make_customer()), f"/api/v1/raffles/{raffle.pk}/"

    def answers():
        return [
            client.get(f"/raffles/{raffle.pk}/"),
            client.get(f"/waitlist/{variant.product_id}/"),
            api.get(url),
            api.get(f"{url}tickets/"),
            api.put(f"{url}entry/", {"variant": variant.pk}, format="json"),
            api.put(f"{url}entry/", {"variant": other.pk}, format="json"),
            api.delete(f"{url}entry/"),
            api.put(f"/api/v1/waitlist/{variant.pk}/", {}, format="json"),
        ]

    assert [each.status_code for each in answers()] == [404] * 8
    assert api.get("/api/v1/raffles/").json()["results"] == []
    assert "Secret" not in client.get("/entries/").text
    assert client.post(reverse("storefront:leave-waitlist", args=[variant.pk])).url == "/entries/"
    services.update_drop(drop_id=drop.pk, announced_at=None)
    assert [each.status_code for each in answers()] == [200, 200, 200, 409, 200, 400, 204, 409]
    assert "Secret" in client.get("/entries/").text


def test_a_raffle_cannot_close_before_anybody_can_see_it():
    secret_drop_of(variant := make_variant())
    with pytest.raises(Invalid, match="announced"):
        open_raffle(variant, entries_close_at=timezone.now() + HOUR / 8)


def test_a_drops_limit_counts_at_joining_and_entering_and_starts_again_in_the_next():
    bought, raffled = make_variant(), make_variant()
    gone = make_variant(stock=0, product=make_product(waitlist=True))
    drop = drop_of(bought, raffled, gone, limit_per_customer=1)
    buyer, raffle = pay(place(bought)).customer, open_raffle(raffled)
    with pytest.raises(LimitReached):
        join(gone, buyer)
    with pytest.raises(LimitReached):
        enter(raffle, raffled, buyer)
    services.end_drop(drop_id=drop.pk)
    run(raffle)
    drop_of(bought, raffled, gone, limit_per_customer=1)
    line = [join(gone, buyer), enter(open_raffle(raffled), raffled, buyer)]
    assert (raffle.is_called_off, statuses(line), audit()) == (True, ["waiting"] * 2, [])


def test_offers_need_no_turn_wait_out_a_pause_and_count_towards_the_drops_limit():
    gone, order = all_held()
    drop = drop_of(gone, raffled := make_variant(), admit_per_minute=1, limit_per_customer=1)
    services.update_drop(drop_id=drop.pk, paused=True)
    raffle = open_raffle(raffled)
    winner = enter(raffle, raffled)
    line = [winner, join(gone, winner.customer), join(gone)]
    cancel(order)
    close(raffle)
    for paused, expected in [(True, ["waiting"] * 3), (False, ["offered", "lost", "offered"])]:
        services.update_drop(drop_id=drop.pk, paused=paused)
        run(raffle)
        serve()
        assert (statuses(line), audit()) == (expected, [])


def test_the_entrants_and_waiters_of_a_drop_that_ended_get_nothing_of_the_next():
    gone, _ = all_held()
    drop = drop_of(gone, raffled := make_variant(stock=1))
    waiter, raffle = join(gone), open_raffle(raffled)
    enter(raffle, raffled), enter(raffle, raffled)
    close(raffle)
    line = [*run(raffle), waiter]
    services.end_drop(drop_id=drop.pk)
    run(raffle)
    serve()
    drop_of(gone, raffled)
    for variant in (gone, raffled):
        adjust_stock(
            variant_id=variant.pk, delta=1, reason="", actor="", request_id=str(variant.pk)
        )
    run(raffle)
    serve()
    assert statuses(line) == ["offered", "lost", "lost"]
    assert (pay(line[0].order).status, place(gone).status, audit()) == ("paid", "pending", [])


def test_an_entry_that_is_refused_for_want_of_stock_counts_as_unmet_demand():
    drop = drop_of(variant := make_variant(stock=0))
    with pytest.raises(OutOfStock):
        enter(open_raffle(variant), variant)
    assert column(drop, "unmet") == [1]

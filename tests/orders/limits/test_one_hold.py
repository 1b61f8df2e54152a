"""With the default settings, one client keeps a product from others for one hold at most."""

import random

import pytest
from django.db.models import Sum

from drops.models import Place
from orders import tasks
from orders.models import Order, OrderLine
from privacy.erasing import erase_own_account
from shop.testing.factories import counters, make_product, make_variant
from shop.testing.shopping import audit, cancel, fresh, pay, place, post
from tests.support.database import all_rows, statements
from tests.support.guests import verified_customer
from tests.support.hoards import ELSEWHERE, HOARDER, HOLD, Buyer, seconds_held, unverified
from tests.support.hoards import wait as wait

DAY = 86_400


def free(variant):
    total, reserved, sold, _shipped = counters(variant)
    return total - reserved - sold


def refusal(answer):
    return answer.status_code, answer.json().get("code")


def lapsed_hoard(wait, stock=20):
    variant = make_variant(stock=stock)
    Buyer().order((variant, stock))
    wait(HOLD + 1)
    return variant


@pytest.mark.parametrize("redis", ["up", "down"])
def test_cancelling_and_reordering_does_not_move_the_deadline(wait, request, redis):
    if redis == "down":
        request.getfixturevalue("redis_down")
    variant, hoarder = make_variant(stock=5000), Buyer()
    order = first = hoarder.order((variant, 5000))
    for _ in range(5):
        wait(100)
        cancel(order)
        order = hoarder.order((variant, 5000))
        assert order.expires_at == first.expires_at
    wait(101)
    answer = hoarder.ask((variant, 5000))
    assert (refusal(answer), answer["Retry-After"]) == ((429, "throttled"), "600")
    assert pay(Buyer(ELSEWHERE).order(variant)).is_paid
    assert audit() == []


def test_new_guests_from_one_address_are_one_client(wait):
    product = make_product(limit_per_order=2, max_abandoned_holds=2)
    variant = make_variant(stock=50, product=product)
    for _ in range(25):
        Buyer().order((variant, 2))
    wait(HOLD + 1)
    codes = [Buyer().ask((variant, 2)).status_code for _ in range(25)]
    assert (codes, free(variant)) == ([201] * 12 + [429] * 13, 26)
    assert pay(Buyer(ELSEWHERE).order((variant, 2))).is_paid


def test_a_hold_cannot_be_turned_into_offers_that_last_a_day(wait):
    variant = make_variant(stock=20, product=make_product(waitlist=True))
    hoard = unverified().order((variant, 20))
    assert {unverified().join(variant).status_code for _ in range(20)} == {200}
    wait(400)
    cancel(hoard)
    wait(0)
    offers = Order.objects.filter(origin="waitlist")
    assert sorted(map(seconds_held, offers)) == [200] * 10 + [HOLD] * 10
    wait(201)
    assert pay(unverified(ELSEWHERE).order(variant)).is_paid
    assert audit() == []


def test_accounts_that_waited_for_their_own_hoard_lose_their_places(wait):
    variant = make_variant(stock=4, product=make_product(waitlist=True))
    unverified().order((variant, 4))
    for _ in range(8):
        unverified().join(variant)
    (honest := unverified(ELSEWHERE)).join(variant)
    wait(HOLD + 1)
    lost = Place.objects.filter(stage="lost")
    assert [("without paying" in place.reason) for place in lost] == [True] * 6
    assert (seconds_held(honest.user.orders.get()), free(variant)) == (DAY, 1)
    assert audit() == []


def test_short_offers_that_lapse_do_not_lead_to_long_ones(wait):
    variant = make_variant(stock=4, product=make_product(waitlist=True))
    hoard = unverified().order((variant, 4))
    for _ in range(12):
        unverified().join(variant)
    cancel(hoard)
    wait(0)
    for _ in range(4):
        wait(HOLD + 1)
    assert max(map(seconds_held, Order.objects.all())) == HOLD
    assert free(variant) == 4


def test_after_a_lapsed_offer_its_address_goes_behind_the_others_who_wait(wait):
    variant = make_variant(stock=1, product=make_product(waitlist=True))
    sold = pay(place(variant))
    first, second, honest = unverified(), unverified(), unverified(ELSEWHERE)
    for buyer in (first, second, honest):
        buyer.join(variant)
    cancel(sold)
    wait(0)
    wait(DAY + 1)
    assert [each.user.orders.count() for each in (first, second, honest)] == [1, 0, 1]
    cancel(honest.user.orders.get())
    wait(0)
    assert seconds_held(second.user.orders.get()) == DAY


def test_an_account_is_one_client_at_any_address(wait):
    variant, account = make_variant(stock=1), verified_customer()
    Buyer(HOARDER, account).order(variant)
    wait(HOLD + 1)
    assert refusal(Buyer(ELSEWHERE, account).ask(variant)) == (429, "throttled")
    wait(HOLD)
    assert seconds_held(Buyer(ELSEWHERE, account).order(variant)) == HOLD


def test_the_addresses_of_one_ipv6_subscriber_are_one_client(wait):
    variant = make_variant()
    Buyer("2001:db8::1").order((variant, 10))
    wait(HOLD + 1)
    assert Buyer("2001:db8::2").ask((variant, 10)).status_code == 429
    assert Buyer("2001:db8:0:1::1").ask((variant, 10)).status_code == 201


def test_the_cart_is_no_way_round(wait):
    variant, client = lapsed_hoard(wait), unverified().client
    client.put(f"/api/v1/cart/lines/{variant.pk}/", {"quantity": 20})
    assert refusal(post(client, "cart/checkout/", {}, key="k")) == (429, "throttled")


def test_paying_at_the_last_moment_and_cancelling_is_no_way_round(wait):
    variant, hoarder = make_variant(), Buyer()
    order = hoarder.order((variant, 10))
    wait(500)
    cancel(pay(order))
    assert seconds_held(hoarder.order((variant, 10))) == 100


def test_the_grace_of_an_open_payment_counts_as_time_held(wait, settings):
    settings.SHOP_HOLD_SECONDS = 60
    variant, hoarder = make_variant(), Buyer()
    order = pay(hoarder.order((variant, 10)), "lost")
    wait(60 + settings.SHOP_PAYMENT_GRACE_SECONDS)
    assert fresh(order).status == "expired"
    assert hoarder.ask((variant, 10)).status_code == 429


@pytest.mark.parametrize("seed", range(4))
def test_no_mix_of_staggering_cancelling_and_new_guests_outlasts_one_hold(wait, seed):
    chance, variant, step = random.Random(seed), make_variant(stock=12), 100
    all_held_for = longest = 0
    for _ in range(24):
        holds = list(Order.objects.filter(status="pending").order_by("pk"))
        if holds and chance.random() < 0.5:
            cancel(chance.choice(holds))
        while left := free(variant):
            if Buyer().ask((variant, chance.randint(1, left))).status_code != 201:
                break
        all_held_for = 0 if free(variant) else all_held_for + step
        longest = max(longest, all_held_for)
        wait(step)
    assert longest == HOLD


def test_guests_who_take_turns_on_the_last_unit_are_stopped_after_two(wait):
    """The first could be a neighbour who changed their mind."""
    variant = make_variant(stock=1)
    for _ in range(2):
        assert seconds_held(Buyer().order(variant)) == HOLD
        wait(HOLD + 1)
    assert Buyer().ask(variant).status_code == 429


def test_a_hoarders_neighbours_buy_while_they_leave_some_and_always_once_verified(wait):
    variant = lapsed_hoard(wait)
    assert seconds_held(Buyer().order((variant, 2))) == HOLD
    assert "confirmed email address" in Buyer().ask((variant, 18)).json()["detail"]
    assert seconds_held(Buyer(user=verified_customer()).order((variant, 18))) == HOLD


def test_a_crowd_behind_one_address_buys_every_unit_that_comes_back(wait):
    variant = make_variant(stock=12)
    orders = [Buyer().order(variant) for _ in range(12)]
    for order in orders[:7]:
        pay(order)
    wait(HOLD + 1)
    assert [seconds_held(Buyer().order(variant)) for _ in range(5)] == [HOLD] * 5


def test_neighbours_who_pay_buy_all_of_a_lapsed_hoard(wait):
    variant = lapsed_hoard(wait, stock=8)
    for _ in range(8):
        pay(Buyer().order(variant))
    assert counters(variant) == (8, 0, 8, 0)


def test_a_buyer_who_cancels_to_fix_a_size_gets_a_whole_hold(wait):
    small, buyer = make_variant(stock=1), Buyer()
    large = make_variant(stock=1, product=small.product)
    order = buyer.order(small)
    wait(590)
    cancel(order)
    assert seconds_held(buyer.order(large)) == HOLD


def test_only_the_time_that_it_was_held_counts(wait):
    variant, buyer = make_variant(stock=1), Buyer()
    order = buyer.order(variant)
    wait(20)
    cancel(order)
    wait(570)
    assert seconds_held(buyer.order(variant)) == HOLD - 20


def test_a_lapsed_hold_of_a_small_share_costs_nothing(wait):
    variant, buyer = make_variant(stock=100), Buyer()
    buyer.order((variant, 10))
    wait(HOLD + 1)
    assert seconds_held(buyer.order((variant, 100))) == HOLD


def test_a_bulk_buyer_who_pays_takes_everything(wait):
    variant, buyer = make_variant(stock=5000), Buyer()
    for units in (4000, 1000):
        order = buyer.order((variant, units))
        assert seconds_held(order) == HOLD
        wait(HOLD - 1)
        pay(order)
    assert counters(variant) == (5000, 0, 5000, 0)


def test_a_retry_gets_its_order_even_from_another_address(wait):
    variant, buyer = make_variant(), Buyer()
    first = buyer.ask((variant, 10), key="k")
    wait(HOLD + 1)
    again = Buyer(ELSEWHERE, buyer.user).ask((variant, 10), key="k")
    assert (again.status_code, again.json()["id"]) == (200, first.json()["id"])


def test_load_tests_can_switch_it_off(wait, settings):
    settings.SHOP_CAP_UNPAID_ORDERS = False
    variant = lapsed_hoard(wait)
    assert Buyer().order((variant, 20)).network == ""


def test_an_address_that_has_let_nothing_go_costs_no_statement():
    variant, counts = make_variant(stock=3), []
    for address in ("", HOARDER, HOARDER):
        client = unverified(address)
        with statements() as sent:
            client.ask(variant)
        counts.append(len(sent))
    assert (len(set(counts)), free(variant)) == (1, 0)
    assert OrderLine.objects.aggregate(n=Sum("quantity"))["n"] == 3


def test_only_a_keyed_hash_of_the_address_is_kept_and_not_for_long(wait, settings):
    variant = make_variant()
    paid, lapsed = pay(Buyer().order(variant)), Buyer().order(variant)
    assert paid.network == lapsed.network != ""
    assert HOARDER not in str(all_rows())
    wait(HOLD + 1)
    wait(2 * HOLD + settings.SHOP_PAYMENT_GRACE_SECONDS + 1)
    changed_at, held = fresh(paid).updated_at, Buyer().order(variant)
    tasks.expire_reservations()
    assert [fresh(each).network for each in (paid, lapsed, held)] == ["", "", paid.network]
    assert fresh(paid).updated_at == changed_at
    settings.SECRET_KEY = "another" * 10
    assert Buyer().order(variant).network != paid.network


def test_a_place_keeps_the_hash_only_while_an_unverified_account_waits(wait):
    variant = make_variant(stock=1, product=make_product(waitlist=True))
    hold, leaver = place(variant), unverified()
    for buyer in (unverified(), leaver, Buyer(user=verified_customer())):
        buyer.join(variant)
    assert Place.objects.exclude(network="").count() == 2
    leaver.client.delete(f"/api/v1/waitlist/{variant.pk}/")
    cancel(hold)
    wait(0)
    assert not Place.objects.exclude(network="").exists()


def test_an_erasure_removes_the_hash_but_gives_a_hoarder_no_fresh_start(wait):
    variant, hoarder = make_variant(product=make_product(waitlist=True)), unverified()
    order = hoarder.order((variant, 10))
    hoarder.join(variant)
    wait(500)
    erase_own_account(hoarder.user)
    assert order.network not in str(all_rows())
    assert seconds_held(unverified().order((variant, 10))) == 100

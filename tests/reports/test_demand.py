"""Who counts as having wanted a size and got none."""

from functools import partial

import pytest

from accounts.models import User
from catalog import demand
from catalog.stock import adjust_stock
from drops import services as drops
from inventory.errors import OutOfStock
from orders import services
from orders.cart.lines import add_to_cart, choose_variant
from orders.errors import LimitReached
from reports import tasks
from reports.models import Interest
from shop.testing.factories import api_client, make_customers, make_product, make_variant
from shop.testing.racing import race
from shop.testing.shopping import cancel, expire, pay, place, post, post_order
from tests.reports.support import be_refused, column, drop_again, report, sale_of
from tests.support.candidates import all_held, close, enter, join, open_raffle, run, serve
from tests.support.drops import days, drop_of
from tests.support.mail import send_all_mail
from tests.support.order_changes import sizes, swap
from tests.support.tabs import Tab


def test_five_for_five_units_and_thirty_for_eight_who_each_try_three_times(either_way, staff_api):
    small, medium = sizes(5, 8)
    drop = drop_of(small, medium, limit_per_customer=1)
    tries = [partial(place, small, customer=each) for each in make_customers(5)]
    tries += [partial(place, medium, customer=each) for each in make_customers(30)] * 3
    race(tries)
    for route in (f"drops/{drop.pk}", f"products/{small.product_id}"):
        body = staff_api.get(f"/api/v1/staff/{route}/report/").json()
        rows = [
            (row["variant"], row["unmet"], row["suggested_percent"]) for row in body["variants"]
        ]
        assert rows == [(small.pk, 0, 14), (medium.pk, 22, 86)]
        assert (body["unmet"], body["funnel"]["ordered"]) == (22, 13)


def test_only_the_short_lines_of_an_order_count_and_one_person_is_one():
    sold_out, also, plenty = sizes(0, 0, 5)
    be_refused(sold_out, also, plenty)
    assert (column(plenty, "unmet"), report(plenty).unmet) == ([1, 1, 0], 1)


def test_a_refusal_for_another_reason_is_no_lack_of_stock(customer):
    first, second = sizes(5, 5, limit_per_customer=1)
    place(first, customer=customer)
    with pytest.raises(LimitReached):
        place(second, customer=customer)
    assert column(first, "unmet") == [0, 0]


def test_a_want_is_met_for_as_long_as_its_order_lives():
    variant = make_variant(stock=1)
    first = place(variant)
    customer = be_refused(variant)
    cancel(first)
    assert column(variant, "unmet") == [1]
    second = place(variant, customer=customer)
    assert column(variant, "unmet") == [0]
    expire(second)
    assert column(variant, "unmet") == [1]


def test_a_buyer_who_swapped_the_size_away_had_got_it(customer):
    named, other = sizes(1, 1)
    demand.note_sizes(customer.pk, [named.pk], **sale_of(named))
    swap(pay(place(named, customer=customer)), other)
    assert (column(named, "unmet"), column(named, "sold")) == ([0, 0], [0, 1])


@pytest.mark.parametrize("change", [add_to_cart, choose_variant, services.set_cart_line])
def test_a_refused_change_of_the_cart_counts(change, customer):
    variant = make_variant(stock=0)
    with pytest.raises(OutOfStock):
        change(customer=customer, variant_id=variant.pk, quantity=1)
    assert column(variant, "unmet") == [1]


def test_a_cart_that_sold_out_before_checkout_counts():
    variant = make_variant(stock=1)
    tab = Tab().open(f"/products/{variant.product.handle}/").press("Add to cart")
    assert column(variant, "unmet") == [0]
    place(variant)
    assert tab.open("/checkout/").path == "/cart/"
    assert column(variant, "unmet") == [1]


def stale_tabs(variant, how_many):
    tabs = [Tab().open(f"/products/{variant.product.handle}/") for _ in range(how_many)]
    return tabs, place(variant)


def test_a_stranger_is_one_person_until_they_get_it():
    variant = make_variant(stock=1)
    (one, other), hold = stale_tabs(variant, 2)
    for tab in (one, one, other):
        tab.send("Add to cart")
    assert column(variant, "unmet") == [2]
    assert one.client.cookies["visitor"]["path"] == "/cart/line/"
    cancel(hold)
    one.press("Buy now")
    guest = User.objects.get(email=None)
    place(variant, customer=guest, email="guest@example.com")
    assert column(variant, "unmet") == [1]


def test_one_address_invents_only_so_many_strangers(settings):
    settings.SHOP_RATE_LIMITS = True
    settings.SHOP_ADDRESS_RATES = {**settings.SHOP_ADDRESS_RATES, "visitor": 2}
    variant = make_variant(stock=1)
    for tab in stale_tabs(variant, 3)[0]:
        assert "unpaid orders" in tab.press("Add to cart").text
    assert column(variant, "unmet") == [2]


def test_entrants_count_until_they_win_and_not_once_they_withdraw():
    variant = make_variant(stock=2)
    drop, raffle = drop_of(variant), open_raffle(variant)
    *staying, leaving = make_customers(6)
    for customer in (*staying, leaving):
        enter(raffle, variant, customer)
    for customer in staying:
        demand.note_sizes(customer.pk, [variant.pk], **sale_of(variant, drop))
    drops.withdraw_entry(customer=leaving, raffle_id=raffle.pk)
    assert column(drop, "unmet") == [5]
    close(raffle)
    run(raffle)
    assert (column(drop, "unmet"), column(drop, "held")) == ([3], [2])


def test_someone_who_was_refused_and_then_waits_is_one_person():
    variant, hold = all_held()
    join(variant, be_refused(variant))
    join(variant)
    assert column(variant, "unmet") == [2]
    cancel(hold)
    serve()
    assert column(variant, "unmet") == [1]


@pytest.mark.parametrize("between", [lambda: None, tasks.write_down], ids=["together", "apart"])
def test_the_last_size_named_counts_for_each_product(between, customer):
    first, second = sizes(5, 5)
    cap, foreign = make_variant(), make_variant()
    drop = drop_of(first, cap)
    for named in ([first.pk, cap.pk], [second.pk], [foreign.pk, 10**30, -1]):
        demand.note_sizes(customer.pk, named, **sale_of(first, drop))
        between()
    assert column(drop, "unmet") == [0, 1, 1]
    assert Interest.objects.count() == 2


def test_a_reminder_counts_after_it_is_sent_but_not_after_it_is_removed():
    variant = make_variant()
    drop = drop_of(variant, starts_at=days(0.001))
    staying, leaving = make_customers(2)
    for customer in (staying, leaving):
        drops.add_reminder(
            customer=customer, product_id=variant.product_id, variant_ids=[variant.pk]
        )
    assert report(drop).funnel.reminded == 2
    drops.remove_reminder(customer=leaving, product_id=variant.product_id)
    drops.send_reminders()
    send_all_mail()
    assert not drop.reminders.exists()
    assert (report(drop).funnel.reminded, column(drop, "unmet")) == (1, [1])


def test_the_funnel_counts_people_through_any_of_the_drops_products():
    tee, cap = make_variant(), make_variant()
    drop = drop_of(tee, cap, admit_per_minute=1)
    first, *others = clients = [api_client(each) for each in make_customers(3)]
    for client in clients:
        post(client, f"waiting-room/{tee.product_id}/")
        post(client, f"waiting-room/{cap.product_id}/", {"variant": cap.pk})
    post(first, f"orders/{post_order(first, tee, cap).json()['id']}/pay/", {"token": "ok"})
    for subject in (drop, cap):
        assert report(subject).funnel == (0, 3, 1, 1, 1)
    assert column(drop, "unmet") == [0, len(others)]


def test_a_second_drop_has_its_own_report_even_with_no_worker_between():
    variant = make_variant(stock=1, product=make_product(waitlist=True))
    first = drop_of(variant)
    buyer, lucky = pay(place(variant)).customer, be_refused(variant)
    drops.leave_waitlist(customer=join(variant).customer, variant_id=variant.pk)
    second = drop_again(first, variant)
    adjust_stock(variant_id=variant.pk, delta=1, reason="More", actor="staff", request_id="k")
    pay(place(variant, customer=lucky))
    be_refused(variant, customer=buyer)
    join(variant)
    figures = [(column(each, "sold"), column(each, "unmet")) for each in (first, second, variant)]
    assert figures == [([1], [1]), ([1], [2]), ([2], [1])]
    assert column(first, "sold_out_at") < column(second, "sold_out_at")
    assert report(second).funnel == (0, 0, 0, 1, 1)


def test_an_entry_for_a_size_with_no_stock_counts():
    stocked, empty = sizes(1, 0)
    with pytest.raises(OutOfStock):
        enter(open_raffle(stocked), empty)
    assert column(empty, "unmet") == [0, 1]


def test_reminders_set_before_the_drop_was_made_count_for_it(customer):
    variants = [make_variant(product=make_product(sale_starts_at=days(1))) for _ in range(2)]
    for each in variants:
        drops.add_reminder(customer=customer, product_id=each.product_id, variant_ids=[each.pk])
    drop = drop_of(*variants, starts_at=days(1))
    drops.send_reminders()
    assert (report(drop).funnel.reminded, column(drop, "unmet")) == (1, [1, 1])

"""Worked sums for changes to a paid order, through the API and on every gateway."""

from functools import partial

from shop.testing.factories import api_client, counters, make_product, make_variant
from shop.testing.racing import race
from shop.testing.shopping import fresh, place, post, ship
from tests.payments.sales import Sale, owed, refunded_taxes


def act(client, sale, action, body=None, key="k"):
    return post(client, f"staff/orders/{sale.order.pk}/{action}/", body, key=key)


def test_goodwill_and_then_cancelling_refund_the_payment_once(sale, staff_api):
    refund = partial(act, staff_api, sale, "refunds", {"amount": 1000, "reason": "Late"})
    assert [refund().status_code, refund().status_code] == [201, 200]
    assert act(staff_api, sale, "cancel").json()["refunded"] == 9500
    assert (sale.books(), refunded_taxes()) == ([9500, -1000, -8500], [200, 1700])


def test_of_two_refunds_that_do_not_both_fit_one_is_refused(sale, staff):
    body = {"amount": 6000, "reason": "Late"}
    answers = race(partial(act, api_client(staff), sale, "refunds", body, key) for key in "ab")
    assert sorted(answer.status_code for answer in answers) == [201, 400]
    assert sale.books() == [9500, -6000]


def test_one_unit_ships_and_the_rest_is_cancelled(gateway, api, staff_api, customer):
    variant = make_variant(stock=3, price=1000)
    order = place((variant, 3), customer=customer)
    gateway.pay(api, order)
    sale, line = Sale(gateway, order), order.items[0].pk
    act(staff_api, sale, "shipments", {"lines": [{"line": line, "quantity": 1}]})
    act(staff_api, sale, "cancel")
    assert (sale.books(), counters(variant)) == ([3000, -2000], (3, 0, 1, 1))

    def ask_return(quantity):
        body = {"lines": [{"line": line, "quantity": quantity}]}
        return post(api, f"orders/{order.pk}/returns/", body, key=f"return-{quantity}")

    assert ask_return(2).status_code == 400
    post(staff_api, f"staff/returns/{ask_return(1).json()['id']}/approve/")
    assert sale.books() == [3000, -2000, -1000]


def test_a_lost_parcel_is_replaced_with_no_money_moving(gateway, admin_client, staff_api):
    variant = make_variant(stock=2, product=make_product(limit_per_customer=1))
    order = place(variant)
    gateway.pay(api_client(order.customer), order)
    sale, calls = Sale(gateway, ship(order)), gateway.watch.calls.copy()
    body = {"lines": [{"variant": variant.pk, "quantity": 1}], "reason": "Lost"}
    assert act(staff_api, sale, "replacements", body).json()["total"] == 0
    assert (sale.books(), counters(variant), gateway.watch.calls) == ([1000], (2, 0, 2, 1), calls)
    assert admin_client.get("/admin/").context["sales"]["revenue"] == 1000


def test_a_refund_in_the_dashboard_and_cancelling_add_up_to_the_payment(sale, staff_api):
    sale.refund_outside(2000)
    act(staff_api, sale, "cancel")
    assert (sale.books(), refunded_taxes(), owed()) == ([9500, -2000, -7500], [400, 1500], [])
    assert fresh(sale.order).refunded == 9500

from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from core.models import Event
from inventory.models import Stock
from orders import services, tasks
from orders.models import Order, ShippingMethod, TaxRate
from payments.models import SandboxRefund
from shop.testing.factories import counters, make_coupon, make_customer, make_variant
from shop.testing.shopping import ADDRESS, audit, expire, fresh, lapse, pay, place, post, ship
from tests.support.database import statements, statements_of


def ask_return(client, order, quantity, key):
    body = {"lines": [{"line": order.items[0].pk, "quantity": quantity}]}
    return post(client, f"orders/{order.pk}/returns/", body, key=key)


def test_cancelling_gives_the_stock_back_once(api, customer):
    variant = make_variant()
    place((variant, 3))
    order = place((variant, 3), customer=customer)
    answers = [post(api, f"orders/{order.pk}/cancel/") for _ in range(2)]
    assert [(a.status_code, a.json()["status"]) for a in answers] == [(200, "cancelled")] * 2
    assert counters(variant) == (10, 3, 0, 0)


def test_cancelling_a_paid_order_refunds_it(api, customer):
    variant = make_variant()
    order = pay(place((variant, 3), customer=customer))
    cancelled = post(api, f"orders/{order.pk}/cancel/").json()
    assert [(r["status"], r["amount"]) for r in cancelled["refunds"]] == [("succeeded", 3000)]
    assert (cancelled["refunded"], counters(variant), audit()) == (3000, (10, 0, 0, 0), [])


def test_from_packing_only_staff_cancel_and_once_shipped_nobody(api, staff_api, customer):
    variant = make_variant()
    packed, shipped = (pay(place(variant, customer=customer)) for _ in range(2))
    assert post(staff_api, f"staff/orders/{packed.pk}/pack/").json()["status"] == "packing"
    assert post(api, f"orders/{packed.pk}/cancel/").json()["code"] == "wrong_state"
    assert post(staff_api, f"staff/orders/{packed.pk}/cancel/").json()["refunded"] == 1000
    ship(shipped)
    assert post(staff_api, f"staff/orders/{shipped.pk}/cancel/").json()["code"] == "wrong_state"
    assert (counters(variant), audit()) == ((10, 0, 1, 1), [])


def test_shipping_twice_ships_and_tells_once_and_the_timeline_says_who(staff_api, staff):
    variant = make_variant()
    order = place((variant, 2))
    route = f"staff/orders/{order.pk}/ship/"
    assert post(staff_api, route).json()["code"] == "wrong_state"
    pay(order)
    post(staff_api, route, {"tracking_number": "T1"})
    shipped = post(staff_api, route, {"tracking_number": "T1"}).json()
    assert [(entry["actor"], entry["text"]) for entry in shipped["timeline"]] == [
        ("gateway", "Paid $20.00."),
        (staff.email, "Shipped. Tracking number: T1"),
    ]
    assert Event.objects.filter(topic="order.shipped").count() == 1
    assert post(staff_api, route, {"tracking_number": "T2"}).json()["tracking_number"] == "T2"
    assert counters(variant) == (10, 0, 2, 2)


def test_units_returned_one_by_one_carry_their_parts_of_the_discount(api, staff_api, customer):
    variant, coupon = make_variant(price=1000), make_coupon(amount_off=1000, claimed_by=[customer])
    order = ship(pay(place((variant, 3), customer=customer, coupon=coupon.code)))
    amounts = []
    for key, restock in [("a", True), ("b", False), ("c", True)]:
        asked = ask_return(api, order, 1, key).json()
        approved = post(staff_api, f"staff/returns/{asked['id']}/approve/", {"restock": restock})
        amounts.append(approved.json()["amount"])
    assert amounts == [667, 667, 666]
    assert (fresh(order).refunded, counters(variant), audit()) == (2000, (10, 0, 1, 1), [])
    assert list(ask_return(api, order, 1, "d").json()["errors"]) == ["lines.0.quantity"]
    assert api.get("/api/v1/coupons/").json()["results"][0]["status"] == "used"


def test_a_return_is_idempotent_and_decided_once(api, staff_api, customer):
    variant = make_variant()
    order = pay(place((variant, 2), customer=customer))
    assert ask_return(api, order, 1, "a").json()["code"] == "wrong_state"
    ship(order)
    answers = [ask_return(api, order, quantity, "a") for quantity in (1, 1, 2)]
    assert [answer.status_code for answer in answers] == [201, 200, 422]
    route = f"staff/returns/{answers[0].json()['id']}"
    for _ in range(2):
        assert (
            post(staff_api, f"{route}/approve/", {"restock": True}).json()["status"] == "approved"
        )
    assert post(staff_api, f"{route}/reject/").json()["code"] == "wrong_state"
    assert (SandboxRefund.objects.count(), counters(variant)) == (1, (10, 0, 1, 1))


@settings(max_examples=20)
@given(
    wanted=st.lists(st.tuples(st.integers(0, 999), st.integers(1, 5)), min_size=1, max_size=3),
    amount_off=st.integers(1, 1500),
    included=st.booleans(),
    data=st.data(),
)
def test_any_sequence_of_returns_refunds_what_was_paid(wanted, amount_off, included, data):
    customer = make_customer()
    TaxRate.objects.update_or_create(country="DE", defaults={"percent": 19, "included": included})
    coupon = make_coupon(amount_off=amount_off, claimed_by=[customer])
    lines = [(make_variant(price=price), quantity) for price, quantity in wanted]
    order = ship(pay(place(*lines, customer=customer, coupon=coupon.code, address=ADDRESS)))
    totals, undecided, rejections = {line.pk: line for line in order.items}, [], 0

    while (left := {k: n for k, n in services.returnable_units(order).items() if n}) or undecided:
        if left and (not undecided or data.draw(st.booleans())):
            line = totals[data.draw(st.sampled_from(sorted(left)))]
            units = data.draw(st.integers(1, left[line.pk]))
            asked, _ = services.request_return(
                customer=customer,
                order_id=order.pk,
                request_id=str(order.returns.count()),
                lines=[services.ReturnedUnits(line.pk, units)],
            )
            each = line.total // line.quantity
            assert each * units <= asked.amount <= (each + 1) * units
            undecided.append(asked.pk)
            continue
        return_id = undecided.pop(data.draw(st.integers(0, len(undecided) - 1)))
        if rejections < 3 and data.draw(st.booleans()):
            rejections += 1
            services.reject_return(return_id=return_id, actor="staff")
        else:
            services.approve_return(return_id=return_id, restock=True, actor="staff")
        assert fresh(order).refunded <= order.total

    order = fresh(order)
    assert order.refunded == order.total
    approved = [x for r in order.returns.filter(status="approved") for x in r.lines.all()]
    assert sum(line.tax for line in approved) == order.tax


def test_one_inconsistent_hold_does_not_stop_the_sweep():
    variants = [make_variant(stock=1) for _ in range(50)]
    orders = [place(variant) for variant in variants]
    Stock.objects.filter(pk=variants[6].stock_id).update(reserved=0)
    lapse(*orders)
    for released in (49, 0):
        output = StringIO()
        with pytest.raises(CommandError, match=f"1 skipped.\nOrder {orders[6].pk}: Cannot release"):
            call_command("expire_reservations", stdout=output)
        assert output.getvalue() == f"Holds released: {released}.\n"
        assert Order.objects.filter(status="expired").count() == 49
        assert not Stock.objects.exclude(reserved=0).exists()


def test_the_celery_task_expires_only_overdue_holds():
    variant = make_variant()
    overdue, _, paid = place(variant), place((variant, 2)), pay(place((variant, 3)))
    lapse(overdue, paid)
    tasks.expire_reservations.apply()
    assert (fresh(overdue).status, counters(variant)) == ("expired", (10, 2, 3, 0))


def test_staff_can_fetch_only_what_changed(staff_api):
    variant = make_variant()
    _, second, third = (place(variant) for _ in range(3))
    since = timezone.now()
    pay(third)
    expire(second)
    changed = staff_api.get("/api/v1/staff/orders/", {"updated_since": since.isoformat()}).json()
    assert [order["id"] for order in changed["results"]] == [third.pk, second.pk]
    assert len(staff_api.get("/api/v1/staff/orders/?status=pending").json()["results"]) == 1
    assert staff_api.get("/api/v1/staff/orders/?updated_since=soon").status_code == 400


def test_no_list_costs_more_for_being_longer(api, staff_api, customer):
    def sell_and_count():
        coupon = make_coupon(claimed_by=[customer])
        order = ship(pay(place(make_variant(), customer=customer, coupon=coupon.code)))
        asked = ask_return(api, order, 1, coupon.code).json()
        services.approve_return(return_id=asked["id"], restock=False, actor="staff")
        api.put(f"/api/v1/cart/lines/{make_variant().pk}/", {"quantity": 1})
        with statements() as sql:
            for route in ["orders/", "coupons/", "cart/", "staff/orders/", "staff/returns/"]:
                client = staff_api if route.startswith("staff") else api
                assert client.get(f"/api/v1/{route}").status_code == 200
        return len(sql)

    assert sell_and_count() == sell_and_count() == sell_and_count()


def test_nor_does_the_list_of_shipping_methods(api):
    def add_and_count():
        ShippingMethod.objects.create(name="Post", price=490)
        return statements_of(lambda: api.get("/api/v1/shipping-methods/", {"country": "DE"}))

    assert add_and_count() == add_and_count()

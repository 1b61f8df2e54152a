import pytest

from orders import services
from orders.links import private_url
from orders.models import Order
from shop.testing.shopping import cancel, pay, place, ship
from tests.support.addresses import BERLIN
from tests.support.buyers import approve, make_tees, new_mails, staff_do, units
from tests.support.guests import place_as_guest

NEXT_DOOR = {**BERLIN, "line1": "O'Neil & Sons 2"}


@pytest.fixture
def tees():
    return make_tees()


@pytest.fixture
def order(tees):
    order = pay(place_as_guest((tees[0], 3), address=BERLIN))
    new_mails()
    return order


@pytest.fixture
def shipped(order):
    ship(order)
    new_mails()
    return order


def bodies():
    return [each.body for each in new_mails()]


def test_a_new_address_is_mailed_once_and_only_for_a_paid_order(order, tees):
    for each in [order, order, place(tees[0], address=BERLIN)]:
        services.change_order_address(customer=each.customer, order_id=each.pk, address=NEXT_DOOR)
    [body] = bodies()
    assert NEXT_DOOR["line1"] in body
    assert private_url(order) in body


def test_late_mails_tell_each_change_as_it_was(tees):
    order = pay(place((tees[0], 3)))
    staff_do(services.cancel_units, order, lines=units(order, 1), reason="For staff only")
    staff_do(services.swap_variant, order, line_id=order.items[0].pk, variant_id=tees[1].pk)
    paid, cancelled, refunded, swapped = bodies()
    assert "3 x Tee (M): $30.00" in paid
    assert "1 x Tee (M)\n\nWe will refund $10.00" in cancelled
    assert "For staff only" not in cancelled
    assert "We have refunded $10.00" in refunded
    assert "swapped 2 x Tee from M to L" in swapped


def test_each_parcel_and_correction_has_its_own_mail(order):
    tracking = {"carrier": "hanjin", "tracking_number": "11"}
    parcel = staff_do(services.ship_units, order, lines=units(order, 1), **tracking)
    ship(order, "22")
    for _twice in range(2):
        services.correct_tracking(
            order_id=order.pk, shipment_id=parcel.pk, actor="s", carrier="UPS", tracking_number="33"
        )
    first, last, corrected = new_mails()
    assert f"Part of order {order.pk} is on its way" in first.subject
    assert "1 x Tee (M)\n\nCarrier: Hanjin\nTracking number: 11" in first.body
    assert "&schLang=KR&wblnumText2=11" in first.body
    assert f"The rest of order {order.pk}" in last.subject
    assert "2 x Tee (M)\n\nTracking number: 22" in last.body
    assert "New tracking details" in corrected.subject
    assert ("tracknum=33" in corrected.body, "shipped" in corrected.body) == (True, False)


def test_cancelling_the_rest_announces_no_parcel(order):
    staff_do(services.ship_units, order, lines=units(order, 1))
    new_mails()
    services.cancel_order_as_staff(order_id=order.pk, actor="staff")
    cancelled, refunded = bodies()
    assert ("2 x Tee (M)" in cancelled, "refunded $20.00" in refunded) == (True, True)


@pytest.mark.parametrize(("goodwill", "promise"), [(1000, "We will refund $20.00"), (3000, None)])
def test_cancelling_promises_only_what_is_left(order, goodwill, promise):
    staff_do(services.refund_order, order, amount=goodwill, reason="Late")
    [refunded] = bodies()
    assert f"We have refunded ${goodwill // 100}.00" in refunded
    cancel(order)
    body = bodies()[0]
    assert promise in body if promise else "refund" not in body


def test_a_replacement_has_one_mail_with_its_link(shipped, tees):
    lines = [services.Line(tees[0].pk, 1)]
    free = staff_do(services.replace_units, shipped, lines=lines, reason="Lost")
    [body] = bodies()
    assert f"Order {free.pk} sends you these, with nothing to pay:\n\n1 x Tee (M)" in body
    assert private_url(free) in body

    approve(staff_do(services.open_return, ship(free), lines=units(free, 1)))
    _on_its_way, requested, approved, refunded = bodies()
    for body in (requested, approved):
        assert (f"these items on order {shipped.pk}" in body, "$10.00" in body) == (True, True)
    assert f"We have refunded $10.00 for order {shipped.pk}" in refunded


def test_an_exchange_has_one_mail_for_each_step(shipped, tees):
    exchanges = {shipped.items[0].pk: tees[1].pk}
    approve(staff_do(services.open_return, shipped, lines=units(shipped, 1), exchanges=exchanges))
    requested, approved = bodies()
    assert "1 x Tee (M): exchange for L" in requested
    assert "1 x Tee (L)" in approved
    assert "$" not in requested + approved


def test_a_return_says_where_to_send_it_and_what_can_be_refunded(shipped, settings):
    settings.SHOP_RETURN_ADDRESS = "Returns & Co\n1 Dock Road"
    staff_do(services.refund_order, shipped, amount=1500, reason="Late")
    approve(staff_do(services.open_return, shipped, lines=units(shipped, 2)))
    _goodwill, requested, approved, _refunded = bodies()
    assert "you get back $15.00" in requested
    assert settings.SHOP_RETURN_ADDRESS in requested
    assert "$15.00 will be refunded" in approved


def test_an_erased_order_gets_no_mail_and_leaves_no_failure(order):
    ship(order)
    Order.objects.update(email="", customer=None, address=None)
    assert new_mails() == []

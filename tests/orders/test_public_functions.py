"""The services as a shop's own code calls them, with no view in front."""

from dataclasses import dataclass

import pytest
from django.contrib.auth.models import AnonymousUser

from accounts.models import User
from core.errors import IdempotencyKeyReused, NotAuthenticated
from coupons.models import Claim
from coupons.services import claim_coupon
from likes.services import like, unlike
from orders import services
from orders.models import Order
from shop.testing.factories import make_coupon, make_variant
from shop.testing.shopping import fresh, pay, place


def calls_about(order):
    line = order.items[0]
    lines = [services.Line(line.variant_id, 1)]
    returned = [services.ReturnedUnits(line.pk, 1)]
    return [
        (services.cancel_order, {"order_id": order.pk}),
        (services.pay_order, {"order_id": order.pk, "details": {"token": "ok"}}),
        (services.request_return, {"order_id": order.pk, "request_id": "k", "lines": returned}),
        (services.place_order, {"request_id": order.request_id, "lines": lines}),
        (services.check_out, {"request_id": order.request_id}),
        (services.set_cart_line, {"variant_id": line.variant_id, "quantity": 1}),
        (services.remove_cart_line, {"variant_id": line.variant_id}),
        (services.get_cart, {}),
    ]


@pytest.mark.parametrize("nobody", [AnonymousUser(), None, User()], ids=["anon", "none", "unsaved"])
def test_nobody_is_not_a_customer(nobody):
    order = pay(place(make_variant()))
    for service, arguments in calls_about(order):
        with pytest.raises(NotAuthenticated):
            service(customer=nobody, **arguments)
    assert (fresh(order).status, Order.objects.count()) == ("paid", 1)


def test_nobody_cannot_claim_or_like():
    target = {"target_type": "product", "target_id": make_variant().product_id}
    with pytest.raises(NotAuthenticated):
        claim_coupon(customer_id=AnonymousUser().pk, code=make_coupon().code)
    for service in (like, unlike):
        with pytest.raises(NotAuthenticated):
            service(user_id=AnonymousUser().pk, **target)
    assert not Claim.objects.exists()


@dataclass(frozen=True, kw_only=True)
class LaterTerms(services.Terms):
    gift_wrap: bool = False


def test_a_new_term_enters_the_digest_only_when_it_is_given(customer):
    lines = [services.Line(make_variant().pk, 1)]
    request = {"customer": customer, "request_id": "k", "lines": lines}
    first = services.place_order(**request).order
    assert services.place_order(**request, terms=LaterTerms()) == (first, False)
    with pytest.raises(IdempotencyKeyReused):
        services.place_order(**request, terms=LaterTerms(gift_wrap=True))

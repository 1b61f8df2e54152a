"""Every staff action after the sale, under each role, in the admin and in the API."""

import re
from datetime import timedelta
from unittest.mock import patch
from uuid import uuid4

import pytest
from django.test import Client
from django.utils import timezone

from backoffice.orders.order_page.views import FORMS
from backoffice.roles import ROLES
from catalog.models import Variant
from inventory.models import LedgerEntry
from orders import services
from orders.changes.withdrawals import withdraw_by_email
from orders.models import Order, ShipDateChange, StaffNote, TimelineEntry, Withdrawal
from payments import calls
from payments.gateways.base import Outcome, State
from payments.models import Refund
from privacy.models import Erasure
from shop.testing.factories import api_client
from shop.testing.shopping import audit, pay, place
from tests.api.test_every_route import ROUTES
from tests.backoffice.test_roles import member_of
from tests.support.addresses import BERLIN
from tests.support.admin import form_on
from tests.support.order_page import make_sizes

NOBODY, SUPPORT, MERCHANDISER = set(), {"Support"}, {"Merchandiser"}
PACKERS, BOOKS = {"Packer", "Support"}, {"Support", "Accountant"}
MOVED = BERLIN | {"line1": "Torstraße 2"}
ONE = [{"line": "{line}", "quantity": 1}]
DELAY = {"ships_on": "2040-01-01"}
PERSON = {"email": "{email}"}
ORDER = "orders/order/{order}"

# Who may, the request, and its body. Names in braces are those of `scene`.
ADMIN = [
    (SUPPORT, f"FORM {ORDER}/address/", MOVED),
    (SUPPORT, f"FORM {ORDER}/refund/", {"amount": "1", "reason": "Late"}),
    (SUPPORT, f"FORM {ORDER}/send-again/", {}),
    (SUPPORT, f"FORM {ORDER}/cancel-units/", {"units_{line}": 1}),
    (SUPPORT, f"FORM {ORDER}/swap/", {"swap": "{other_line}:{variant}"}),
    (SUPPORT, f"FORM {ORDER}/reship/", {"units_{line}": 1, "reason": "Lost"}),
    (SUPPORT, f"FORM {ORDER}/return/", {"units_{line}": 1, "exchange_{line}": "{variant}"}),
    (SUPPORT, f"FORM {ORDER}/withdrawal/", {}),
    (SUPPORT, f"FORM {ORDER}/take-back/", {}),
    (
        SUPPORT,
        f"FORM {ORDER}/deduct/",
        {"returned": "{return}", "deduction": "1", "deduction_reason": "Worn"},
    ),
    (PACKERS, f"FORM {ORDER}/ship/", {"units_{line}": 1}),
    (PACKERS, f"FORM {ORDER}/parcels/{{shipment}}/", {"tracking_number": "T2"}),
    (PACKERS, f"POST {ORDER}/change/", {"act": "ship"}),
    (SUPPORT, f"POST {ORDER}/change/", {"act": "cancel"}),
    *(
        (SUPPORT, f"POST {ORDER}/change/", {"act": decision, "return": "{return}"})
        for decision in ["approve_and_restock", "approve", "reject"]
    ),
    (SUPPORT, f"POST {ORDER}/notes/", {"staff_note": "Rang twice"}),
    (SUPPORT, f"POST {ORDER}/clear-flag/", {"version": 0}),
    (MERCHANDISER, "FORM orders/order/ship-date/{product}/", DELAY),
    (PACKERS | BOOKS, f"GET {ORDER}/change/", None),
    (PACKERS | BOOKS, "GET orders/order/?q=Roth", None),
    (PACKERS | BOOKS, "GET orders/order/customers/{customer}/", None),
    (BOOKS, "GET orders/return/", None),
    (SUPPORT, "READ privacy/erasure/", PERSON | {"export": ""}),
    (NOBODY, "POST privacy/erasure/", PERSON | {"erase": "", "understood": "on"}),
]
API = [
    (SUPPORT, "PATCH orders/{order}/", {"address": MOVED}),
    (SUPPORT, "POST orders/{order}/refunds/", {"amount": 100, "reason": "Late"}),
    (SUPPORT, "POST orders/{order}/refunds/{refund}/send-again/", {}),
    (SUPPORT, "POST orders/{order}/cancellations/", {"lines": ONE}),
    (SUPPORT, "POST orders/{order}/swaps/", {"line": "{other_line}", "variant": "{variant}"}),
    (
        SUPPORT,
        "POST orders/{order}/replacements/",
        {"lines": [{"variant": "{variant}", "quantity": 1}], "reason": "Lost"},
    ),
    (SUPPORT, "READ orders/{order}/returns/quote/", {"lines": ONE}),
    (SUPPORT, "POST orders/{order}/returns/", {"lines": ONE}),
    (PACKERS, "POST orders/{order}/shipments/", {"lines": ONE}),
    (PACKERS, "PATCH orders/{order}/shipments/{shipment}/", {"tracking_number": "T2"}),
    (PACKERS, "POST orders/{order}/ship/", {}),
    (SUPPORT, "POST orders/{order}/cancel/", {}),
    (SUPPORT, "POST returns/{return}/approve/", {"restock": True}),
    (SUPPORT, "POST returns/{return}/reject/", {}),
    (SUPPORT, "POST returns/{return}/close/", {}),
    (SUPPORT, "POST orders/{order}/notes/", {"text": "Rang twice"}),
    (BOOKS, "GET orders/{order}/notes/", None),
    (SUPPORT, "POST orders/{order}/flag/clear/", {}),
    (BOOKS, "GET orders/{order}/flag/", None),
    (MERCHANDISER, "POST products/{product}/ship-date/", DELAY),
    (PACKERS | BOOKS, "GET orders/{order}/", None),
    (PACKERS | BOOKS, "GET orders/?search=Roth", None),
    (set(ROLES), "GET stock/", None),
    ({"Merchandiser", "Accountant"}, "GET stock/ledger/", None),
    (
        MERCHANDISER,
        "POST stock/adjustments/",
        {"lines": [{"sku": "{sku}", "delta": 1}], "reason": "Found"},
    ),
    (SUPPORT, "READ customers/export/", PERSON),
    (NOBODY, "POST customers/erase/", PERSON),
]


def scene(path=""):
    """Of four units, two are shipped and one of those is in a return. A second line waits."""
    large, larger, largest = make_sizes(L=9, XL=9, XXL=9)
    Variant.objects.filter(pk=largest.pk).update(sku=f"SKU{largest.pk}")
    order = pay(place((large, 4), larger, address=BERLIN))
    line, other_line = (each.pk for each in order.items)
    terms = {"order_id": order.pk, "request_id": "first", "actor": "colleague"}
    parcel, _ = services.ship_units(lines=[(line, 2)], tracking_number="T1", **terms)
    return_, _ = services.open_return(lines=[(line, 1)], **terms)
    if "flag" in path:
        order.save_changes(flag=Order.Flag.REFUNDED_OUTSIDE)
    if path.endswith(("withdrawal/", "take-back/")):
        withdraw_by_email(order_id=order.pk, email=order.email, request_id="first")
    if path.endswith("close/"):  # A withdrawal whose goods have not come back for a year.
        facts = {"status": "carried_out", "created_at": timezone.now() - timedelta(days=365)}
        withdrawal = Withdrawal.objects.create(order=order, paid_order=order, **facts)
        order.returns.update(withdrawal=withdrawal, created_at=withdrawal.created_at)
    refund = failed_refund(order) if "send-again" in path else None
    return {
        **{"refund": refund and refund.pk},
        **{"order": order.pk, "line": line, "other_line": other_line, "shipment": parcel.pk},
        **{"return": return_.pk, "customer": order.customer_id, "email": order.email},
        **{"variant": largest.pk, "sku": f"SKU{largest.pk}", "product": largest.product_id},
    }


def failed_refund(order):
    with patch.object(calls, "repay", return_value=Outcome(state=State.FAILED, reason="Closed")):
        asked = {"request_id": "failed", "reason": "Late", "actor": "colleague"}
        services.refund_order(order_id=order.pk, amount=100, **asked)
    return Refund.objects.get(payment__subject=order.pk)


def fill_in(template, names):
    if isinstance(template, dict):
        return {fill_in(key, names): fill_in(value, names) for key, value in template.items()}
    if isinstance(template, list):
        return [fill_in(each, names) for each in template]
    return template.format_map(names) if isinstance(template, str) else template


def traces():
    models = [TimelineEntry, StaffNote, LedgerEntry, ShipDateChange, Erasure]
    return [model.objects.count() for model in models]


def in_the_admin(client, owner, verb, path, body):
    url = f"/admin/{path}"
    if verb == "GET":
        return client.get(url)
    if verb == "FORM":  # As the owner got it, so that nothing but the role can be at fault.
        body = form_on(owner.get(url)) | body
        if "cancel-units" in url:
            body = form_on(owner.post(url, body))
        opened, answer = client.get(url), client.post(url, body, follow=True)
        assert opened.status_code == answer.status_code
        return answer
    if order_page := re.match(r"orders/order/\d+/", path):
        body = form_on(owner.get(f"/admin/{order_page[0]}change/")) | body
    return client.post(url, body, follow=True)


def in_the_api(client, owner, verb, path, body):
    call = getattr(client, "post" if verb == "READ" else verb.lower())
    return call(f"/api/v1/staff/{path}", body, headers={"Idempotency-Key": uuid4().hex})


@pytest.mark.parametrize("role", ROLES)
@pytest.mark.parametrize("door", ["admin", "api"])
def test_a_role_can_do_its_jobs_and_no_others(admin_client, settings, door, role):
    settings.SHOP_WITHDRAWAL_DAYS = 14
    user, names = member_of(role), scene()
    if door == "admin":
        client, table, attempt = Client(), ADMIN, in_the_admin
        client.force_login(user)
    else:
        client, table, attempt = api_client(user), API, in_the_api
    for allowed, request, body in table:
        verb, path = request.split()
        changes = role in allowed and verb not in {"GET", "READ"}
        is_special = re.search("flag|send-again|withdrawal|take-back|close", path)
        if is_special:
            names = scene(path)
        before = traces()
        answer = attempt(client, admin_client, verb, *fill_in([path, body], names))
        assert answer.status_code in ({200, 201} if role in allowed else {403}), request
        assert (traces() != before) == changes, request
        if role == "Packer" and "stock" not in path:
            assert not re.search(r'\$\d|"(total|amount|unit_price)"', answer.text), request
        if changes or is_special:
            names = scene()
    assert audit() == []


def test_the_tables_leave_out_no_change_to_an_order():
    def shape(request):
        return re.sub(r"\{\w+\}", "*", request.replace("READ", "POST"))

    assert {f"FORM {ORDER}/{name}/" for name in FORMS} <= {request for _, request, _ in ADMIN}
    routes = (f"{verb} {path}".replace("/api/v1/staff/", "") for verb, path in ROUTES)
    changes = {shape(route) for route in routes if re.match(r"P\w+ (orders|returns)/", route)}
    assert changes - {shape(request) for _, request, _ in API} == {"POST orders/*/pack/"}

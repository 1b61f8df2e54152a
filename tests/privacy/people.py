"""A customer who has done everything that a customer can, and a search of the whole database."""

import json
import time

from allauth.account.models import EmailAddress
from django.contrib.sessions.models import Session

from accounts.models import User
from accounts.services import change_email
from accounts.session_store import SessionStore
from catalog.demand import note_source
from catalog.early_access import enter_code
from core.models import Delivery, DeliveryAttempt, Event
from core.rate_limits import RateLimit
from coupons.services import claim_coupon
from drops.services.reminders import add_reminder
from likes.services import like
from orders import services
from orders.models import TaxRate, Withdrawal
from payments.models import Dispute, Payment
from reports.recording import write_down
from shop.testing.factories import make_coupon, make_product, make_variant
from shop.testing.shopping import fresh, pay, place, ship
from tests.accounts.buyers import PASSWORD, AppBuyer, PageBuyer
from tests.support.candidates import close, enter, join, open_raffle, run
from tests.support.database import all_rows
from tests.support.early_access import open_early, upcoming_variant
from tests.support.guests import place_as_guest

# Every personal value holds one of these.
MARKS = ["zqmark", "2125550187", '"10118"']
EMAIL, OLD_EMAIL = "zqmark.now@example.com", "zqmark.before@example.com"
HOME = {
    **{
        "name": "Zqmark Name",
        "line1": "1 Zqmark Street",
        "line2": "Zqmark Floor",
        "city": "Zqmark City",
    },
    **{"region": "NY", "postal_code": "10118", "country": "US", "phone": "+12125550187"},
}
TERMS = {"address": HOME, "note": "zqmark-note", "metadata": {"crm": "zqmark-metadata"}}
STAFF = "clerk@example.com"


def account(email=EMAIL, *, verified=True, password=PASSWORD):
    user = User.objects.create_user(email, password)
    EmailAddress.objects.create(user=user, email=email, verified=verified, primary=True)
    return user


def shipped_order(customer, **terms):
    return ship(pay(place(make_variant(), customer=customer, **TERMS, **terms)), "zqmark-parcel")


def regular():
    TaxRate.objects.create(country="US", region="NY", postal_prefix="101", percent=8)
    user = account(OLD_EMAIL)
    _have_an_eventful_order(user)
    change_email(user=user, email=EMAIL)
    EmailAddress.objects.update(email=EMAIL)
    PageBuyer().sign_in(EMAIL)
    AppBuyer().sign_in(EMAIL)
    PageBuyer().ask_for_code(EMAIL)
    ship(pay(place_as_guest(make_variant(), email=EMAIL, **TERMS)), "zqmark-guest-parcel")
    _take_part_in_drops(user)
    place(make_variant(), customer=user, **TERMS)
    services.save_address(customer=user, address=HOME)
    services.set_cart_line(customer=user, variant_id=make_variant().pk, quantity=1)
    like(user_id=user.pk, target_type="product", target_id=make_product().pk)
    note_source(user.pk, "zqmark-campaign", at=time.time())
    write_down()
    return user


def _have_an_eventful_order(user):
    variant = make_variant(product=make_product(limit_per_customer=9, limit_by=["address"]))
    claim_coupon(customer_id=user.pk, code=(code := make_coupon().code))
    order = pay(place((variant, 3), customer=user, key="zqmark-key", coupon=code, **TERMS))
    line, by_staff = order.items[0].pk, {"order_id": order.pk, "actor": STAFF, "request_id": "k"}
    services.cancel_units(lines=[services.LineUnits(line, 1)], reason="zqmark-cancel", **by_staff)
    parcel = ship(order, "zqmark-mistyped").shipments.get()
    services.correct_tracking(
        order_id=order.pk, shipment_id=parcel.pk, actor=STAFF, tracking_number="zqmark-parcel"
    )
    services.refund_order(amount=100, reason="zqmark-goodwill", **by_staff)
    services.add_staff_note(text="zqmark-staff-note", **by_staff)
    lost = {"lines": [services.Line(variant.pk, 1)], "reason": "zqmark-reship"}
    ship(fresh(services.replace_units(**lost, **by_staff)[0]), "zqmark-second-parcel")
    return_, _ = services.request_return(
        customer=user,
        order_id=order.pk,
        request_id="zqmark-return-key",
        lines=[services.ReturnedUnits(line, 1)],
        reason="zqmark-return",
    )
    services.approve_return(return_id=return_.pk, restock=True, actor=STAFF)
    typed = {"name": "Zqmark Name", "items": "zqmark-items", "request_id": "zqmark-withdrawal"}
    Withdrawal.objects.create(order=order, paid_order=order, status="taken_back", **typed)
    Payment.objects.update(failure_reason="zqmark-gateway", resume_details={"name": "zqmark"})
    Dispute.objects.create(
        payment=Payment.objects.get(),
        reference="d",
        status="won",
        amount=1,
        reason="zqmark-dispute",
    )
    receipt = Delivery.objects.create(
        event=Event.objects.get(topic="order.paid", payload__order=order.pk)
    )
    DeliveryAttempt.objects.create(delivery=receipt, result=f"Refused: {{'{EMAIL}': 550}}")


def _take_part_in_drops(user):
    for is_drawn in [True, False]:
        raffle = open_raffle(prize := make_variant())
        enter(raffle, prize, user, address=HOME)
        if is_drawn:
            close(raffle)
            run(raffle)
    gone = make_variant(stock=0, product=make_product(waitlist=True))
    join(gone, user, address=HOME)
    open_early(soon := upcoming_variant(), emails=[EMAIL, "friend@example.com"], code="first")
    enter_code(
        customer=user, product_id=soon.product_id, code="first", network=RateLimit("", "", 9)
    )
    add_reminder(customer=user, product_id=soon.product_id)


def traces():
    """Each column of any table that holds a mark. Sessions are decoded first."""
    tables = all_rows()
    tables[Session._meta.db_table] = [
        {"session_data": SessionStore().decode(row["session_data"])}
        for row in tables[Session._meta.db_table]
    ]
    return {
        f"{table}.{column}"
        for table, rows in tables.items()
        for row in rows
        for column, value in row.items()
        if any(mark in json.dumps(value).lower() for mark in MARKS)
    }

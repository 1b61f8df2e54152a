from io import StringIO

import pytest
from django.core import mail
from django.core.management import call_command
from django.db import models
from django.utils import timezone

from accounts.guests import create_guest
from accounts.models import User
from catalog.models import EarlyAccess, Product
from core.errors import Forbidden, WrongState
from core.models import Delivery, Event
from coupons.models import Coupon
from coupons.services import claim_coupon
from drops.models import Entry
from inventory.models import Stock
from orders import services
from orders.models import Order
from orders.paying.outcomes import settle_payment
from payments.gateways.base import Outcome, State
from payments.models import Dispute, Payment, Refund
from privacy.erasing import erase_by_email, erase_own_account
from privacy.finishing import finish_erasures
from privacy.models import Erasure
from privacy.open_business import OpenBusiness
from shop.testing.factories import make_coupon, make_product, make_staff, make_variant
from shop.testing.shopping import audit, cancel, expire, fresh, pay, place
from spreadsheets.orders.money import export_money
from spreadsheets.orders.sales import export_orders
from tests.accounts.buyers import PageBuyer
from tests.privacy.people import EMAIL, HOME, STAFF, TERMS, account, regular, shipped_order, traces
from tests.support.admin import submit
from tests.support.candidates import close, enter, join, open_raffle, run, statuses
from tests.support.database import all_rows
from tests.support.early_access import open_early, upcoming_variant
from tests.support.guests import place_as_guest
from tests.support.mail import send_all_mail

USERS = "/admin/accounts/user/"
DOORS = {
    "own": lambda user, admin: erase_own_account(user),
    "address": lambda user, admin: erase_by_email(email=EMAIL.upper(), actor=STAFF),
    "delete": lambda user, admin: admin.post(f"{USERS}{user.pk}/delete/", {"post": "yes"}),
    "delete selected": lambda user, admin: admin.post(
        USERS, {"action": "delete_selected", "_selected_action": user.pk, "post": "yes"}
    ),
}

# Each table that can hold text and leads to a customer or an order. Before you add a new one, plant
# a mark in it in `people.py`, and see to `privacy/scrubbing.py` and `privacy/exporting.py`.
CONSIDERED = """
    account.emailaddress account.emailconfirmation accounts.apikey accounts.user admin.logentry
    catalog.earlyaccesspass drops.entry drops.place drops.reminder likes.like mfa.authenticator
    orders.cancellation orders.cartline orders.goodwillrefund orders.order orders.orderidentity
    orders.orderline orders.replacement orders.return orders.savedaddress orders.shipment
    orders.staffnote orders.swap orders.timelineentry payments.dispute payments.moneyentry
    payments.payment payments.refund spreadsheets.fileimport waiting_room.turn
    branding.consent coupons.claim invoices.invoice orders.withdrawal
"""


def test_no_table_about_customers_has_been_overlooked():
    reached = {User, Payment}  # A payment names its order with no foreign key.
    while more := {each.related_model for m in reached for each in _pointing_at(m)} - reached:
        reached |= more
    texts = (models.CharField, models.TextField, models.JSONField, models.BinaryField)
    with_text = [m for m in reached if any(isinstance(f, texts) for f in m._meta.concrete_fields)]
    assert {model._meta.label_lower for model in with_text} == set(CONSIDERED.split())


def _pointing_at(model):
    fields = model._meta.get_fields(include_hidden=True)
    return [field for field in fields if field.auto_created and not field.concrete]


@pytest.mark.parametrize("door", DOORS)
def test_no_column_of_any_table_keeps_a_trace_and_the_books_stay(door, admin_client, staff_api):
    user, month = regular(), f"{timezone.now():%Y-%m}"
    submit(
        admin_client,
        f"{USERS}{user.pk}/change/?_changelist_filters=q%3D{EMAIL.replace('@', '%2540')}",
    )
    money = list(export_money(month=month))
    figures = Order.objects.order_by("pk").values_list("total", "tax", "tax_percent", "coupon_code")
    figures_before, tickets = list(figures), set(Entry.objects.values_list("ticket", "rank"))
    assert len(traces()) >= 28
    mail.outbox.clear()

    DOORS[door](user, admin_client)
    finish_erasures()

    assert traces() == set()
    assert not User.objects.filter(is_staff=False).exists()
    assert list(export_money(month=month)) == money
    assert list(figures.all()) == figures_before
    assert set(Entry.objects.values_list("ticket", "rank")) == tickets
    assert not Stock.objects.exclude(reserved=0, waiting=0).exists()
    assert not Product.objects.exclude(like_count=0).exists()
    assert (Coupon.objects.get().issued, audit()) == (1, [])
    assert EarlyAccess.objects.get().emails == ["friend@example.com"]
    send_all_mail()
    assert [(each.to, "erased" in each.subject) for each in mail.outbox] == [([EMAIL], True)]
    assert not Delivery.objects.exclude(handler="").exclude(status="delivered").exists()
    for order in Order.objects.all():
        assert admin_client.get(f"/admin/orders/order/{order.pk}/change/").status_code == 200
        assert staff_api.get(f"/api/v1/staff/orders/{order.pk}/").json()["email"] == ""
    assert len(list(export_orders())) == 1 + len(figures_before)


def test_an_order_keeps_what_its_tax_needs_and_tells_of_the_erasure():
    user = regular()
    order, before = user.orders.earliest("pk"), timezone.now()
    erasure = erase_own_account(user)
    order = fresh(order)
    assert {part: text for part, text in order.address.items() if text} == {
        "country": "US",
        "region": "NY",
        "postal_code": "101",
    }
    assert order.updated_at > before
    assert "personal data" in order.timeline.last().text
    assert Event.objects.filter(payload__change="erased").count() == Order.objects.count()
    told = Event.objects.get(topic="customer.erased").payload
    assert (told["erasure"], user.pk in told["customers"]) == (erasure.pk, True)


def test_a_second_erasure_changes_nothing_and_nobody_else_is_touched():
    (other := PageBuyer.signed_up("other@example.com")).user.refresh_from_db()
    theirs = shipped_order(other.user)
    shipped_order(user := account())
    assert erase_by_email(email=EMAIL, actor=STAFF)
    finish_erasures()
    rows, mails = all_rows(), len(mail.outbox)
    assert erase_by_email(email=EMAIL, actor=STAFF) is erase_own_account(user) is None
    assert (all_rows(), len(mail.outbox)) == (rows, mails)
    assert (fresh(theirs).address, other.is_signed_in) == (HOME, True)
    assert Event.objects.filter(payload__tracking_number=theirs.tracking_number).count() == 1
    assert Erasure.objects.get().finished_at


def _return(user):
    order = shipped_order(user)
    lines = [services.ReturnedUnits(order.items[0].pk, 1)]
    services.request_return(customer=user, order_id=order.pk, request_id="k", lines=lines)


def _refund(user, **state):
    cancel(pay(place(make_variant(), customer=user)))
    Refund.objects.update(**state)


def _dispute(user):
    shipped_order(user)
    Dispute.objects.create(payment=Payment.objects.get(), reference="d", amount=1)


@pytest.mark.parametrize(
    ("begin", "reason"),
    [
        (lambda user: pay(place(make_variant(), customer=user)), "yet to be shipped"),
        (lambda user: pay(place(make_variant(), customer=user), "late"), "being checked"),
        (_return, "yet to be decided"),
        (lambda user: _refund(user, status="processing"), "yet to be paid"),
        (lambda user: _refund(user, status="failed", attention="Owed."), "yet to be paid"),
        (_dispute, "disputed"),
    ],
)
def test_open_business_stops_it_and_nothing_changes(begin, reason):
    begin(user := account())
    place(make_variant(), customer=user)
    before = all_rows()
    with pytest.raises(OpenBusiness, match=reason):
        erase_own_account(user)
    assert (all_rows(), mail.outbox) == (before, [])


def test_an_address_that_was_never_confirmed_erases_nothing_of_its_real_owner():
    order = place_as_guest(make_variant(), email=EMAIL, **TERMS)
    open_early(upcoming_variant(), emails=[EMAIL])
    erase_own_account(account(verified=False))
    assert (fresh(order).address, EarlyAccess.objects.get().emails) == (HOME, [EMAIL])
    erase_by_email(email=EMAIL, actor=STAFF)
    assert traces() == set()


def test_a_guest_keeps_what_they_ordered_under_another_address():
    guest, code = create_guest(), make_coupon().code
    claim_coupon(customer_id=guest.pk, code=code)
    cancel(place_as_guest(make_variant(), guest=guest, email=EMAIL, coupon=code, **TERMS))
    kept = place_as_guest(make_variant(), guest=guest, email="other@example.com", coupon=code)
    erase_by_email(email=EMAIL, actor=STAFF)
    assert (traces(), audit()) == (set(), [])
    assert (fresh(kept).customer, fresh(kept).status) == (guest, "pending")


def test_what_a_guest_typed_at_checkout_goes_with_them(client):
    client.post("/cart/line/", {"variant": make_variant().pk, "quantity": 1, "press": ""})
    client.post("/checkout/", {"email": EMAIL, **HOME, "update": ""})
    place_as_guest(make_variant(), guest=User.objects.get(), email=EMAIL)
    erase_by_email(email=EMAIL, actor=STAFF)
    assert traces() == {"django_session.session_data"}
    finish_erasures()
    assert traces() == set()


def test_a_won_unit_goes_to_the_next_ticket_and_an_undrawn_entry_leaves():
    raffle = open_raffle(variant := make_variant(stock=1))
    left, *_ = (enter(raffle, variant) for _ in range(4))
    erase_own_account(left.customer)
    close(raffle)
    first, second, _ = entries = run(raffle)
    erase_own_account(second.customer)
    erase_own_account(first.customer)
    assert run(raffle) == entries
    assert statuses(entries) == ["lapsed", "lost", "offered"]
    assert audit() == []


def test_late_money_is_refunded_and_nothing_is_sent_to_nobody():
    lapsed = place(make_variant(), customer=(user := account()), **TERMS)
    pay(lapsed, "late")
    Payment.objects.update(status="failed")
    expire(lapsed)
    sent = shipped_order(user)
    erase_own_account(user)
    payment = Payment.objects.get(subject=lapsed.pk)
    arrived = Outcome(state=State.SUCCEEDED, reference="r", amount=payment.amount, currency="USD")
    settle_payment(order_id=lapsed.pk, payment_id=payment.pk, outcome=arrived)
    assert (fresh(lapsed).status, payment.refunds.get().amount) == ("expired", lapsed.total)
    lines = [services.Line(sent.items[0].variant_id, 1)]
    with pytest.raises(WrongState, match="nowhere to send"):
        services.replace_units(order_id=sent.pk, request_id="k", lines=lines, reason="x", actor="s")


def test_deleted_staff_keep_their_deeds_under_a_number(admin_client):
    clerk = make_staff([])
    User.objects.filter(pk=clerk.pk).update(email=EMAIL)
    order = pay(place(make_variant()))
    services.ship_order(order_id=order.pk, actor=EMAIL)
    services.add_staff_note(order_id=order.pk, request_id="k", text="Fragile", actor=EMAIL)
    for refused in [
        lambda: erase_own_account(clerk),
        lambda: erase_by_email(email=EMAIL, actor=""),
    ]:
        with pytest.raises(Forbidden):
            refused()
    DOORS["delete"](clerk, admin_client)
    assert traces() == set()
    assert order.timeline.last().actor == f"Former staff {clerk.pk}"


def test_a_failing_mail_server_does_not_undo_it(monkeypatch, caplog):
    def refuse(**mail):
        raise OSError(EMAIL)

    monkeypatch.setattr("privacy.emails.send_mail", refuse)
    assert erase_own_account(account())
    assert ("Could not send" in caplog.text, EMAIL in caplog.text) == (True, False)


def test_customers_who_were_deleted_earlier_are_erased_by_a_command(admin_client):
    user, unshipped = account(), pay(place(make_variant()))
    shipped_order(user)
    submit(admin_client, f"{USERS}{user.pk}/change/")
    enter(open_raffle(prize := make_variant()), prize, user, address=HOME)
    join(make_variant(stock=0, product=make_product(waitlist=True)), user, address=HOME)
    User.objects.filter(is_staff=False).delete()
    newcomer = account()

    def said(*options):
        call_command("erase_deleted_customers", *options, stdout=(out := StringIO()))
        return out.getvalue()

    assert said("--dry-run") == "Orders of deleted accounts: 2.\n"
    assert f"Order {unshipped.pk} is paid" in said()
    assert said().endswith("Orders erased: 0. Left for later: 1.\n")
    finish_erasures()
    assert traces() == {"accounts_user.email", "account_emailaddress.email"}
    assert (User.objects.get(email=EMAIL), mail.outbox, audit()) == (newcomer, [], [])


def test_one_who_was_deleted_earlier_is_found_by_address():
    shipped_order(user := account())
    enter(open_raffle(prize := make_variant()), prize, user, address=HOME)
    user.delete()
    erase_by_email(email=EMAIL, actor=STAFF)
    finish_erasures()
    assert traces() == set()

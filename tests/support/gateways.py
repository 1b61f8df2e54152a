"""The drivers of the shipped gateways, with the further moves that the project's tests need.

`refund_outside` refunds in its dashboard, and `tell_of` sends the webhook about such a refund.
`kept` is what it has left of all its charges.
"""

import json
import re
from contextlib import contextmanager

from django.conf import settings as django_settings
from django.test import Client

from payments.gateways import sandbox_dashboard
from payments.models import Refund, SandboxDispute, SandboxRefund
from shop.testing import gateways
from tests.support.fake_stripe import FakeStripe
from tests.support.fake_toss import APPROVED, FakeToss

GATEWAYS = ["sandbox", "stripe", "toss"]


@contextmanager
def running_stripe(settings):
    with FakeStripe() as fake:
        settings.SHOP_GATEWAY, settings.STRIPE_API_URL = "stripe", fake.url
        settings.STRIPE_SECRET_KEY = fake.secret_key
        settings.STRIPE_WEBHOOK_SECRET = fake.webhook_secret
        yield fake


@contextmanager
def running_toss(settings):
    with FakeToss() as fake:
        settings.SHOP_GATEWAY, settings.TOSS_API_URL = "toss", fake.url
        settings.TOSS_CLIENT_KEY, settings.TOSS_SECRET_KEY = fake.client_key, fake.secret_key
        settings.SHOP_CURRENCY = "KRW"
        yield fake


@contextmanager
def impatience(settings):
    """Short timeouts, only for the request that is meant to hang."""
    usual = settings.STRIPE_TIMEOUT_SECONDS, settings.TOSS_TIMEOUT_SECONDS
    settings.STRIPE_TIMEOUT_SECONDS = settings.TOSS_TIMEOUT_SECONDS = 0.3
    try:
        yield
    finally:
        settings.STRIPE_TIMEOUT_SECONDS, settings.TOSS_TIMEOUT_SECONDS = usual


def toss_window_of(response):
    pattern = r'<script id="toss-window" type="application/json">(.*?)</script>'
    return json.loads(re.search(pattern, response.text)[1])


class SandboxDriver(gateways.SandboxDriver):
    def refund_outside(self, charge_id, amount, state="succeeded"):
        return sandbox_dashboard.refund(charge_id, amount, state=state)

    def end_refund(self, refund, state):
        SandboxRefund.objects.filter(pk=refund.pk).update(state=state)

    def tell_of(self, record):
        return self.announce(record.charge_id)

    def refund_at(self, reference):
        return next(each for each in SandboxRefund.objects.all() if each.reference == reference)

    def dispute(self, charge_id, amount):
        return sandbox_dashboard.open_dispute(charge_id, amount)

    def end_dispute(self, dispute, state):
        sandbox_dashboard.close_dispute(dispute.charge_id, state)

    def kept(self):
        refunds = SandboxRefund.objects.filter(state="succeeded")
        gone = [*refunds, *SandboxDispute.objects.exclude(state="won")]
        return _sum(self.books()[0]) - sum(each.amount for each in gone)


class FakeDriver(gateways.Driver):
    has_page = True

    def __init__(self, fake, method="card"):
        self.fake, self.method = fake, method

    def trouble(self, how, method=""):
        self.fake.trouble(how, *filter(None, [method]))

    def forget_keys(self):
        self.fake.forget_keys()

    def impatience(self):
        return impatience(django_settings)


class StripeDriver(FakeDriver):
    name = "stripe"
    signs_webhooks = True
    declined_status = 202

    def prepare(self, api, order, card="ok"):
        result = "succeeded" if card == "ok" else "requires_payment_method"
        self.fake.submit(self.page_for(api, order), result=result, method=self.method)
        return {}

    def change_amount(self, charge_id, amount):
        self.fake.session_of(charge_id)["amount_total"] = amount

    def announce(self, charge_id, *, forged=False):
        session = {**self.fake.session_of(charge_id), "payment_status": "paid"}
        secret = "whsec_guessed" if forged else None
        return self.deliver(*self.fake.event("checkout.session.completed", session, secret=secret))

    def delay_refunds(self):
        self.fake.new_refund_status = "pending"

    def announce_refund(self, *, succeeded):
        [refund] = self.fake.refunds.values()
        refund["status"] = "succeeded" if succeeded else "failed"
        return self.deliver(*self.fake.event("refund.updated", refund))

    def refund_outside(self, charge_id, amount, state="succeeded"):
        refund = self.fake.refund_in_dashboard(charge_id, amount)
        self.end_refund(refund, state)
        return refund

    def end_refund(self, refund, state):
        refund["status"] = state

    def tell_of(self, record):
        kind = "refund.updated" if record["object"] == "refund" else "charge.dispute.updated"
        return self.deliver(*self.fake.event(kind, record))

    def refund_at(self, reference):
        return self.fake.refunds[reference]

    def dispute(self, charge_id, amount):
        dispute = self.fake.open_dispute(charge_id, amount)
        self.fake.move_funds(dispute, -amount)
        return dispute

    def end_dispute(self, dispute, state):
        dispute["status"] = state
        if state == "won":
            self.fake.move_funds(dispute, dispute["amount"])

    def kept(self):
        paid = [s for s in self.fake.sessions.values() if s["payment_status"] == "paid"]
        refunds = [r for r in self.fake.refunds.values() if r["status"] == "succeeded"]
        moves = [m for d in self.fake.disputes.values() for m in d["balance_transactions"]]
        gone = sum(r["amount"] for r in refunds) - sum(move["amount"] for move in moves)
        return sum(session["amount_total"] for session in paid) - gone

    def books(self):
        paid = [s for s in self.fake.sessions.values() if s["payment_status"] == "paid"]
        refunds = [r for r in self.fake.refunds.values() if r["status"] == "succeeded"]
        return (
            gateways.entries((s["client_reference_id"], s["amount_total"]) for s in paid),
            gateways.entries((r["metadata"]["rushcart_refund"], r["amount"]) for r in refunds),
        )


class TossDriver(FakeDriver):
    name = "toss"

    def prepare(self, api, order, card="ok"):
        request = toss_window_of(Client().get(self.page_for(api, order)))["request"]
        if self.method == "transfer":  # As the page's script does.
            request |= {"method": "TRANSFER", "transfer": {"cashReceipt": {"type": "소득공제"}}}
        return self.fake.submit_request(request, declines=card != "ok")

    def change_amount(self, charge_id, amount):
        self.fake.payment_of(charge_id).update(totalAmount=amount, balanceAmount=amount)

    def announce(self, charge_id, *, forged=False):
        payment = {**self.fake.payment_of(charge_id), "status": "DONE"}
        return self.deliver(*self.fake.event("PAYMENT_STATUS_CHANGED", payment))

    def delay_refunds(self):
        self.fake.new_cancel_status = "IN_PROGRESS"

    def announce_refund(self, *, succeeded):
        [cancel] = [c for p in self.fake.payments.values() for c in p["cancels"]]
        cancel["cancelStatus"] = "DONE" if succeeded else "ABORTED"
        return self.deliver(*self.fake.event("CANCEL_STATUS_CHANGED", cancel))

    def refund_outside(self, charge_id, amount, state="succeeded"):
        cancel = self.fake.refund_in_dashboard(charge_id, amount)
        self.end_refund(cancel, state)
        return cancel

    def end_refund(self, cancel, state):
        names = {"succeeded": "DONE", "pending": "IN_PROGRESS", "failed": "ABORTED"}
        cancel["cancelStatus"] = names[state]

    def tell_of(self, cancel):
        """A cancellation that the shop knows is told of alone, without its payment's id."""
        if Refund.objects.filter(reference=cancel["transactionKey"]).exists():
            return self.deliver(*self.fake.event("CANCEL_STATUS_CHANGED", cancel))
        [payment] = [p for p in self.fake.payments.values() if cancel in (p["cancels"] or [])]
        return self.deliver(*self.fake.event("PAYMENT_STATUS_CHANGED", payment))

    def refund_at(self, reference):
        cancels = [c for p in self.fake.payments.values() for c in p["cancels"] or []]
        return next(cancel for cancel in cancels if cancel["transactionKey"] == reference)

    def kept(self):
        charges, refunds = self.books()
        return _sum(charges) - _sum(refunds)

    def books(self):
        paid = [p for p in self.fake.payments.values() if p["status"] in APPROVED]
        cancels = [c for p in paid for c in p["cancels"] or [] if c["cancelStatus"] == "DONE"]
        return (
            gateways.entries((p["orderId"], p["totalAmount"]) for p in paid),
            gateways.entries((c["cancelReason"].split()[1], c["cancelAmount"]) for c in cancels),
        )


def _sum(entries):
    return sum(amount for _, amount in entries)

"""The rest of an erasure, for a worker: sessions and the outbox have no index by customer."""

import re
from typing import Any

from allauth.account.utils import url_str_to_user_pk
from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.guests import SESSION_KEY as GUEST_SESSION_KEY
from accounts.session_store import SessionStore
from core.db import bounded_transaction
from core.models import DeliveryAttempt, Event
from drops.models import Entry, Place
from privacy.models import Erasure

_SESSIONS_AT_ONCE = 2000
_EMAIL = r"""[^\s<>'"]+@[^\s<>'"]+"""


def finish_erasures() -> None:
    """One pass serves all that wait. The sessions opened nothing meanwhile: their user is gone."""
    if not (erasures := list(Erasure.objects.filter(finished_at=None))):
        return
    customer_ids = [pk for each in erasures for pk in each.customer_ids]
    order_ids = [pk for each in erasures for pk in each.order_ids]
    if customer_ids:
        _delete_sessions(set(customer_ids))
    with bounded_transaction(seconds=300):
        _scrub_outbox(customer_ids, order_ids)
        done = Erasure.objects.filter(pk__in=[each.pk for each in erasures])
        done.update(finished_at=timezone.now())


def _delete_sessions(customer_ids: set[int]) -> None:
    """A session holds the address that signed in, and whatever was typed at checkout."""
    store, last = SessionStore(), ""
    sessions = Session.objects.order_by("pk").values_list("pk", "session_data")
    while batch := list(sessions.filter(pk__gt=last)[:_SESSIONS_AT_ONCE]):
        theirs = [key for key, data in batch if _named_in(store.decode(data)) & customer_ids]
        Session.objects.filter(pk__in=theirs).delete()
        last = batch[-1][0]


def _named_in(session: dict[str, Any]) -> set[int]:
    signing_in = session.get("account_login")
    pending = signing_in.get("user_pk") if isinstance(signing_in, dict) else None
    # A guest may since have signed in to an account under another address, which stays.
    owner = session.get(SESSION_KEY) or session.get(GUEST_SESSION_KEY)
    return {int(owner or 0), url_str_to_user_pk(pending) if pending else 0}


def _scrub_outbox(customer_ids: list[int], order_ids: list[int]) -> None:
    parcels = Event.objects.filter(payload__has_key="tracking_number", payload__order__in=order_ids)
    for event in parcels:
        event.payload["tracking_number"] = ""
        event.save(update_fields=["payload"])
    # A mail server's refusal quotes the address.
    quoting = DeliveryAttempt.objects.filter(result__contains="@").select_related("delivery__event")
    for attempt in quoting:
        if _is_about(attempt.delivery.event.payload, customer_ids, order_ids):
            attempt.result = re.sub(_EMAIL, "…", attempt.result)
            attempt.save(update_fields=["result"])


def _is_about(facts: dict[str, Any], customer_ids: list[int], order_ids: list[int]) -> bool:
    if facts.get("order") in order_ids or facts.get("customer") in customer_ids:
        return True
    return any(
        facts.get("origin") == model.origin
        and model.objects.filter(pk=facts.get("id"), customer=None).exists()
        for model in (Entry, Place)
    )

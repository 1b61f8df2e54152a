"""What an open queue page asks. A ticket says who asks, because their session would take SQL."""

import json
from collections.abc import Sequence
from typing import Any

from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

from catalog.sale_rules import SaleState
from core.db import as_refusal
from core.errors import NotFound, ShopError
from core.problems import problem_response
from storefront.queue_cookies import mark_turn
from storefront.queue_status import WITHDRAWN, may_go_in, true_parts
from waiting_room import services as waiting_room
from waiting_room.standings import Standing, State
from waiting_room.tickets import Ticket, read_ticket

_RENEW_TICKET_SECONDS = 3600
_HEADERS = {"Content-Type": "application/json", "Cache-Control": "private, no-store"}
_WITHDRAWN = {
    "state": State.NONE,
    "sale": SaleState.UNPUBLISHED,
    "done": False,
    "parts": WITHDRAWN,
    "poll_seconds": 10,
}


def position(request: HttpRequest, ticket: str) -> HttpResponse:
    """Most middleware is skipped on the way here, so this view answers its own refusals."""
    response: HttpResponse
    try:
        response = _find_progress(ticket)
    except ShopError as refusal:
        response = problem_response(refusal)
    except Error as error:
        if not (cause := as_refusal(error)):
            raise
        response = problem_response(cause)
    response["Cache-Control"] = _HEADERS["Cache-Control"]
    return response


def answer_polls(requests: Sequence[HttpRequest]) -> list[HttpResponse | None]:
    """What `position` would say to each, or None where that takes more than a look at Redis."""
    tickets = [read_ticket(request.path_info.split("/")[-2]) for request in requests]
    standings = waiting_room.standings_without_sql([ticket for ticket in tickets if ticket])
    return [
        _progress(ticket, standings[ticket]) if ticket in standings else None for ticket in tickets
    ]


def _as_response(progress: dict[str, Any]) -> HttpResponse:
    return HttpResponse(json.dumps(progress).encode(), headers=_HEADERS)


def poll_url(ticket: Ticket) -> str:
    return reverse("storefront:position", args=[ticket.signed()])


def _find_progress(signed: str) -> HttpResponse:
    if (ticket := read_ticket(signed)) is None:
        raise NotFound
    try:
        standing = waiting_room.standing_of(ticket)
    except NotFound:
        return _as_response(_WITHDRAWN)
    return _progress(ticket, standing)


def _progress(ticket: Ticket, standing: Standing) -> HttpResponse:
    progress = {
        "state": standing["state"],
        "sale": standing["sale"],
        "done": may_go_in(standing),
        "parts": true_parts(standing),
        "wait_seconds": standing["wait_seconds"],
        "opens_in_seconds": standing["opens_in_seconds"],
        "poll_seconds": standing["poll_seconds"],
        "position": standing["position"],
    }
    if (new := standing["ticket"]) and (
        new.place != ticket.place or new.issued_at > ticket.issued_at + _RENEW_TICKET_SECONDS
    ):
        progress["poll_url"] = poll_url(new)
    response = _as_response(progress)
    if progress["done"] and standing["admitted_until"]:
        mark_turn(response)  # Their time is running, so their way in goes ahead of the crowd.
    return response

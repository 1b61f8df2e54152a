"""Whether an admin form is repeated or stale.

`{% form_token %}` tells a form that is sent again from a new one, and `{% shown %}` records what
its page showed. A post that lacks either is stale. Change forms also compare field by field, in
`edits.py`.
"""

from collections.abc import Callable
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from core.db import bounded_transaction
from core.errors import IdempotencyKeyReused, WrongState
from core.idempotency import fingerprint
from core.models import FormSubmission

_NOT_CONTENT = {"csrfmiddlewaretoken", "_save", "_continue", "_addanother", "_preview", "_drop"}


def form_token(request: HttpRequest) -> UUID:
    """The token that was sent, which also serves as a service's request id."""
    try:
        return UUID(request.POST.get("form_token", ""))
    except ValueError:
        raise WrongState(_("This page was out of date, so nothing was done. Try again.")) from None


def next_token(request: HttpRequest) -> UUID:
    """A form that comes back with errors keeps its token: it is still the same form."""
    try:
        return uuid4() if getattr(request, "token_is_spent", False) else form_token(request)
    except WrongState:
        return uuid4()


def spend_token(request: Any) -> None:
    """The form comes back as a new one, because its token was used for other values."""
    request.token_is_spent = True


def was_shown(request: HttpRequest, state: object) -> bool:
    return fingerprint(state) in request.POST.getlist("shown")


def save_once(request: HttpRequest, save: Callable[[], str | None]) -> tuple[str, bool]:
    """Where the browser goes next, and whether this is the form's first submission.

    `save` gives that address, or None if it saved nothing. A parallel submission waits for it.
    """
    content = sorted(pair for pair in request.POST.lists() if pair[0] not in _NOT_CONTENT)
    # Keyed, because the content may hold a password.
    digest = salted_hmac("core.submissions", repr([request.path, content]), algorithm="sha256")
    with bounded_transaction():
        submission, first = FormSubmission.objects.get_or_create(
            token=form_token(request), defaults={"digest": digest.hexdigest()}
        )
        if submission.digest != digest.hexdigest():
            raise IdempotencyKeyReused(
                _("This page has been saved once already. Open it afresh to make more changes.")
            )
        if first and (location := save()) is None:
            transaction.set_rollback(True)  # Frees the token for the corrected form.
        elif first and location:
            submission.location = location
            submission.save(update_fields=["location"])
    return submission.location, first

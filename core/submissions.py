"""Tells a form that is sent again from a new one, by a token that its page carries."""

from datetime import timedelta
from uuid import UUID

from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from core.db import require_transaction
from core.errors import IdempotencyKeyReused
from core.models import FormSubmission

TOKEN_FIELD = "form_token"

_NOT_CONTENT = {"csrfmiddlewaretoken", "_save", "_continue", "_addanother", "_preview"}
_KEPT_FOR = timedelta(days=30)


def form_token(request: HttpRequest) -> UUID | None:
    try:
        return UUID(request.POST.get(TOKEN_FIELD, ""))
    except ValueError:
        return None


def claim_submission(request: HttpRequest, token: UUID) -> tuple[FormSubmission, bool]:
    """The submission, and whether it is the first. A parallel one waits here for the commit."""
    require_transaction()
    content = sorted(pair for pair in request.POST.lists() if pair[0] not in _NOT_CONTENT)
    # Keyed, because the content may hold a password.
    digest = salted_hmac(__name__, repr([request.path, content]), algorithm="sha256").hexdigest()
    submission, first = FormSubmission.objects.get_or_create(
        token=token, defaults={"digest": digest}
    )
    if submission.digest != digest:
        raise IdempotencyKeyReused(
            _("This page has been saved once already. Open it afresh to make more changes.")
        )
    return submission, first


def prune_submissions() -> None:
    FormSubmission.objects.filter(created_at__lt=timezone.now() - _KEPT_FOR).delete()

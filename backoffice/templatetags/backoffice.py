from collections.abc import Iterable
from typing import Any

from django import template
from django.utils.html import format_html

from accounts.models import User
from backoffice.base.submissions import next_token
from core.idempotency import fingerprint
from core.permissions import has_any_perm
from orders.models import Order
from orders.permissions import AMEND, SEE_AMOUNTS
from orders.refunds.flags import FlagDetails, flag_details
from privacy.open_business import Preview, preview
from privacy.subjects import Subject

register = template.Library()

_HIDDEN = '<input type="hidden" name="{}" value="{}">'


@register.simple_tag(takes_context=True)
def form_token(context: template.Context) -> str:
    return format_html(_HIDDEN, "form_token", next_token(context["request"]))


@register.simple_tag
def shown(state: object) -> str:
    """For `was_shown`. A form may have several."""
    return format_html(_HIDDEN, "shown", fingerprint(state))


@register.simple_tag
def erasure_preview(accounts: User | Iterable[User]) -> Preview:
    return preview(Subject.of_accounts([accounts] if isinstance(accounts, User) else accounts))


@register.simple_tag
def flag_card(order: Order, user: Any) -> dict[str, FlagDetails | bool | None]:
    return {
        "details": flag_details(order) if has_any_perm(user, SEE_AMOUNTS) else None,
        "may_clear": has_any_perm(user, AMEND),
    }

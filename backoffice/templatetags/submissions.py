from django import template
from django.utils.html import format_html

from backoffice.base.submissions import next_token
from core.idempotency import fingerprint

register = template.Library()

_HIDDEN = '<input type="hidden" name="{}" value="{}">'


@register.simple_tag(takes_context=True)
def form_token(context: template.Context) -> str:
    return format_html(_HIDDEN, "form_token", next_token(context["request"]))


@register.simple_tag
def shown(state: object) -> str:
    """For `was_shown`. A form may have several."""
    return format_html(_HIDDEN, "shown", fingerprint(state))

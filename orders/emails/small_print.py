"""What a confirmation must carry in a form that lasts: how to withdraw, and the terms."""

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from branding.pages import terms_as_shown
from catalog.cache import cached_in_process
from core.errors import NotFound
from core.frontend import page_url
from core.languages import current_language
from core.safe_html import plain_paragraphs
from orders.models import Order


def small_print(order: Order) -> str:
    return "\n\n".join(filter(None, [_how_to_withdraw(), _terms(order)]))


def _how_to_withdraw() -> str:
    if not (days := settings.SHOP_WITHDRAWAL_DAYS):
        return ""
    right = ngettext(
        "You can withdraw without giving a reason until %(days)s day after delivery.",
        "You can withdraw without giving a reason until %(days)s days after delivery.",
        days,
    )
    if not (url := page_url("withdraw")):
        return f"{right % {'days': days}} {_('To do so, reply to this message.')}"
    how = _("To do so, reply to this message, or give the order's number and your address here:")
    return f"{right % {'days': days}} {how}\n{url}"


def _terms(order: Order) -> str:
    """A drop's receipts all carry the same text, so it is read and converted once."""
    if not (number := order.terms_version):
        return ""
    language = order.language or current_language()

    def read() -> str:
        try:
            terms = terms_as_shown(number, language)
        except NotFound:
            return ""
        heading = f"{_('The terms that you accepted')} ({terms})"
        return "\n\n".join([heading, terms.title, plain_paragraphs(terms.safe_body)])

    return cached_in_process(f"mailed-terms:{number}:{language}", read)

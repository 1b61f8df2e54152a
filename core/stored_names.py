"""The shop's own words in columns that also hold people's, such as an actor or a reason."""

from collections.abc import Iterable

from django.conf import settings
from django.utils.translation import gettext, gettext_lazy, gettext_noop, pgettext_lazy

from core.languages import in_language

_ACTORS = {
    "customer": gettext_lazy("customer"),
    "gateway": pgettext_lazy("actor", "gateway"),
    "system": pgettext_lazy("actor", "system"),
    "command line": pgettext_lazy("actor", "command line"),
}
_FORMER_STAFF = gettext_noop("Former staff %(number)s")


def actor_name(actor: str) -> str:
    """In the active language. Staff are named by their e-mail address, which stays as it is."""
    if "@" in actor or not (number := "".join(filter(str.isdigit, actor))):
        return str(_ACTORS.get(actor, actor))
    return reworded(actor, [_FORMER_STAFF], number=number)


def reworded(text: str, messages: Iterable[str], **values: str) -> str:
    """`text` in the active language, if it is one of `messages` in any of the shop's languages."""
    for message in messages:
        for language in ("en", *settings.SHOP_LANGUAGES):
            with in_language(language):
                is_this = gettext(message) % values == text
            if is_this:
                return gettext(message) % values
    return text

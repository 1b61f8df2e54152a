"""What an announcement's mail says. The merchant's subject and message are never a template."""

import re
import secrets
from functools import lru_cache
from urllib.parse import parse_qs, urlsplit

from django.conf import settings
from django.utils import timezone
from django.utils.html import escape
from django.utils.translation import gettext as _

from audience import unsubscribing
from audience.models import Contact
from branding.mail import WEB_ADDRESS, Letter, MailPicture, compose
from branding.selectors import Brand, current_brand
from catalog.models import Drop, Product, ProductImage
from core.dates import format_moment
from core.frontend import own_hosts, page_url
from core.languages import in_language
from core.uploads.pictures import absolute_url
from newsletter.models import Announcement

# Holds the place of each reader's own link. Nobody can type it, since nobody sees it.
_READERS_LINK = f"https://unsubscribe.invalid/{secrets.token_hex(8)}"


def letter_for(announcement_id: int, *, language: str, unsubscribe_url: str) -> Letter:
    language = language if language in settings.SHOP_LANGUAGES else settings.LANGUAGE_CODE
    shared = _shared_letter(announcement_id, language, current_brand())
    return shared._replace(
        text=shared.text.replace(_READERS_LINK, unsubscribe_url),
        html=shared.html.replace(_READERS_LINK, escape(unsubscribe_url)),
    )


@lru_cache(maxsize=32)
def _shared_letter(announcement_id: int, language: str, brand: Brand) -> Letter:
    """The brand is a new one each second, so this is written anew as often, and no more."""
    announcement = Announcement.objects.select_related("drop").get(pk=announcement_id)
    with in_language(language):
        return _write(announcement, _READERS_LINK)


def sample_letter(announcement: Announcement) -> Letter:
    """For a preview or a test. Its link to unsubscribe is nobody's."""
    link = unsubscribing.unsubscribe_url(Contact(pk=0))
    return _write(announcement, unsubscribing.page_for(link))


def send_test(announcement: Announcement, *, to: str) -> None:
    """Raises `MailFailed`."""
    letter = sample_letter(announcement)
    letter._replace(subject=_("[Test] %(subject)s") % {"subject": letter.subject}).send(to=to)


def _write(announcement: Announcement, unsubscribe_url: str) -> Letter:
    drop, source = announcement.drop, announcement.source
    parts = [WEB_ADDRESS.sub(lambda found: _with_source(found[0], source), announcement.body)]
    if drop:
        parts.append(f"{drop.translated.title}\n{_opening(drop)}")
    button = None
    if page := page_url("drop", drop=drop.pk, slug=drop.slug) if drop else page_url("home"):
        button = _with_source(page, source)
        parts.append(f"{_('See the drop:') if drop else _('Visit the shop:')} {button}")
    leaving = _("You get this mail because you subscribed. To get no more:")
    parts.append(f"{leaving} {unsubscribe_url}")
    return compose(
        subject=announcement.subject,
        text="\n\n".join(parts),
        buttons=[button],
        picture=_picture_of(drop) if drop else None,
        unsubscribe_url=unsubscribe_url,
    )


def _opening(drop: Drop) -> str:
    facts = {"time": format_moment(timezone.localtime(drop.starts_at))}
    if drop.starts_at > timezone.now():
        return _("It opens on %(time)s.") % facts
    return _("It opened on %(time)s.") % facts


def _picture_of(drop: Drop) -> MailPicture | None:
    """As on the drop's page: its own, or else its first product's."""
    address = drop.picture_url
    if not address:
        shown = ProductImage.objects.filter(
            product__drop_items__drop=drop, product__status=Product.Status.PUBLISHED
        )
        first = shown.order_by("product__drop_items__position", "position", "pk").first()
        address = first.url if first else ""
    if not address:
        return None
    address = absolute_url(address)
    return MailPicture(
        settings.SHOP_URL + address if address[0] == "/" else address, drop.translated.title
    )


def _with_source(url: str, source: str) -> str:
    """Only a link to the shop itself, and only if the merchant has given it no source."""
    if re.split("[/?#]", url.partition("://")[2])[0] not in own_hosts():
        return url
    parts = urlsplit(url)
    if "utm_source" in parse_qs(parts.query):
        return url
    query = "&".join(filter(None, [parts.query, f"utm_source={source}"]))
    return parts._replace(path=parts.path or "/", query=query).geturl()

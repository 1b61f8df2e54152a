"""What makes two accounts one person, for a product's `limit_by`."""

import re
import unicodedata
from collections.abc import Collection

from django.utils.translation import gettext as _

from addresses import Address, international_phone
from addresses.places import short_postal_code
from catalog.models import LimitBy
from core.errors import Invalid

_GMAIL = {"gmail.com", "googlemail.com"}


def identities_of(email: str | None, address: Address | None) -> dict[str, str]:
    """A key for each `LimitBy`, the same however it is spelt. Empty where it is not known."""
    address = address or {}
    number, country = address.get("phone"), address.get("country", "")
    phone = number and international_phone(number, country)
    return {
        LimitBy.EMAIL: _mailbox(email or ""),
        LimitBy.PHONE: phone or "",
        LimitBy.ADDRESS: _door(address),
    }


def required_identities(
    limit_by: Collection[str], email: str | None, address: Address | None
) -> dict[str, str]:
    """The keys that a product counts people by. Leaving one out would be a way round it."""
    keys = identities_of(email, address) if limit_by else {}
    missing = {
        LimitBy.EMAIL: ("email", _("This product needs your email address.")),
        LimitBy.ADDRESS: ("address", _("This product needs your address.")),
        LimitBy.PHONE: (
            "address.phone",
            _("This product needs a working phone number."),
        ),
    }
    wanted = [kind for kind in missing if kind in limit_by]
    if errors := {missing[kind][0]: [missing[kind][1]] for kind in wanted if not keys[kind]}:
        raise Invalid.fields(errors)
    return {kind: keys[kind] for kind in wanted}


def _mailbox(email: str) -> str:
    name, _at, domain = email.lower().rpartition("@")
    name = name.partition("+")[0] or name
    if domain in _GMAIL:
        name, domain = name.replace(".", ""), "gmail.com"
    return f"{name}@{domain}" if name else ""


def _door(address: Address) -> str:
    country = address.get("country") or ""
    street = _letters(f"{address.get('line1') or ''} {address.get('line2') or ''}")
    code = short_postal_code(country, address.get("postal_code") or "")
    return f"{country} {_letters(code or address.get('city') or '')} {street}" if street else ""


def _letters(text: str) -> str:
    """Without spaces and punctuation, but for a mark between numbers: 1/23 is not 12/3."""
    parts = re.split(r"(?<=\d)[\W_]+(?=\d)", unicodedata.normalize("NFKC", text).casefold())
    return "/".join(re.sub(r"[\W_]", "", part) for part in parts)

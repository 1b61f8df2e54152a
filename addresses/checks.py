"""What would keep a country's post from delivering to an address."""

import re

from django.conf import settings
from django.utils.translation import gettext as _

from addresses.countries import is_country
from addresses.formats import FIELDS, MAX_LENGTHS, Address, label_of
from addresses.library import rules_for
from addresses.places import (
    compact_postal_code,
    is_code_outside_region,
    region_key,
    tidy_postal_code,
)
from core.errors import Invalid
from core.idempotency import fingerprint
from core.validation import is_text


def address_problems(address: Address) -> dict[str, str]:
    """A sentence for each field that is missing or wrong. Empty for a usable address."""
    country = address.get("country") or ""
    if not is_country(country):
        return {"country": _("Choose a country.")}
    required = rules_for(country).required
    missing = {name: _("This field is required.") for name in required if not _text(address, name)}
    problems = missing | address_doubts(address)
    return {name: problems[name] for name in FIELDS if name in problems}


def address_doubts(address: Address) -> dict[str, str]:
    """What is given, but does not fit the library's lists. It is the lists that may be wrong."""
    country, doubts = address["country"], {}
    rules, region = rules_for(country), _text(address, "region")
    if rules.regions and region and not rules.find_region(region):
        doubts["region"] = _("This country has no such region.")
    code = tidy_postal_code(country, _text(address, "postal_code"))
    if code and rules.uses("postal_code"):
        if not (
            re.fullmatch(rules.postal_pattern, code, re.ASCII)
            or re.fullmatch(rules.compact_pattern, code.replace(" ", ""), re.ASCII)
        ):
            example = {"example": rules.postal_example}
            doubts["postal_code"] = _("Enter a code like %(example)s.") % example
        elif is_code_outside_region(address):
            doubts["postal_code"] = _("This code is not in %(region)s.") % {"region": region}
    return doubts


def unusable_parts(address: Address) -> dict[str, str]:
    """Why its region or postal code could not be matched with a tax rate or a surcharge."""
    country, unusable = address["country"], {}
    rules, region = rules_for(country), _text(address, "region")
    if rules.uses("region") and not (rules.find_region(region) if rules.regions else region):
        unusable["region"] = _("Tax depends on the state or region. Give one of this country's.")
    code = compact_postal_code(country, _text(address, "postal_code"))
    if rules.uses("postal_code") and not re.fullmatch(rules.compact_pattern, code, re.ASCII):
        message = _("Shipping or tax depends on the postal code. Enter one like %(example)s.")
        unusable["postal_code"] = message % {"example": rules.postal_example}
    return unusable


def confirmation_of(address: Address) -> str:
    """What `confirmed` holds once someone vouches for this place. It fits no other."""
    country = address["country"]
    region = region_key(country, _text(address, "region"))
    return fingerprint(country, region, tidy_postal_code(country, _text(address, "postal_code")))


def unconfirmed_problems(address: Address) -> dict[str, str]:
    """A doubt can be confirmed away, but a missing field cannot."""
    problems = address_problems(address)
    if "country" in problems or address.get("confirmed") != confirmation_of(address):
        return problems
    doubts = address_doubts(address)
    return {name: why for name, why in problems.items() if name not in doubts}


def problems_in_words(address: Address) -> list[str]:
    """For staff, such as "ZIP code: This field is required."."""
    country = address.get("country") or ""
    words = [f"{label_of(country, name)}: {why}" for name, why in address_problems(address).items()]
    if words and not unconfirmed_problems(address):
        words.append(_("Whoever typed the address confirmed it."))
    return words


def require_storable_address(address: Address, *, prefix: str = "address.") -> None:
    for name, text in address.items():
        if name not in MAX_LENGTHS or not is_text(text) or len(text) > MAX_LENGTHS[name]:
            raise Invalid.field(f"{prefix}{name}", _("This is not a usable value."))


def require_usable_address(address: Address, *, prefix: str = "address.") -> None:
    """Refuses only with `SHOP_STRICT_ADDRESSES`. Otherwise staff see the problems on the order."""
    if settings.SHOP_STRICT_ADDRESSES and (problems := unconfirmed_problems(address)):
        raise Invalid.fields({f"{prefix}{name}": [why] for name, why in problems.items()})


def _text(address: Address, name: str) -> str:
    return str(address.get(name) or "").strip()

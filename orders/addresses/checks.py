"""What would keep a country's post from delivering to an address."""

import re

from django.conf import settings
from django.utils.translation import gettext as _

from core.errors import Invalid
from core.validation import is_text
from orders.addresses.formats import FIELDS, MAX_LENGTHS, Address, label_of
from orders.addresses.library import fields_in, rules_for
from orders.addresses.places import tidy_postal_code
from orders.countries import is_country


def address_problems(address: Address) -> dict[str, str]:
    """A sentence for each field that is missing or wrong. Empty for a usable address."""
    country = address.get("country") or ""
    if not is_country(country):
        return {"country": _("Choose a country.")}
    rules = rules_for(country)
    given = {name: text for name in FIELDS if (text := str(address.get(name) or "").strip())}
    problems = {name: _("This field is required.") for name in rules.required - given.keys()}
    region = rules.find_region(given.get("region", ""))
    if rules.regions and "region" in given and not region:
        problems["region"] = _("This country has no such region.")
    if rules.postal_pattern and "postal_code" in given and "postal_code" in fields_in(rules.layout):
        code = tidy_postal_code(country, given["postal_code"])
        spellings = [code, code.replace(" ", "")]
        if not any(re.fullmatch(rules.postal_pattern, each, re.ASCII) for each in spellings):
            problems["postal_code"] = _("Enter a code like %(example)s.") % {
                "example": rules.postal_example
            }
        elif region and not re.match(region.postal_start, code):
            problems["postal_code"] = _("This code is not in %(region)s.") % {
                "region": given["region"]
            }
    return {name: problems[name] for name in FIELDS if name in problems}


def problems_in_words(address: Address) -> list[str]:
    """For staff, such as "ZIP code: This field is required."."""
    country = address.get("country") or ""
    return [f"{label_of(country, name)}: {why}" for name, why in address_problems(address).items()]


def require_storable_address(address: Address, *, prefix: str = "address.") -> None:
    for name, text in address.items():
        if name not in MAX_LENGTHS or not is_text(text) or len(text) > MAX_LENGTHS[name]:
            raise Invalid.field(f"{prefix}{name}", _("This is not a usable value."))


def require_usable_address(address: Address, *, prefix: str = "address.") -> None:
    """Refuses only with `SHOP_STRICT_ADDRESSES`. Otherwise staff see the problems on the order."""
    if settings.SHOP_STRICT_ADDRESSES and (problems := address_problems(address)):
        raise Invalid.fields({f"{prefix}{name}": [why] for name, why in problems.items()})

"""The areas that staff name in tax rates and surcharges. One that holds no address is refused."""

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from addresses.library import can_begin, rules_for
from addresses.places import compact_postal_code, in_postal_range, is_postal_start


def clean_region(country: str, text: str) -> str:
    """Its code, or the text where the country has regions that nobody has listed."""
    rules = rules_for(country)
    if not rules.uses("region"):
        message = _("Addresses in this country name no region. Use postal codes instead.")
        raise ValidationError({"region": message})
    if not rules.regions:
        return text
    if not (region := rules.find_region(text)):
        message = _("This country has no such region. Use one like %(example)s.")
        raise ValidationError({"region": message % {"example": rules.regions[0].name}})
    return region.code


def clean_postal_prefix(country: str, text: str, *, region: str) -> str:
    prefix = _clean_start(country, text, "postal_prefix")
    _require_some_code(country, prefix, prefix, "postal_prefix")
    known = rules_for(country).find_region(region)
    if known and not can_begin(known.postal_start, prefix):
        message = _("This code is not in %(region)s.") % {"region": region}
        raise ValidationError({"postal_prefix": message})
    return prefix


def clean_postal_range(country: str, first: str, last: str) -> tuple[str, str]:
    first = _clean_start(country, first, "postal_from")
    last = _clean_start(country, last, "postal_to")
    if not in_postal_range(country, first, first, last):
        raise ValidationError({"postal_to": _("The last code comes before the first.")})
    _require_some_code(country, first, last, "postal_from")
    return first, last


def _clean_start(country: str, text: str, field: str) -> str:
    rules = rules_for(country)
    if not rules.uses("postal_code"):
        raise ValidationError({field: _("Addresses in this country have no postal code.")})
    if not is_postal_start(country, text):
        message = _("Enter one code like %(example)s or its beginning, with no wildcard or list.")
        raise ValidationError({field: message % {"example": rules.postal_example}})
    return compact_postal_code(country, text)


def _require_some_code(country: str, first: str, last: str, field: str) -> None:
    """Only two digits are judged, because new codes are given out faster than they are listed."""
    starts = [region.postal_start for region in rules_for(country).regions]
    if starts and (first + last).isdecimal():
        leads = range(int(first[:2].ljust(2, "0")), int(last[:2].ljust(2, "9")) + 1)
        if not any(can_begin(start, f"{lead:02}") for lead in leads for start in starts):
            raise ValidationError({field: _("No postal code of this country begins like this.")})

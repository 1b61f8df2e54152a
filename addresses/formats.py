"""Which fields a country's addresses have, in which order, and what it calls them."""

from collections.abc import Mapping
from typing import NamedTuple

from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from addresses.library import CountryRules, fields_in, fold, rules_for

Address = Mapping[str, str]

MAX_LENGTHS = {
    "name": 200,
    "line1": 200,
    "line2": 200,
    "city": 100,
    "region": 100,
    "postal_code": 20,
    "country": 2,
    "phone": 40,
    "confirmed": 32,  # See `checks.confirmation_of`.
}
FIELDS = list(MAX_LENGTHS)

_AUTOCOMPLETE = {
    "name": "name",
    "line1": "address-line1",
    "line2": "address-line2",
    "city": "address-level2",
    "region": "address-level1",
    "postal_code": "postal-code",
    "country": "country",
    "phone": "tel",
}
_LABELS = {
    "name": _("Full name"),
    "line1": _("Address"),
    "line2": _("Flat or building"),
    "city": _("City"),
    "region": _("State or region"),
    "postal_code": _("Postal code"),
    "country": _("Country"),
    "phone": _("Phone"),
}
_LABELS_BY_KIND = {
    "area": _("Area"),
    "county": _("County"),
    "department": _("Department"),
    "district": _("District"),
    "do_si": _("Province or city"),
    "eircode": _("Eircode"),
    "emirate": _("Emirate"),
    "island": _("Island"),
    "oblast": _("Oblast"),
    "parish": _("Parish"),
    "pin": _("PIN code"),
    "post_town": _("Town or city"),
    "prefecture": _("Prefecture"),
    "province": _("Province"),
    "state": _("State"),
    "suburb": _("Suburb"),
    "zip": _("ZIP code"),
}
# Until a country is chosen.
_ANY_LAYOUT = "%N%n%A%n%C%n%S%n%Z"


class AddressField(NamedTuple):
    name: str
    label: str
    required: bool
    autocomplete: str
    max_length: int
    choices: list[tuple[str, str]]  # Empty for free text.


def address_fields(country: str) -> list[AddressField]:
    """The fields between the country and the phone, in the order that the reader expects."""
    rules = rules_for(country)
    layout = rules.layout if _reader_is_local(rules) else rules.latin_layout
    names = list(dict.fromkeys(fields_in(layout if country else _ANY_LAYOUT)))
    names.insert(names.index("line1") + 1, "line2")
    return [address_field(country, name) for name in names]


def address_field(country: str, name: str) -> AddressField:
    rules = rules_for(country)
    return AddressField(
        name=name,
        label=label_of(country, name),
        required=name in rules.required,
        autocomplete=_AUTOCOMPLETE[name],
        max_length=MAX_LENGTHS[name],
        choices=_region_choices(rules) if name == "region" else [],
    )


def label_of(country: str, name: str) -> str:
    rules = rules_for(country)
    kind = rules.kinds.get(name, "") if name in fields_in(rules.layout) else ""
    return str(_LABELS_BY_KIND.get(kind, _LABELS[name]))


def _region_choices(rules: CountryRules) -> list[tuple[str, str]]:
    if _reader_is_local(rules):
        return [(region.code, region.name) for region in rules.regions]
    choices = [(region.code, region.latin_name) for region in rules.regions]
    return sorted(choices, key=lambda choice: fold(choice[1]))


def _reader_is_local(rules: CountryRules) -> bool:
    return (get_language() or "").partition("-")[0] == rules.language


def international_phone(number: str, country: str) -> str | None:
    """Such as "+821012345678", or None if it cannot be dialled.

    A number with no calling code is read as one of `country`. Only its length is judged, because
    new ranges are given out faster than a shop is upgraded.
    """
    import phonenumbers  # Most processes never read a number, and are spared its memory.

    try:
        parsed = phonenumbers.parse(number, country or None)
    except phonenumbers.NumberParseException:
        return None
    verdict = phonenumbers.is_possible_number_with_reason(parsed)
    if verdict != phonenumbers.ValidationResult.IS_POSSIBLE:
        return None
    return phonenumbers.format_number(parsed, phonenumbers.PhoneNumberFormat.E164)

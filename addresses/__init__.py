"""Addresses as each country writes them.

An address is a mapping with some of the keys in `FIELDS`. The facts about countries come from
google-i18n-address and phonenumbers, and are loaded when a country is first asked about.
"""

from addresses.checks import address_problems, problems_in_words, require_usable_address
from addresses.formats import FIELDS, Address, AddressField, address_fields, international_phone
from addresses.printing import address_lines

__all__ = [
    "FIELDS",
    "Address",
    "AddressField",
    "address_fields",
    "address_lines",
    "address_problems",
    "international_phone",
    "problems_in_words",
    "require_usable_address",
]

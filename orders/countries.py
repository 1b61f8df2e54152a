from functools import cache

from babel import Locale
from django.core.exceptions import ValidationError

# Regions that Babel names but ISO 3166-1 does not assign to a country.
_NOT_COUNTRIES = {
    *("AC", "CP", "CQ", "DG", "EA", "EU", "EZ", "IC", "QO", "TA", "UN", "XA", "XB", "ZZ")
}


@cache
def country_names() -> dict[str, str]:
    """English names by ISO 3166-1 alpha-2 code, in order of name."""
    territories = sorted(Locale("en").territories.items(), key=lambda item: item[1])
    return {
        code: name for code, name in territories if code.isalpha() and code not in _NOT_COUNTRIES
    }


def validate_country(code: str) -> None:
    if code not in country_names():
        raise ValidationError("Use a two-letter ISO 3166-1 country code, such as DE.")

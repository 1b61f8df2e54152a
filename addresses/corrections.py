"""Facts about addresses that google-i18n-address lacks."""

from typing import NamedTuple


class Merger(NamedTuple):
    code: str
    name: str
    latin_name: str
    parts: tuple[str, ...]  # Their codes, which people go on using.


# Provinces that were renamed or joined after the library's data was made.
NEWER_NAMES = {"강원도": "강원특별자치도", "전라북도": "전북특별자치도"}
MERGERS = {
    "KR": [Merger("전남광주통합특별시", "전남광주", "Jeonnam-Gwangju", ("광주광역시", "전라남도"))]
}

# Postal codes that reach over a border, under the region that the library does not give them.
BORDER_CODES = {
    "US": {
        "AZ": ["84536"],
        "CA": ["89439", "97635"],
        "IL": ["63673"],
        "LA": ["71749"],
        "MA": ["02861"],
        "ND": ["59221"],
        "NM": ["81137", "86515"],
        "TN": ["42223"],
        "TX": ["73949", "88063"],
        "UT": ["86044"],
    }
}

# Letters that belong to every code of a country, and that people leave out at home.
OWN_PREFIXES = {
    "AD": "AD", "BB": "BB", "KY": "KY", "LV": "LV-", "SV": "CP ", "VC": "VC", "VG": "VG",
}  # fmt: skip

# The letters on a country's cars, which people put before its codes as they do its ISO code.
VEHICLE_CODES = {
    "AT": "A", "BE": "B", "DE": "D", "EE": "EST", "ES": "E", "FI": "FIN", "FR": "F", "HU": "H",
    "IT": "I", "NO": "N", "PT": "P", "SE": "S", "SI": "SLO",
}  # fmt: skip

# Where a code has a longer form that may be left off, the part that every form has.
SHORT_CODES = {
    **dict.fromkeys(["AS", "FM", "GU", "MH", "MP", "PR", "PW", "US", "VI"], r"\d{5}"),
    **dict.fromkeys(["AR", "LB"], r"\d{4}"),
    "TW": r"\d{3}",
}

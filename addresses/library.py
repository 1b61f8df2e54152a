"""What google-i18n-address knows of a country, without its lists of towns.

The library's own checks read a country's whole file for each address, and refuse any town that its
lists lack. So its data is read once here, and only down to the regions.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import regex
from i18naddress import load_validation_data

from addresses.corrections import BORDER_CODES, MERGERS, NEWER_NAMES
from addresses.countries import is_country

# The letters of the library's formats. Company, district and sorting code go on the street lines.
PARTS = {"N": "name", "A": "line1", "C": "city", "S": "region", "Z": "postal_code"}

# Words for the kind of region, which people write or leave out as they please.
_KIND = re.compile(r"^(co\.?|county) |(-do| shi| sheng| city| county| prefecture)$", re.IGNORECASE)
# A space or hyphen in a pattern, but not the hyphen of a range such as [A-Z].
_SEPARATOR = re.compile(r"\[ \\-\]|(\[.*?\])|[ -]\??")


class Region(NamedTuple):
    code: str  # As an envelope has it, such as "NY" or "서울특별시".
    name: str
    latin_name: str
    postal_start: str  # A pattern for how its postal codes begin, without spaces or hyphens.
    merged_into: str = ""  # The code of the newer region that it is part of.


@dataclass(frozen=True)
class CountryRules:
    language: str
    layout: str
    latin_layout: str
    required: frozenset[str]
    kinds: Mapping[str, str]  # What the country calls a field, such as "state" for the region.
    postal_pattern: str
    compact_pattern: str  # The same, without spaces or hyphens.
    postal_prefix: str  # Such as "CH-", which the layout prints by itself.
    postal_example: str
    regions: tuple[Region, ...]
    regions_by_spelling: Mapping[str, Region]

    def uses(self, field: str) -> bool:
        return field in fields_in(self.layout)

    def find_region(self, text: str) -> Region | None:
        spellings = self.regions_by_spelling
        return spellings.get(fold(text)) or spellings.get(fold(_KIND.sub("", text.strip())))


def fold(text: str) -> str:
    """Without case, accents, spaces or punctuation, so that "N.Y." and "ny" are the same."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


@cache
def fields_in(layout: str) -> tuple[str, ...]:
    return tuple(PARTS[letter] for letter in re.findall("%(.)", layout) if letter in PARTS)


def can_begin(pattern: str, text: str) -> bool:
    """Whether `text` is or can grow into something that begins with a match of `pattern`."""
    return bool(regex.match(pattern, text, regex.ASCII, partial=True))


def rules_for(country: str) -> CountryRules:
    """A code that is no country gets the library's defaults."""
    return _read_rules(country if is_country(country) else "ZZ")


@cache
def _read_rules(country: str) -> CountryRules:
    records = load_validation_data(country)
    facts = load_validation_data("ZZ")["ZZ"] | records[country]
    regions = dict(_regions(facts)) if "%S" in facts["fmt"] else {}
    translations = [record for key, record in records.items() if key.startswith(f"{country}--")]
    spellings: dict[str, Region] = {}
    for code, name, latin_name, parts in MERGERS.get(country, []):
        if code not in regions:  # The library may have caught up.
            start = "|".join(regions[part].postal_start for part in parts)
            regions |= {part: regions[part]._replace(merged_into=code) for part in parts}
            regions[code] = Region(code, name, latin_name, start)
            spellings |= dict.fromkeys(map(fold, [code, name, latin_name]), regions[code])
    for record in [facts, *translations]:
        for key, spelling in _spellings(country, record):
            if spelling and key in regions:
                spellings.setdefault(fold(spelling), regions[key])
    return CountryRules(
        language=facts.get("lang", "").partition("-")[0],
        layout=facts["fmt"],
        latin_layout=facts.get("lfmt", facts["fmt"]),
        required=frozenset({"name", *(PARTS[letter] for letter in facts["require"])}),
        kinds={
            "city": facts["locality_name_type"],
            "region": facts["state_name_type"],
            "postal_code": facts["zip_name_type"],
        },
        postal_pattern=facts.get("zip", ""),
        compact_pattern=_SEPARATOR.sub(r"\1", facts.get("zip", "")),
        postal_prefix=facts.get("postprefix", "").strip(" -"),
        postal_example=facts.get("zipex", "").partition(",")[0],
        regions=tuple(regions.values()),
        regions_by_spelling=spellings,
    )


def _column(record: Mapping[str, str], name: str) -> dict[str, str]:
    """One fact about each region, by the region's key."""
    if name not in record:
        return {}
    return dict(zip(record["sub_keys"].split("~"), record[name].split("~"), strict=False))


def _regions(facts: Mapping[str, str]) -> Iterator[tuple[str, Region]]:
    names, latin, starts = (_column(facts, f"sub_{each}") for each in ["names", "lnames", "zips"])
    for key in _column(facts, "sub_keys"):
        name = names.get(key) or key
        # Spain's keys are the letters of old number plates, which no envelope carries.
        code = name if facts["key"] == "ES" else key
        latin_name = latin.get(key) or (name if is_latin(name) else key)
        shared = BORDER_CODES.get(facts["key"], {}).get(key, [])
        start = "|".join([_SEPARATOR.sub(r"\1", starts.get(key, "")), *shared])
        yield key, Region(code, name, latin_name, start)


def _spellings(country: str, record: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Each region's key with a way to write it. Where two regions share one, the first counts."""
    names = [
        pair
        for each in ["keys", "names", "lnames"]
        for pair in _column(record, f"sub_{each}").items()
    ]
    yield from names
    for key, iso_code in _column(record, "sub_isoids").items():
        if iso_code:
            yield from [(key, iso_code), (key, f"{country}-{iso_code}")]
    yield from ((key, _KIND.sub("", name)) for key, name in names)
    yield from NEWER_NAMES.items()


def is_latin(text: str) -> bool:
    return all("LATIN" in unicodedata.name(each, "") for each in text if each.isalpha())

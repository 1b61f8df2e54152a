"""Comparing regions and postal codes, however they were typed."""

import re
import unicodedata

from addresses.corrections import OWN_PREFIXES, SHORT_CODES, VEHICLE_CODES
from addresses.formats import Address
from addresses.library import Region, can_begin, fold, rules_for

_BRITISH_COUNTRIES = {"GB", "GG", "IM", "JE"}
# An area, and then perhaps a district and the rest: "IV", "IV1" or "IV1 1AA".
_BRITISH = re.compile(r"([A-Z]{1,2})(?:(\d{1,2})([A-Z]?) ?(\d[A-Z]{2})?)?")


def tidy_postal_code(country: str, text: str) -> str:
    """In capitals and plain digits, with a prefix only where it is part of the code."""
    code = " ".join(unicodedata.normalize("NFKC", text).upper().split())
    code = re.sub("[\u2010-\u2015\u2212\u30fc]", "-", code).lstrip("〒 ")
    rules = rules_for(country)
    if own := OWN_PREFIXES.get(country):
        return re.sub(rf"^({country}|{own.strip(' -')})?[ -]*(?=\d)", own, code)
    # Jersey's codes, for one, do begin with the country's letters.
    if code[:1].isalpha() and not can_begin(rules.compact_pattern, _compact(code)):
        prefixes = filter(None, [country, rules.postal_prefix, VEHICLE_CODES.get(country)])
        return re.sub(rf"^({'|'.join(map(re.escape, prefixes))})([ -]+|(?=\d))", "", code)
    return code


def compact_postal_code(country: str, text: str) -> str:
    return _compact(tidy_postal_code(country, text))


def short_postal_code(country: str, text: str) -> str:
    """Without what may be left off or does not belong, so that 10001-2062 is 10001."""
    rules, code = rules_for(country), compact_postal_code(country, text)
    match = re.search(SHORT_CODES.get(country, rules.compact_pattern), code, re.ASCII)
    return (match[0] if match else code) if rules.uses("postal_code") else ""


def _compact(code: str) -> str:
    return "".join(filter(str.isalnum, code))


def postal_key(country: str, compact: str) -> str:
    """Sorts as the post does, and starts with the key of each area that the code lies in.

    British codes are padded for that: IV2 comes before IV10, and E14 is not in E1.
    """
    if country in _BRITISH_COUNTRIES and (match := _BRITISH.fullmatch(compact)):
        area, district, letter, rest = match.groups("")
        outward = area.ljust(2) + (district and district.zfill(2)) + letter
        return outward.ljust(5) + rest if rest else outward
    return compact


def in_postal_range(country: str, compact: str, first: str, last: str) -> bool:
    """Each end includes the longer codes that begin with it, so 10001 has 10001-1234."""
    key, low, high = (postal_key(country, each) for each in (compact, first, last))
    return low <= key and key[: len(high)] <= high


def is_postal_start(country: str, text: str) -> bool:
    """Whether this can stand for all the postal codes that begin with it."""
    code = tidy_postal_code(country, text)
    compact, whole = _compact(code), rf"(?:{rules_for(country).compact_pattern})\Z"
    if country in _BRITISH_COUNTRIES:
        # Letters alone name a whole area: B is Birmingham, and A is nowhere.
        district = f"{compact}1" if compact.isalpha() else compact
        return bool(_BRITISH.fullmatch(code)) and can_begin(whole, district)
    return bool(re.fullmatch("[A-Z0-9][A-Z0-9 -]*", code)) and can_begin(whole, compact)


def region_key(country: str, text: str) -> str:
    """The same for "NY", "ny", "US-NY" and "New York"."""
    region = rules_for(country).find_region(text)
    return fold(region.code if region else text)


def region_keys_of(address: Address) -> list[str]:
    """That of its region, and then that of the newer one which the region is part of."""
    country, text = address["country"], address.get("region") or ""
    region, by_code = rules_for(country).find_region(text), region_by_code(address)
    if by_code and (not region or by_code.merged_into == region.code):
        region = by_code
    names = [region.code, region.merged_into] if region else [text]
    return [fold(name) for name in names if name]


def region_by_code(address: Address) -> Region | None:
    """The one region that its postal code lies in. Of two that were merged, the former one."""
    country = address["country"]
    code = compact_postal_code(country, address.get("postal_code") or "")
    regions = rules_for(country).regions
    fitting = [each for each in regions if each.postal_start and re.match(each.postal_start, code)]
    fitting = [each for each in fitting if each.merged_into] or fitting
    return fitting[0] if len(fitting) == 1 else None


def is_code_outside_region(address: Address) -> bool:
    country = address["country"]
    region = rules_for(country).find_region(address.get("region") or "")
    code = compact_postal_code(country, address.get("postal_code") or "")
    return bool(region and code and not re.match(region.postal_start, code))

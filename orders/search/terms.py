"""What staff typed, as fragments to look up and a pattern that a match must fit."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from django.db import connection

from core.validation import searchable

MAX_LENGTH = 254
_MOST_WORDS = 10
_SHORTEST = 3
# So many digits name one phone, whatever stands before them.
_WHOLE_NUMBER = 7

_ORDER_NUMBER = re.compile(r"(?:order)?#?([0-9]{1,18})")
_DIGITS_AND_PUNCTUATION = re.compile(r"[-+()./0-9\u2010-\u2015\u2212]+")
# Its fragments are in most orders, so looking them up costs much and rules out little.
_REST_OF_DOMAIN = re.compile(r"(?<=...@..).+")
# Two letters of three bytes each, as Korean, Chinese and Japanese have.
_TWO_WIDE_LETTERS = re.compile(r"[^\x00-\u07ff]{2}")


class Term(NamedTuple):
    number: int | None  # The order that it may name exactly.
    # A match has all the fragments of one of these. There are none if the term is too short.
    texts: list[str]
    pattern: str  # A regular expression, for PostgreSQL.


def read_term(typed: str) -> Term:
    words = _folded(searchable(typed[:MAX_LENGTH]).split()[:_MOST_WORDS])
    joined = "".join(words)
    number = int(named[1]) if (named := _ORDER_NUMBER.fullmatch(joined)) else None
    is_numeric = _DIGITS_AND_PUNCTUATION.fullmatch(joined)
    if is_numeric or not any(map(_is_long_enough, words)):
        words = [joined]
    if not any(map(_is_long_enough, words)):
        return Term(number, [], "")
    texts = [" ".join(_REST_OF_DOMAIN.sub("", word) for word in words)]
    *others, last = map(re.escape, words)
    patterns = ["^" + "".join(f"(?=.*{word})" for word in others) + f".*{last}"]
    if is_numeric and len(digits := re.sub("[^0-9]", "", joined)) >= _SHORTEST:
        shared, as_phone = _other_spellings(digits, has_plus=joined.lstrip("(").startswith("+"))
        texts = [shared] if joined == digits else [joined, shared]
        patterns += [digits, *as_phone]
    return Term(number, texts, "|".join(patterns))


def _folded(words: Iterable[str]) -> list[str]:
    """By the function that folds the stored text, so that the two cannot disagree."""
    # A phone ends a word with a full stop when the space bar is tapped twice.
    trimmed = [word.rstrip(".,;") if len(word) > _SHORTEST else word for word in words]
    with connection.cursor() as cursor:
        cursor.execute("SELECT orders_search_fold(unnest(%s::text[]))", [trimmed])
        return [word for (word,) in cursor.fetchall() if word]


def _is_long_enough(word: str) -> bool:
    return len(word) >= _SHORTEST or bool(_TWO_WIDE_LETTERS.search(word))


def _other_spellings(digits: str, *, has_plus: bool) -> tuple[str, list[str]]:
    """The digits that a phone's national and international spellings share, and their patterns."""
    if has_plus or digits.startswith("00") or (len(digits) >= 10 and digits[0] != "0"):
        code, countries = _calling_code(digits.removeprefix("00"))
        rest = digits.removeprefix("00").removeprefix(code)
        if len(rest) > _SHORTEST:
            rest = rest.removeprefix("0")  # As in +44 (0)20.
        if code and len(rest) >= _SHORTEST:
            # A number with no calling code is one of the address's country.
            national = rf"\t[018]?{rest}[0-9]* ({'|'.join(countries)})$"
            return rest, [rf"\t(\+|00)?{code}0?{rest}", national]
    rest = digits.lstrip("0")
    if rest == digits or len(rest) < _SHORTEST:
        return digits, []
    before = r"\S*" if len(rest) >= _WHOLE_NUMBER else r"(\+|00)[0-9]{1,3}"
    return rest, [rf"\t{before}{rest}"]


def _calling_code(digits: str) -> tuple[str, tuple[str, ...]]:
    import phonenumbers  # Most processes never read a number, and are spared its memory.

    for code in (digits[:1], digits[:2], digits[:3]):
        if code and (countries := phonenumbers.COUNTRY_CODE_TO_REGION_CODE.get(int(code))):
            return code, countries
    return "", ()

"""Finds what would leave English on a page, or break it."""

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog, Message
from babel.messages.mofile import read_mo

from translations.catalogues import compiled, forms, key_of, read

_PERCENT = re.compile(r"%%|%(?:\(\w+\))?[\d.]*[sdfr]")
_BRACES = re.compile(r"\{[\w.!:]*\}")
_TAG = re.compile(r"</?[a-z][^<>]*>")


def problems_of(path: Path, marked: Catalog) -> Iterator[str]:
    catalogue = read(path)
    translations = {key_of(message): message for message in catalogue}
    for message in marked:
        if message.id and (problem := _problem(message, translations.get(key_of(message)))):
            yield f"{problem}: {forms(message.id)[0]!r} in {message.locations[0][0]}"
    binary = path.with_suffix(".mo")
    if not binary.exists() or _contents(binary.read_bytes()) != _contents(compiled(catalogue)):
        yield f"{binary.name} is out of date"


def _problem(message: Message, translation: Message | None) -> str | None:
    sources = forms(message.id)
    if not translation or forms(translation.id) != sources or not all(forms(translation.string)):
        return "Not translated"
    if translation.fuzzy:
        return "Marked as fuzzy"
    texts = forms(translation.string)
    if len(texts) == 1:
        # One form stands for every number, so it needs all that the plural has.
        sources = sources[-1:]
    if not all(_fits(text, sources) for text in texts):
        return "Broken placeholder"
    return None


def _fits(text: str, sources: list[str]) -> bool:
    wanted = [_placeholders(source) for source in sources]
    return set.intersection(*wanted) <= _placeholders(text) <= set.union(*wanted)


def _placeholders(text: str) -> set[str]:
    """Named ones and HTML tags may move. Those without a name are told apart by their order."""
    found = [each for each in _PERCENT.findall(text) + _BRACES.findall(text) if each != "%%"]
    named = {each for each in found if re.match(r"%\(|\{\w", each)}
    unnamed = [each for each in found if each not in named]
    # Where the text is formatted, a sign that belongs to no placeholder raises an error.
    rest = _BRACES.sub("", _PERCENT.sub("", text))
    strays = set(rest) & set("%{}") if found else set()
    numbered = {f"{index}{each}" for index, each in enumerate(unnamed)}
    return named | numbered | strays | set(_TAG.findall(text))


def _contents(binary: bytes) -> dict[object, list[str]]:
    """Without the header, which names the version of Babel."""
    return {key_of(each): forms(each.string) for each in read_mo(BytesIO(binary)) if each.id}

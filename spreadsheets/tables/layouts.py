"""Which columns a kind of file has, and finding them in a header row."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from spreadsheets.tables.reports import BadFile, quoted

_NOT_A_LETTER = re.compile(r"[\W_]+")


def simplified(header: str) -> str:
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", header[:200]).casefold())


@dataclass(frozen=True, kw_only=True)
class Layout:
    name: str
    # Each column's usual name, with the other names that it goes by.
    columns: Mapping[str, Sequence[str]]
    # A file needs every column of one of these sets.
    needs: Sequence[Sequence[str]]
    # Worth naming when the header is not recognised, so that they are mapped too.
    usual: Sequence[str] = ()
    # The columns whose cells show which decimal mark the file uses.
    numeric: Collection[str] = field(default_factory=tuple)
    # Those among them that hold money.
    amounts: Collection[str] = field(default_factory=tuple)
    # Columns that the shop's own export has for people to read, and that no import needs.
    for_people: Collection[str] = field(default_factory=tuple)

    def names_of(self, column: str) -> list[str]:
        return [simplified(name) for name in (column, *self.columns[column])]

    def locate(self, header: Sequence[str], mapping: Mapping[str, str]) -> dict[str, int]:
        """Where each column is. A mapped header serves only the column that it is mapped to."""
        places = {simplified(cell): i for i, cell in reversed(list(enumerate(header)))}
        wanted = {simplified(name): simplified(own) for name, own in mapping.items()}
        mapped = {name: places[own] for name, own in wanted.items() if own in places}
        places = {name: i for name, i in places.items() if i not in mapped.values()}
        found = {}
        for column in self.columns:
            names = self.names_of(column)
            if hits := [among[n] for among in (mapped, places) for n in names if n in among]:
                found[column] = hits[0]
        return found

    def accepts(self, found: Collection[str]) -> bool:
        return any(all(column in found for column in needed) for needed in self.needs)

    def missing(self, found: Collection[str]) -> list[str]:
        return [c for c in dict.fromkeys([*self.needs[0], *self.usual]) if c not in found]


def check_header(
    layout: Layout, header: Sequence[str], found: Mapping[str, int], mapping: Mapping[str, str]
) -> None:
    names = [simplified(cell) for cell in header]
    known = {name for column in layout.columns for name in layout.names_of(column)}
    problems = [
        _("The header has two columns named %(header)s. Remove or rename one.")
        % {"header": quoted(header[index])}
        for index in found.values()
        if names.count(names[index]) > 1
    ]
    for expected, own in mapping.items():
        if simplified(expected) not in known:
            problems.append(
                _("A %(name)s has no column %(expected)s to map to.")
                % {"name": _(layout.name), "expected": quoted(expected)}
            )
        if simplified(own) not in names:
            problems.append(
                _("The header has no column %(own)s to map from.") % {"own": quoted(own)}
            )
    if problems:
        raise BadFile(*problems)

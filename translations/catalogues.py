"""Reads, merges and compiles one language's catalogue."""

from io import BytesIO
from pathlib import Path

from babel import Locale
from babel.messages import Catalog, Message
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation import to_locale

LOCALE_FOLDER = Path("shop", "locale")


def catalogue_paths(root: Path) -> list[Path]:
    return sorted((root / LOCALE_FOLDER).glob("*/LC_MESSAGES/django.po"))


def start(root: Path, language: str) -> None:
    """Make an empty catalogue for the language, unless it has one."""
    locale = to_locale(language)
    path = root / LOCALE_FOLDER / locale / "LC_MESSAGES" / "django.po"
    if not path.exists():
        catalogue = Catalog(
            Locale.parse(locale),
            project="Rushcart",
            version="1",
            header_comment="# Rushcart's text. docs/contributing.md says how to work on it.",
            msgid_bugs_address=" ",
            last_translator=" ",
            language_team=" ",
            fuzzy=False,
        )
        catalogue.revision_date = catalogue.creation_date
        path.parent.mkdir(parents=True)
        _write(catalogue, path)


def read(path: Path) -> Catalog:
    with path.open("rb") as file:
        return read_po(file, abort_invalid=True)


def update(path: Path, marked: Catalog) -> None:
    """Add the new text, drop what is no longer used, and compile."""
    catalogue = read(path)
    catalogue.update(marked, no_fuzzy_matching=True, update_creation_date=False)
    _write(catalogue, path)
    path.with_suffix(".mo").write_bytes(compiled(catalogue))


def compiled(catalogue: Catalog) -> bytes:
    ready = Catalog()
    ready.mime_headers = catalogue.mime_headers
    for message in catalogue:
        if message.id and all(forms(message.string)) and not message.fuzzy:
            ready[message.id] = message
    output = BytesIO()
    write_mo(output, ready)
    return output.getvalue()


def forms(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    """A message's one form, or its singular and plurals."""
    return list(text) if isinstance(text, tuple | list) else [text or ""]


def key_of(message: Message) -> tuple[str | None, str]:
    return message.context, forms(message.id)[0]


def _write(catalogue: Catalog, path: Path) -> None:
    # Line numbers and wrapping would turn every small edit into a large difference.
    output = BytesIO()
    write_po(output, catalogue, width=0, include_lineno=False, ignore_obsolete=True)
    path.write_bytes(output.getvalue().rstrip() + b"\n")

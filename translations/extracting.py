"""Finds the text that is marked for translation in the code and the templates."""

import tomllib
from collections.abc import Iterable, Iterator
from io import BytesIO
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from django.utils.translation import templatize

_KEYWORDS = {
    **DEFAULT_KEYWORDS,
    "gettext_lazy": None,
    "gettext_noop": None,
    "phrase": None,
    "ngettext_lazy": DEFAULT_KEYWORDS["ngettext"],
    "pgettext_lazy": DEFAULT_KEYWORDS["pgettext"],
    "npgettext_lazy": DEFAULT_KEYWORDS["npgettext"],
}


def shipped_files(root: Path) -> Iterator[Path]:
    """The code and templates of the packages that go into the wheel."""
    project = tomllib.loads((root / "pyproject.toml").read_text(encoding="utf-8"))
    for pattern in sorted(project["tool"]["setuptools"]["packages"]["find"]["include"]):
        for path in sorted((root / pattern.rstrip("*")).rglob("*")):
            is_ours = not {"migrations", "static"} & set(path.relative_to(root).parts)
            if is_ours and path.suffix in {".py", ".html", ".txt"}:
                yield path


def marked_text(files: Iterable[Path], root: Path) -> Catalog:
    found = Catalog()
    for path in files:
        source = BytesIO(_as_python(path).encode())
        for _, text, notes, context in extract(
            "python", source, _KEYWORDS, comment_tags=["Translators"]
        ):
            place = (path.relative_to(root).as_posix(), 0)
            found.add(text, locations=[place], auto_comments=notes, context=context)
    return found


def _as_python(path: Path) -> str:
    text = path.read_text(encoding="utf-8")
    if path.suffix == ".py":
        return text if "django.utils" in text or "core.phrases" in text else ""
    # Django keeps the template's indentation, which Python's tokenizer would refuse.
    return "\n".join(line.lstrip() for line in templatize(text, origin=str(path)).split("\n"))

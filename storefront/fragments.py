"""Pieces of a page that are rendered once, and reused for everyone who would get the same."""

from collections.abc import Hashable
from functools import lru_cache
from pathlib import Path
from typing import cast

from django.template import Context, Engine, Node, NodeList
from django.template.base import FilterExpression
from django.template.loader_tags import BlockNode
from django.utils.translation import get_language

from core.shared_pages import has_own_middleware

_PARTS = Path(__file__).parent / "templates" / "storefront" / "parts"
_MOST_KEPT = 64


def may_reuse_fragments(engine: Engine | None = None) -> bool:
    """A shop's own part or middleware may show each visitor something else, which no key covers."""
    return not has_own_middleware() and _has_only_shipped_parts(engine or Engine.get_default())


@lru_cache(maxsize=1)
def _has_only_shipped_parts(engine: Engine) -> bool:
    return all(
        Path(engine.get_template(f"storefront/parts/{part.name}").origin.name) == part
        for part in _PARTS.glob("*.html")
    )


class ReusedFragment(Node):
    """Like Django's `{% cache %}`, but in the process, where a hit needs no hash and no pickle."""

    def __init__(self, nodelist: NodeList, vary_on: list[FilterExpression]) -> None:
        self.nodelist, self._vary_on = nodelist, vary_on
        self._rendered: dict[Hashable, str] = {}
        # `{% extends %}` searches the whole template for blocks each time that it is rendered.
        if not nodelist.get_nodes_by_type(BlockNode):
            self.child_nodelists = ()

    def render(self, context: Context) -> str:
        values = [each.resolve(context, ignore_failures=True) for each in self._vary_on]
        # A view of the shop's own may use these templates without giving them their keys.
        if None in values or not (language := _language_to_reuse(context)):
            return self.nodelist.render(context)
        key = (language, *values)
        if (html := self._rendered.get(key)) is None:
            html = self.nodelist.render(context)
            if len(self._rendered) >= _MOST_KEPT:
                self._rendered.clear()
            if get_language() == language:  # Not so inside a `{% language %}` block.
                self._rendered[key] = html
        return html


def _language_to_reuse(context: Context) -> str | None:
    """None if nothing may be reused. A page has dozens of fragments, and asks once for them all."""
    of_page = cast(dict[str, str | None], context.render_context.dicts[0])
    if __name__ not in of_page:
        may_reuse = may_reuse_fragments(context.template.engine)  # type: ignore[union-attr]
        of_page[__name__] = get_language() if may_reuse else None
    return of_page[__name__]

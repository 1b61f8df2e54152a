"""Checkout's inputs and lists, without the templates that Django renders for each of them."""

from functools import lru_cache
from typing import Any

from django import forms
from django.forms.renderers import BaseRenderer, DjangoTemplates, get_default_renderer
from django.forms.utils import flatatt
from django.utils.html import conditional_escape, format_html, format_html_join
from django.utils.safestring import SafeString

_INPUTS = {f"django/forms/widgets/{kind}.html" for kind in ("text", "hidden", "email", "tel")}


@lru_cache(maxsize=64)
def _options(choices: tuple[tuple[str, str], ...]) -> str:
    return format_html_join("", '<option value="{}">{}</option>', choices)


class PlainSelect(forms.Select):
    """Django renders a template for each option, which is slow for 250 countries."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = format_html('<option value="{}"', value or "")
        choices: Any = tuple(self.choices)
        options = SafeString(_options(choices).replace(chosen, f"{chosen} selected", 1))
        every = flatatt(self.build_attrs(self.attrs, {**(attrs or {}), "name": name}))
        return format_html("<select{}>{}</select>", every, options)


class PlainInputRenderer(DjangoTemplates):
    """Writes the same `<input>` as Django's three templates for it do."""

    def render(self, template_name: str, context: dict[str, Any], request: Any = None) -> str:
        if template_name not in _INPUTS:
            return super().render(template_name, context, request)
        widget = context["widget"]
        given = {} if widget["value"] is None else {"value": widget["value"]}
        attrs = {"type": widget["type"], "name": widget["name"], **given, **widget["attrs"]}
        written = (
            name if value is True else f'{name}="{conditional_escape(value)}"'
            for name, value in attrs.items()
            if value is not False
        )
        return f"<input {' '.join(written)}>"


_PLAIN = PlainInputRenderer()


def plain_renderer() -> BaseRenderer | None:
    """None if the shop has set a `FORM_RENDERER`, and so may have templates of its own."""
    return _PLAIN if type(get_default_renderer()) is DjangoTemplates else None

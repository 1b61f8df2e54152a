from html import escape
from typing import Any

from django import forms
from django.conf import settings
from django.forms.utils import flatatt
from django.utils.functional import lazy
from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminDecimalFieldWidget

from core.money import to_major, to_minor
from core.uploads.storing import ACCEPTED_TYPES, MAX_BYTES, TOO_LARGE


class MoneyField(forms.DecimalField):
    """Shows and reads 12.50 for a model field that holds 1250."""

    widget = UnfoldAdminDecimalFieldWidget

    def __init__(self, **kwargs: Any) -> None:
        hint = format_lazy(_("In {currency}."), currency=settings.SHOP_CURRENCY)
        kwargs.setdefault("help_text", hint)
        super().__init__(min_value=0, **kwargs)
        # Forms are defined at start-up, before the stored decimals can be read.
        self.widget.attrs["step"] = lazy(lambda: str(to_major(1)), str)()

    def prepare_value(self, value: Any) -> Any:
        return to_major(value) if isinstance(value, int) else value

    def has_changed(self, initial: Any, data: Any) -> bool:
        return super().has_changed(self.prepare_value(initial), data)

    def clean(self, value: Any) -> int | None:
        amount = super().clean(value)
        try:
            return None if amount is None else to_minor(amount)
        except ValueError as error:
            raise forms.ValidationError(str(error)) from error


class LongSelect(forms.Select):
    """For a page with thousands of options, for each of which Django would render a template."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        chosen = self.format_value(value) or []

        def options(choices: Any) -> SafeString:
            return SafeString("".join(option(key, label) for key, label in choices))

        def option(key: Any, label: Any) -> str:
            if isinstance(label, list):
                return format_html('<optgroup label="{}">{}</optgroup>', key, options(label))
            selected = " selected" if str(key) in chosen else ""
            return f'<option value="{escape(str(key))}"{selected}>{escape(str(label))}</option>'

        given = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, given, options(self.choices))


class RichTextWidget(forms.Textarea):
    """A text area of HTML, which a script swaps for Trix if Trix can keep all that is in it.

    Only the text area is sent, and only an edit rewrites it. Unfold's own widget would drop tables
    and pictures on opening. Whoever shows the HTML must still sanitise it.
    """

    template_name = "core/rich_text.html"

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        limits = {"types": ACCEPTED_TYPES, "bytes": str(MAX_BYTES), "too_large": TOO_LARGE}
        return super().get_context(name, value, attrs) | {"limits": limits}

    class Media:
        css = {"all": ["core/rich_text.css"]}
        # A copy of the npm package `trix`. The one in Unfold lets pasted HTML run scripts.
        js = ["core/trix/trix.umd.min.js", forms.Script("core/rich_text.js", type="module")]

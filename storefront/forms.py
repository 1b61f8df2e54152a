import re
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.forms import Form
from django.http import QueryDict
from django.utils.translation import gettext_lazy

from catalog.selectors import ORDERINGS
from core.errors import Invalid
from core.validation import MAX_ID
from orders.order_items import MAX_LINES, MAX_QUANTITY, Line


def cleaned(form: Form) -> dict[str, Any]:
    if not form.is_valid():
        raise Invalid.fields({name: list(map(str, errors)) for name, errors in form.errors.items()})
    return form.cleaned_data


def named_sizes(given: QueryDict) -> list[int]:
    """The ids of the variants that a form names. What cannot be one is left out."""
    return [int(each) for each in given.getlist("variant") if re.fullmatch("[0-9]{1,18}", each)]


def with_choice(path: str, given: QueryDict) -> str:
    """A size that was picked on the way is carried along, so it is still picked at one's turn."""
    sizes = named_sizes(given)
    return f"{path}?{urlencode({'variant': sizes[0]})}" if sizes else path


class BrowseForm(forms.Form):
    search = forms.CharField(max_length=200, required=False)
    brand = forms.CharField(max_length=255, required=False)
    category = forms.CharField(max_length=255, required=False)
    tag = forms.CharField(max_length=255, required=False)
    collection = forms.CharField(max_length=200, required=False)
    ordering = forms.ChoiceField(choices=[(name, name) for name in ORDERINGS], required=False)
    page = forms.IntegerField(min_value=1, max_value=100_000, required=False)


class CartLineForm(forms.Form):
    variant = forms.IntegerField(
        min_value=1,
        max_value=MAX_ID,
        error_messages={"required": gettext_lazy("Choose an option first.")},
    )
    quantity = forms.IntegerField(min_value=1, max_value=MAX_QUANTITY)
    press = forms.CharField(max_length=64, required=False)


class CartForm(forms.Form):
    """A `quantity-ID` for each variant on the page, beside the `shown-ID` that it came with."""

    remove = forms.IntegerField(min_value=1, max_value=MAX_ID, required=False)

    def __init__(self, data: QueryDict) -> None:
        super().__init__(data)
        named = [match[1] for name in data if (match := re.fullmatch(r"shown-([0-9]{1,18})", name))]
        # Only what was typed counts, so that a stale page undoes nothing that another has done.
        self._edited = [
            pk
            for pk in named[:MAX_LINES]
            if data[f"shown-{pk}"] != data.get(f"quantity-{pk}") and pk != data.get("remove")
        ]
        for pk in self._edited:
            self.fields[f"quantity-{pk}"] = forms.IntegerField(min_value=0, max_value=MAX_QUANTITY)

    def changes(self) -> list[Line]:
        """The valid ones. Those that free the most come first, to make room under a limit."""
        given = self.cleaned_data
        valid = [pk for pk in self._edited if f"quantity-{pk}" in given]
        changes = [Line(int(pk), given[f"quantity-{pk}"]) for pk in valid]
        changes += [Line(given["remove"], 0)] if given.get("remove") else []
        return sorted(changes, key=lambda line: line.quantity)


class CouponForm(forms.Form):
    code = forms.CharField(
        max_length=64, error_messages={"required": gettext_lazy("Type a coupon's code.")}
    )


class PayForm(forms.Form):
    total = forms.IntegerField(min_value=0, required=False)  # The one on the button.


class ReturnForm(forms.Form):
    request_id = forms.CharField(max_length=255)
    reason = forms.CharField(max_length=500, required=False)
    # The most that a return could refund when the page was made.
    refundable = forms.IntegerField(min_value=0, required=False)

    def __init__(self, data: Any, *, line_ids: list[int]) -> None:
        super().__init__(data)
        for line_id in line_ids:
            self.fields[f"line{line_id}"] = forms.IntegerField(min_value=0, required=False)
            self.fields[f"exchange{line_id}"] = forms.IntegerField(
                min_value=1, max_value=MAX_ID, required=False
            )

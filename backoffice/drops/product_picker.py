"""Choosing a drop's products, in order. Without a script, the newest ones can still be ticked."""

from collections.abc import Collection
from typing import Any, NamedTuple

from django import forms
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from catalog.models import Product
from catalog.selectors import all_products, matching
from core.validation import MAX_ID
from operations.drop_check import units_available

_MOST_FOUND = 8


class Row(NamedTuple):
    product: Product
    photo: str
    units: int | None
    taken_by: str  # The title of another drop that has not ended.


class ProductPicker(forms.SelectMultiple):
    template_name = "admin/catalog/drop/picker.html"
    drop_id: int | None = None

    class Media:
        js = [forms.Script("drops/product_picker.js", type="module")]

    def get_context(self, name: str, value: Any, attrs: Any) -> dict[str, Any]:
        ids = ids_among(value or [])
        products = _listed().in_bulk(ids)
        chosen = [_row(products[pk], self.drop_id) for pk in ids if pk in products]
        found = find_products("", besides=ids, drop_id=self.drop_id)
        return {"widget": {"attrs": attrs}, "drop_id": self.drop_id, "chosen": chosen, **found}


class ProductsField(forms.Field):
    """A list of ids whose order counts. The drop's service refuses those that it cannot take."""

    widget = ProductPicker
    hidden_widget = forms.MultipleHiddenInput
    default_error_messages = {"required": _("Tick at least one product.")}

    def to_python(self, value: Any) -> list[int]:
        return ids_among(value or [])


def find_products(search: str, *, besides: Collection[int], drop_id: int | None) -> dict[str, Any]:
    """The newest that match. Those that another drop has are shown only if searched for."""
    products = _listed().exclude(pk__in=besides).exclude(status=Product.Status.ARCHIVED)
    if search.strip():
        products = matching(products, search)
    else:
        is_free = Q(drop=None) | Q(drop__ends_at__lte=timezone.now())
        products = products.filter(is_free | Q(drop=drop_id))
    found = list(products.order_by("-id")[: _MOST_FOUND + 1])
    rows = [_row(product, drop_id) for product in found[:_MOST_FOUND]]
    return {"found": rows, "has_more": len(found) > _MOST_FOUND}


def ids_among(values: Collection[Any]) -> list[int]:
    """Once each, in their order."""
    numbers = (int(text) for text in map(str, values) if text.isdecimal() and len(text) < 20)
    return list(dict.fromkeys(pk for pk in numbers if pk <= MAX_ID))


def _listed() -> QuerySet[Product]:
    return all_products().select_related("drop").defer("description", "sanitised_description")


def _row(product: Product, drop_id: int | None) -> Row:
    photo = next((image.preview_url for image in product.images.all()), "")
    other = product.current_drop if product.drop_id != drop_id else None
    return Row(product, photo, units_available([product]), other.title if other else "")

"""The photos on a product's page.

The page's script uploads each file as it is chosen, and the form then carries only its address.
So a photo survives an error elsewhere in the form, and no transaction waits for a conversion.
"""

from collections import defaultdict
from functools import cached_property
from typing import Any

from django import forms
from django.http import HttpRequest, JsonResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST
from unfold.admin import StackedInline

from backoffice.base.edits import values_to_save
from backoffice.base.model_admin import ShopInlineMixin
from catalog import services
from catalog.models import Product, ProductImage
from catalog.photos import MAX_PHOTOS, show_photo_for
from core.errors import Forbidden, Invalid, ShopError
from core.problems import problem_response
from core.uploads import ACCEPTED_TYPES, store_picture
from core.uploads.storing import MAX_BYTES, TOO_LARGE


class VariantNames:
    """What a merchant may call some of a product's variants: "Black", "Black / M" or a SKU."""

    def __init__(self, product: Product) -> None:
        self._product = product

    @cached_property
    def variants(self) -> list[Any]:
        return list(self._product.variants.all()) if self._product.pk else []

    @cached_property
    def ids_by_name(self) -> dict[str, set[int]]:
        """The names that cover several variants come first."""
        found = defaultdict(set)
        for variant in self.variants:
            for value in variant.options.values():
                found[value].add(variant.pk)
        for variant in self.variants:
            found[variant.label or variant.sku].add(variant.pk)
        return {name: ids for name, ids in found.items() if name}

    def describe(self, url: str) -> str:
        """The variants that show this photo, in few words."""
        left, names = {each.pk for each in self.variants if each.image_url == url}, []
        for name, ids in self.ids_by_name.items() if url and left else ():
            if ids <= left:
                left -= ids
                names.append(name)
        return "; ".join(names)

    def find(self, text: str) -> set[int]:
        found: set[int] = set()
        for name in filter(None, map(str.strip, text.split(";"))):
            known = self.ids_by_name.items()
            matches = [ids for each, ids in known if each.casefold() == name.casefold()]
            if not matches:
                message = _("A photo is to be shown for “%(name)s”, but no variant is called that.")
                raise Invalid(message % {"name": name})
            found.update(*matches)
        return found


class PhotoForm(forms.ModelForm):
    shown_for = forms.CharField(
        label=gettext_lazy("Shown for"),
        required=False,
        show_hidden_initial=True,
        widget=forms.TextInput(attrs={"list": "variant-names", "autocomplete": "off"}),
    )

    class Meta:
        labels = {"url": gettext_lazy("Web address"), "alt": gettext_lazy("Alt text")}
        widgets = {"url": forms.TextInput, "alt": forms.TextInput, "position": forms.HiddenInput}

    def __init__(self, *args: Any, names: VariantNames, may_tie: bool, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.stored_url = self.instance.url
        self.initial["shown_for"] = names.describe(self.stored_url)
        if not may_tie:
            del self.fields["shown_for"]

    @property
    def photo(self) -> ProductImage:
        """As the form has it, which may not be saved yet."""
        return ProductImage(url=self["url"].value() or self.stored_url)


class PhotoInline(ShopInlineMixin, StackedInline):
    """It goes after the variants, so that a photo can be shown for one that is new."""

    model = ProductImage
    form = PhotoForm
    fields = ["url", "alt", "position"]
    extra = 0
    max_num = MAX_PHOTOS
    template = "admin/catalog/photos.html"
    limits = {"types": ACCEPTED_TYPES, "bytes": str(MAX_BYTES), "too_large": TOO_LARGE}

    class Media:
        css = {"all": ["catalog/photos.css"]}
        js = ["catalog/photos.js"]

    def get_formset(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        class PhotoFormSet(super().get_formset(request, obj, **kwargs)):  # type: ignore[misc]
            @cached_property
            def names(self) -> VariantNames:
                return VariantNames(self.instance)

            def get_form_kwargs(self, index: int | None) -> dict[str, Any]:
                may_tie = request.user.has_perm("catalog.change_variant")
                return {**super().get_form_kwargs(index), "names": self.names, "may_tie": may_tie}

        return PhotoFormSet


class PhotoUploadMixin:
    """Gives the product's admin the address to which its script sends files."""

    def get_urls(self: Any) -> list[URLPattern]:
        view = self.admin_site.admin_view(_upload)
        return [path("photos/", view, name="catalog_product_photos"), *super().get_urls()]  # type: ignore[misc]


@require_POST
def _upload(request: HttpRequest) -> JsonResponse:
    try:
        if not request.user.has_perm("catalog.add_productimage"):
            raise Forbidden
        if "file" not in request.FILES:
            raise Invalid(_("Choose a photo."))
        picture = store_picture(request.FILES.getlist("file")[0], delete_when_unused=True)
    except ShopError as refusal:
        return problem_response(refusal)
    return JsonResponse({"path": picture.path, "preview": picture.copy_url(480)}, status=201)


def save_photos(product: Product, formset: Any) -> None:
    for row in formset.deleted_forms:
        if row.instance.pk:
            services.delete_image(product_id=product.pk, image_id=row.instance.pk)
            _untie_if_gone(product, row.stored_url)
    names, taken = VariantNames(product), set[int]()
    for row in formset.saved_forms:
        fields = values_to_save(row)
        image = services.save_image(product_id=product.pk, image_id=row.instance.pk, **fields)
        if row.stored_url and row.stored_url != image.url:
            _untie_if_gone(product, row.stored_url)
        text = row.cleaned_data.get("shown_for", "")
        if "shown_for" in row.changed_data or (text and "url" in row.changed_data):
            if (wanted := names.find(text)) & taken:
                message = _("A variant has one photo, but two are to be shown for “%(name)s”.")
                raise Invalid(message % {"name": text})
            taken |= wanted
            show_photo_for(product_id=product.pk, url=image.url, variant_ids=wanted)


def _untie_if_gone(product: Product, url: str) -> None:
    if not product.images.filter(url=url).exists():
        show_photo_for(product_id=product.pk, url=url, variant_ids=[])

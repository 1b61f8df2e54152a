from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponseRedirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from backoffice.base.edits import values_to_save
from backoffice.base.model_admin import LongListMixin, NothingToDo, ShopAdmin, act_on_each
from backoffice.catalog.forms import ProductForm
from backoffice.catalog.photos import PhotoInline, PhotoUploadMixin, save_photos
from backoffice.catalog.product_drop import ProductDropMixin, refuse_if_in_a_drop
from backoffice.catalog.product_sections import FIELDSETS, with_summaries
from backoffice.catalog.product_tools import ProductToolsMixin
from backoffice.catalog.read_only import ReadableProductMixin, readable_fieldsets
from backoffice.catalog.sale_labels import product_badge
from backoffice.catalog.set_parts import SetPartsMixin
from backoffice.catalog.variants import VariantInline, save_variants, stock_empty_variants
from catalog import selectors, services
from catalog.events import watch_products
from catalog.listing import refresh_listing
from catalog.models import Brand, Product, Variant
from catalog.supply import supply_of
from core.money import format_money
from drops.services import add_to_drop
from orders.pricing.tax_advice import unrated_classes, unrated_warning


@admin.register(Product)
class ProductAdmin(
    PhotoUploadMixin,
    ProductDropMixin,
    ProductToolsMixin,
    SetPartsMixin,
    ReadableProductMixin,
    LongListMixin,
    ShopAdmin,
):
    form = ProductForm
    list_display = ["title", "brand", "price", "status", "sale", "like_count"]
    list_filter = ["status", "paused"]
    list_select_related = ["brand"]
    search_fields = ["search_text"]
    autocomplete_fields = ["brand"]
    inlines = [VariantInline, PhotoInline]
    readonly_fields = ["review", "pre_orders"]
    actions = ["pause", "resume", "move_ship_date", "make_drop"]
    most_deleted_at_once = 1000  # Each is deleted by itself, with its variants and stock.
    compressed_fields = False  # Labels beside the fields leave no room for three in a row.
    fieldsets = FIELDSETS

    @admin.display(description=gettext_lazy("From"), ordering="lowest_price")
    def price(self, product: Product) -> str:
        return format_money(product.lowest_price)

    @admin.display(description=gettext_lazy("Before packing"))
    def review(self, product: Product) -> str:
        if product.pk is None:
            return "-"
        url = reverse("admin:drops_alike", args=[product.pk])
        text = _("Review orders and entries that look alike")
        return format_html('<a class="shop-link" href="{}">{}</a>', url, text)

    @admin.display(description=gettext_lazy("Orders already placed"))
    def pre_orders(self, product: Product) -> str:
        if product.pk is None:
            return "-"
        text = _("Move their ship date, and tell the buyers")
        return format_html('<a class="shop-link" href="{}">{}</a>', _ship_date_url(product), text)

    @admin.display(description=gettext_lazy("Sale"))
    def sale(self, product: Any) -> str:
        return product_badge(product, product.supply).label

    def get_fieldsets(self, request: HttpRequest, obj: Product | None = None) -> Any:
        fieldsets = with_summaries(super().get_fieldsets(request, obj), obj)
        may_only_look = obj and not self.has_change_permission(request, obj)
        return readable_fieldsets(fieldsets) if may_only_look else fieldsets

    def get_queryset(self, request: HttpRequest) -> QuerySet[Product]:
        return super().get_queryset(request).annotate(supply=supply_of())

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        return selectors.matching(queryset, search_term), False

    def save_model(self, request: HttpRequest, obj: Any, form: ModelForm, change: bool) -> None:
        fields = values_to_save(form)
        if not change:
            obj.pk = services.create_product(variants=[], actor=str(request.user), **fields).pk
        if drop := form.cleaned_data.get("joins_drop"):  # A drop is locked before its products.
            add_to_drop(drop_id=drop.pk, product_id=obj.pk)
        if change:
            services.update_product(product_id=obj.pk, **fields)
        obj.refresh_from_db()

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        formset.save(commit=False)
        if formset.model is Variant:
            save_variants(form.instance, formset, actor=str(request.user))
        else:
            save_photos(form.instance, formset)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        for formset in formsets:
            if formset.model is Variant:
                stock_empty_variants(request, formset)
        product = form.instance
        for name in unrated_classes(product.pk):
            messages.warning(request, unrated_warning(name))
        if product.admit_per_minute and not (product.limit_per_customer or product.drop_id):
            messages.warning(
                request, _("With no limit per customer, one buyer can take everything.")
            )
        if product.limit_by and not form.cleaned_data["limit_per_customer"]:
            text = _("The limit per customer is %(limit)s, since “Count as one person” needs one.")
            messages.info(request, text % {"limit": product.limit_per_customer})
        if change and "ships_on" in form.changed_data:
            text = _("The ship date is for new orders. Those already placed keep theirs.")
            messages.warning(request, format_html("{} {}", text, self.pre_orders(form.instance)))

    def delete_model(self, request: HttpRequest, obj: Product) -> None:
        services.delete_product(product_id=obj.pk)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Product]) -> None:
        ids = services.lock_products(list(queryset.values_list("pk", flat=True)))
        sets = Variant.objects.filter(product__in=ids, is_set=True)
        has_sets = set(sets.values_list("product", flat=True))
        for product_id in sorted(ids, key=lambda pk: pk not in has_sets):  # Sets before parts.
            services.delete_product(product_id=product_id)

    @admin.action(description=gettext_lazy("Pause the sale"), permissions=["change"])
    def pause(self, request: HttpRequest, products: QuerySet[Product]) -> None:
        self._set_paused(request, products, paused=True)

    @admin.action(description=gettext_lazy("Resume the sale"), permissions=["change"])
    def resume(self, request: HttpRequest, products: QuerySet[Product]) -> None:
        self._set_paused(request, products, paused=False)

    @admin.action(description=gettext_lazy("Move the ship date"), permissions=["change"])
    def move_ship_date(self, request: HttpRequest, products: QuerySet[Product]) -> Any:
        if len(chosen := products[:2]) == 1:
            return HttpResponseRedirect(_ship_date_url(chosen[0]))
        messages.warning(request, _("Choose one product to move its ship date."))
        return None

    def _set_paused(self, request: HttpRequest, products: QuerySet[Product], paused: bool) -> None:
        def change(product: Product) -> None:
            refuse_if_in_a_drop(product)
            if product.paused == paused:
                text = _("%(name)s is paused already.") if paused else _("%(name)s is not paused.")
                raise NothingToDo(text % {"name": product})
            services.update_product(product_id=product.pk, paused=paused)

        act_on_each(
            request,
            products.select_related("drop"),
            change,
            done=_("Paused") if paused else _("Resumed"),
        )


def _ship_date_url(product: Product) -> str:
    return reverse("admin:orders_ship_date", args=[product.pk])


@admin.register(Brand)
class BrandAdmin(ShopAdmin):
    list_display = ["name", "like_count"]
    search_fields = ["name"]
    ordering = ["name"]

    def save_model(self, request: HttpRequest, obj: Any, form: ModelForm, change: bool) -> None:
        if change:
            watch_products(list(obj.products.values_list("pk", flat=True)))
        super().save_model(request, obj, form, change)
        products = obj.products.order_by("pk").select_for_update(no_key=True)
        refresh_listing(list(products.values_list("pk", flat=True)))

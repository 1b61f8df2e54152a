from collections import Counter
from typing import Any

from django.apps import apps
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponseRedirect
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from unfold.admin import StackedInline

from catalog import selectors, services
from catalog.admin.forms import OptionsField, ProductForm, VariantForm
from catalog.admin.photos import PhotoInline, PhotoUploadMixin, save_photos
from catalog.listing import refresh_listing
from catalog.models import Brand, Product, Variant
from catalog.sale_labels import sale_label, state_for_staff
from catalog.supply import supply_of
from core.admin_base import LongListMixin, NothingToDo, ShopAdmin, ShopInlineMixin, act_on_each
from core.admin_edits import values_to_save
from core.errors import Invalid
from core.money import format_money


class VariantInline(ShopInlineMixin, StackedInline):
    model = Variant
    form = VariantForm
    extra = 0
    min_num = 1
    max_num = services.MAX_VARIANTS
    money_fields = ["price", "compare_at_price"]
    fields = [
        ("options", "sku", "barcode"),
        ("price", "compare_at_price", "position"),
        ("weight_grams", "requires_shipping", "taxable"),
        ("opening_stock", "in_stock", "image_url"),
    ]
    readonly_fields = ["in_stock"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Variant]:
        return super().get_queryset(request).select_related("stock", "product")

    @admin.display(description="Available")
    def in_stock(self, variant: Variant) -> str:
        if variant.pk is None:
            return "-"
        url = reverse("admin:catalog_variant_change", args=[variant.pk])
        shown = "Not counted" if variant.available is None else variant.available
        return format_html('{} <a class="shop-link" href="{}">Adjust</a>', shown, url)


@admin.register(Product)
class ProductAdmin(PhotoUploadMixin, LongListMixin, ShopAdmin):
    form = ProductForm
    list_display = ["title", "brand", "price", "status", "sale", "like_count"]
    list_filter = ["status", "paused"]
    list_select_related = ["brand"]
    search_fields = ["search_text"]
    autocomplete_fields = ["brand"]
    prepopulated_fields = {"handle": ["title"]}
    inlines = [VariantInline, PhotoInline]
    readonly_fields = ["review", "pre_orders", "its_orders"]
    actions = ["pause", "resume", "move_ship_date"]
    compressed_fields = False  # Labels beside the fields leave no room for three in a row.
    fieldsets = [
        (None, {"fields": [("title", "handle"), ("status", "brand"), "description"]}),
        (
            "Sale",
            {
                "description": f"Times are in {timezone.get_default_timezone_name()}.",
                "fields": [
                    "sale_starts_at",
                    "sale_ends_at",
                    ("limit_per_customer", "admit_per_minute"),
                    "buyers",
                    "paused",
                ],
            },
        ),
        (
            gettext_lazy("Fair shares"),
            {
                "description": gettext_lazy(
                    "For a new drop, try a limit of 2 per order, and a wait of 1800 seconds after "
                    "2 abandoned holds. Each is off while its number is empty."
                ),
                "fields": [
                    "limit_by",
                    "limit_per_order",
                    ("max_abandoned_holds", "abandoned_wait_seconds"),
                    "review",
                ],
            },
        ),
        (gettext_lazy("Pre-order"), {"fields": ["ships_on", "pre_orders"]}),
        (gettext_lazy("Waitlist"), {"fields": ["waitlist", "offer_seconds"]}),
        ("Filing", {"classes": ["collapse"], "fields": ["category", "tags"]}),
    ]

    @admin.display(description="From", ordering="lowest_price")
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

    @admin.display(description=gettext_lazy("Orders"))
    def its_orders(self, product: Product) -> str:
        url = reverse("admin:orders_order_changelist", query={"product": product.pk})
        text = _("Show the orders of this product")
        return format_html('<a class="shop-link" href="{}">{}</a>', url, text)

    def sale(self, product: Any) -> str:
        return sale_label(state_for_staff(product, timezone.now()), product.supply)

    def get_fieldsets(self, request: HttpRequest, obj: Product | None = None) -> Any:
        fieldsets = super().get_fieldsets(request, obj)
        orders = self.admin_site.get_model_admin(apps.get_model("orders.Order"))
        if obj and orders.has_view_permission(request):
            return [*fieldsets, (None, {"fields": ["its_orders"]})]
        return fieldsets

    def get_queryset(self, request: HttpRequest) -> QuerySet[Product]:
        return super().get_queryset(request).annotate(supply=supply_of())

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> Any:
        return selectors.matching(queryset, search_term), False

    def save_model(self, request: HttpRequest, obj: Any, form: ModelForm, change: bool) -> None:
        fields = values_to_save(form)
        if change:
            services.update_product(product_id=obj.pk, **fields)
        else:
            obj.pk = services.create_product(variants=[], actor=str(request.user), **fields).pk
        obj.refresh_from_db()

    def save_formset(self, request: HttpRequest, form: Any, formset: Any, change: bool) -> None:
        formset.save(commit=False)
        if formset.model is Variant:
            _save_variants(form.instance, formset, actor=str(request.user))
        else:
            save_photos(form.instance, formset)

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if form.instance.admit_per_minute and not form.instance.limit_per_customer:
            messages.warning(request, "With no limit per customer, one buyer can take everything.")
        if change and "ships_on" in form.changed_data:
            text = _("The ship date is for new orders. Those already placed keep theirs.")
            messages.warning(request, format_html("{} {}", text, self.pre_orders(form.instance)))

    def delete_model(self, request: HttpRequest, obj: Product) -> None:
        services.delete_product(product_id=obj.pk)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Product]) -> None:
        for product_id in queryset.order_by("pk").values_list("pk", flat=True):
            services.delete_product(product_id=product_id)

    @admin.action(description="Pause the sale", permissions=["change"])
    def pause(self, request: HttpRequest, products: QuerySet[Product]) -> None:
        self._set_paused(request, products, paused=True)

    @admin.action(description="Resume the sale", permissions=["change"])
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
            if product.paused == paused:
                text = _("%(name)s is paused already.") if paused else _("%(name)s is not paused.")
                raise NothingToDo(text % {"name": product})
            services.update_product(product_id=product.pk, paused=paused)

        act_on_each(request, products, change, done="Paused" if paused else "Resumed")


def _ship_date_url(product: Product) -> str:
    return reverse("admin:orders_ship_date", args=[product.pk])


def _save_variants(product: Product, formset: Any, *, actor: str) -> None:
    for variant in formset.deleted_objects:
        services.delete_variant(variant_id=variant.pk)
    named = []
    for row in formset.saved_forms:
        fields = values_to_save(row)
        if row.instance.pk:
            services.update_variant(variant_id=row.instance.pk, **fields)
        else:
            stock = row.cleaned_data["opening_stock"]
            services.add_variant(product_id=product.pk, actor=actor, stock=stock, **fields)
        if "options" in fields:
            named.append(fields["options"])
    _refuse_twins(product, named)


def _refuse_twins(product: Product, named: list[dict[str, str]]) -> None:
    """Run under the product's lock, so that it sees what another tab has added.

    Only the options that this form set are checked, since files and the API may make twins.
    """

    def folded(options: dict[str, str]) -> frozenset[tuple[str, str]]:
        return frozenset((name.casefold(), str(text).casefold()) for name, text in options.items())

    counts = Counter(map(folded, product.variants.values_list("options", flat=True)))
    for options in named:
        if counts[folded(options)] > 1:
            message = _("Two variants would have the same options (%(options)s).")
            raise Invalid(message % {"options": OptionsField().prepare_value(options) or _("none")})


@admin.register(Brand)
class BrandAdmin(ShopAdmin):
    list_display = ["name", "like_count"]
    search_fields = ["name"]
    ordering = ["name"]

    def save_model(self, request: HttpRequest, obj: Any, form: ModelForm, change: bool) -> None:
        super().save_model(request, obj, form, change)
        products = obj.products.order_by("pk").select_for_update(no_key=True)
        refresh_listing(list(products.values_list("pk", flat=True)))

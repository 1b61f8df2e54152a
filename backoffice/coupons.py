from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from backoffice.base.edits import values_to_save
from backoffice.base.model_admin import LongListMixin, ReadOnlyMixin, ShopAdmin
from backoffice.orders.orders import order_link
from coupons.models import Claim, Coupon
from coupons.services import create_coupon, update_coupon
from orders.models import Order
from orders.models.choices import LIVE_STATUSES


class CouponForm(forms.ModelForm):
    def clean_quantity(self) -> int | None:
        quantity = self.cleaned_data["quantity"]
        if quantity is not None and quantity < self.instance.issued:
            raise forms.ValidationError(
                _("%(issued)s have been claimed already.") % {"issued": self.instance.issued}
            )
        return quantity


@admin.register(Coupon)
class CouponAdmin(ShopAdmin):
    form = CouponForm
    money_fields = ["amount_off", "min_subtotal"]
    list_display = ["code", "worth", "quantity", "claimed", "used", "ends_at"]
    search_fields = ["code"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Coupon]:
        live = Q(claims__orders__status__in=LIVE_STATUSES)
        return super().get_queryset(request).annotate(uses=Count("claims__orders", filter=live))

    def get_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        terms = ["amount_off", "percent_off", "min_subtotal", "starts_at", "ends_at", "quantity"]
        return ["code", *terms, *(["claimed", "used"] if obj else [])]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["code", "claimed", "used"] if obj else []

    def save_model(self, request: HttpRequest, obj: Coupon, form: Any, change: bool) -> None:
        if change:
            update_coupon(coupon_id=obj.pk, **values_to_save(form))
        else:
            obj.pk = create_coupon(**values_to_save(form)).pk
        obj.refresh_from_db()

    @admin.display(description=gettext_lazy("Worth"))
    def worth(self, coupon: Coupon) -> str:
        return coupon.worth

    @admin.display(description=gettext_lazy("Claimed"))
    def claimed(self, coupon: Coupon) -> str:
        url = reverse("admin:coupons_claim_changelist", query={"coupon__id__exact": coupon.pk})
        return format_html('<a class="shop-link" href="{}">{}</a>', url, coupon.issued)

    @admin.display(description=gettext_lazy("Used"))
    def used(self, coupon: Any) -> int:
        return coupon.uses


@admin.register(Claim)
class ClaimAdmin(ReadOnlyMixin, LongListMixin, ShopAdmin):
    list_display = ["coupon", "customer", "created_at", "used_on"]
    list_display_links = None
    list_filter = ["coupon"]
    list_select_related = ["coupon", "customer"]
    search_fields = ["=customer__email"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Claim]:
        live = Order.objects.filter(coupon_claim=OuterRef("pk"), status__in=LIVE_STATUSES)
        return super().get_queryset(request).annotate(order_id=Subquery(live.values("pk")))

    @admin.display(description=gettext_lazy("Used on"))
    def used_on(self, claim: Any) -> str | None:
        return order_link(claim.order_id) if claim.order_id else None

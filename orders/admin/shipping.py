from django import forms
from django.contrib import admin
from unfold.widgets import UnfoldAdminSelect2MultipleWidget, UnfoldAdminSelectWidget

from core.admin_base import ShopAdmin
from core.money import format_money
from orders.countries import country_names
from orders.models import ShippingMethod, TaxRate


def _countries() -> list[tuple[str, str]]:
    return list(country_names().items())


class ShippingMethodForm(forms.ModelForm):
    countries = forms.MultipleChoiceField(
        choices=_countries,
        required=False,
        widget=UnfoldAdminSelect2MultipleWidget,
        help_text="Leave empty to ship everywhere.",
    )


class TaxRateForm(forms.ModelForm):
    country = forms.ChoiceField(
        choices=lambda: [("", "Choose…"), *_countries()], widget=UnfoldAdminSelectWidget
    )


@admin.register(ShippingMethod)
class ShippingMethodAdmin(ShopAdmin):
    form = ShippingMethodForm
    money_fields = ["price", "free_above"]
    list_display = ["name", "ships_to", "costs"]

    def ships_to(self, method: ShippingMethod) -> str:
        return ", ".join(method.countries) or "Everywhere"

    def costs(self, method: ShippingMethod) -> str:
        if method.free_above is None:
            return format_money(method.price)
        return f"{format_money(method.price)}, free from {format_money(method.free_above)}"


@admin.register(TaxRate)
class TaxRateAdmin(ShopAdmin):
    form = TaxRateForm
    list_display = ["country_name", "rate", "included"]

    @admin.display(description="Country", ordering="country")
    def country_name(self, rate: TaxRate) -> str:
        return country_names().get(rate.country, rate.country)

    def rate(self, rate: TaxRate) -> str:
        return f"{rate.percent.normalize():f}%"

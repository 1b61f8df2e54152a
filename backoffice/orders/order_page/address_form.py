from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from addresses.forms import AddressForm
from backoffice.orders.order_page.base_form import OrderForm
from core.errors import ShopError, WrongState
from core.money import format_money
from orders import services
from orders.after_sale import require_unshipped_units
from orders.errors import PriceChanged, ShippingUnavailable, TaxUnavailable
from orders.models import Order


class ChangeAddressForm(OrderForm, AddressForm):
    title = gettext_lazy("Change the address")
    explanation = gettext_lazy("What has not been shipped yet goes to the new address.")
    button = gettext_lazy("Save the address")
    has_countries = True

    def __init__(self, request: HttpRequest, order: Order) -> None:
        if "update" in request.POST:  # It only asks for another country's fields.
            super().__init__(request, order, data=None, initial=request.POST.dict())
            self.shown = request.POST.get("shown", "")
        else:
            super().__init__(request, order, initial=order.address or {})
        for field in self.fields.values():
            field.widget.attrs["autocomplete"] = "off"  # The browser knows the wrong person's.
        if "keep_total" in self.data:
            self._offer_to_keep_total()

    @classmethod
    def require_possible(cls, order: Order) -> None:
        require_unshipped_units(order)
        if not order.address and not order.requires_shipping:
            raise WrongState(_("This order has nothing to ship."))

    def state(self) -> Any:
        return sorted((self.order.address or {}).items())

    def was_sent(self) -> bool:
        return False  # It makes no row. `submit` knows a repeat by its address.

    def submit(self) -> bool:
        if self.is_valid() and self.address == self.order.address:
            messages.info(self.request, _("The order has this address already."))
            return True
        return super().submit()

    def save(self) -> bool:
        services.change_order_address_as_staff(
            order_id=self.order.pk,
            address=self.address,
            keep_total="keep_total" in self.data,
            actor=self.actor,
        )
        messages.success(self.request, _("The address has been changed."))
        return True

    def show_refusal(self, refusal: ShopError) -> None:
        super().show_refusal(refusal)
        about_price = isinstance(refusal, PriceChanged | ShippingUnavailable | TaxUnavailable)
        if about_price or "shipping_method" in refusal.extra.get("errors", {}):
            self._offer_to_keep_total()

    def field_for(self, name: str) -> str | None:
        return super().field_for(name.removeprefix("address."))

    def _offer_to_keep_total(self) -> None:
        total = format_money(self.order.total, self.order.currency)
        offer = forms.BooleanField(
            label=_("Keep the total at %(total)s") % {"total": total},
            help_text=_("Nothing is charged or refunded for the new address."),
            required=False,
        )
        self.fields = {"keep_total": offer} | self.fields

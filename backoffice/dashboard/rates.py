from django.urls import reverse
from django.utils.translation import gettext as _

from backoffice.dashboard.attention import Concern
from orders.pricing.stray_rates import stray_surcharges, stray_tax_rates


def rates_to_correct() -> dict[Concern, str]:
    """Each with the label of the model whose list says what is wrong."""
    lists = [
        (_("Tax rates to correct"), stray_tax_rates(), "taxrate"),
        (_("Surcharges to correct"), stray_surcharges(), "shippingmethod"),
    ]
    return {
        Concern(f"{label}: {count}", reverse(f"admin:orders_{name}_changelist")): f"orders.{name}"
        for label, strays, name in lists
        if (count := len(list(strays)))
    }

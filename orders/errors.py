from django.utils.translation import gettext_lazy as _

from core.errors import Conflict, Throttled, Unavailable


class LimitReached(Conflict):
    code = "limit_reached"


class HeldTooLong(Throttled):
    """This client has kept the product from others for as long as one may."""


class PriceChanged(Conflict):
    code = "price_changed"
    default_detail = _("The total is no longer the one that was shown.")


class OrderExpired(Conflict):
    code, is_final = "order_expired", True
    default_detail = _("The time to pay for this order has run out.")


class ShippingUnavailable(Unavailable):
    default_detail = _("The price of shipping cannot be worked out just now. Try again.")


class TaxUnavailable(Unavailable):
    default_detail = _("The tax cannot be worked out just now. Try again.")

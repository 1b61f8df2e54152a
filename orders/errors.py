from core.errors import Conflict


class LimitReached(Conflict):
    code = "limit_reached"


class PriceChanged(Conflict):
    code = "price_changed"
    default_detail = "The total is no longer the one that was shown."


class OrderExpired(Conflict):
    code = "order_expired"
    default_detail = "The time to pay for this order has run out."

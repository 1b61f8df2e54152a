from core.errors import Conflict, ShopError


class PaymentDeclined(ShopError):
    status, code = 402, "payment_declined"
    default_detail = "The payment was declined."


class PaymentInProgress(Conflict):
    code = "payment_in_progress"
    default_detail = "A payment for this order is already under way."

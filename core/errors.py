"""Refusals that every door can show: as a problem document, a message or an exit code."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Self

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise


class ShopError(Exception):
    """A request that was refused. `extra` holds facts for machines, `detail` words for people."""

    status: ClassVar[int]
    code: ClassVar[str]
    default_detail: ClassVar[StrOrPromise] = _("The request was refused.")
    retry_after: int | None = None

    def __init__(self, detail: str = "", **extra: Any) -> None:
        self.detail = str(detail or self.default_detail)
        self.extra = extra
        super().__init__(self.detail)


class Invalid(ShopError):
    status, code = 400, "invalid"

    @classmethod
    def field(cls, name: str, message: str) -> Self:
        return cls.fields({name: [message]})

    @classmethod
    def fields(cls, errors: Mapping[str, Sequence[str]]) -> Self:
        name, messages = next(iter(errors.items()))
        return cls(f"{name}: {messages[0]}", errors=errors)


class NotAuthenticated(ShopError):
    status, code = 401, "not_authenticated"


class Forbidden(ShopError):
    status, code = 403, "forbidden"
    default_detail = _("You may not do this.")


class NotFound(ShopError):
    status, code = 404, "not_found"
    default_detail = _("Not found.")


class Conflict(ShopError):
    """The request is well formed, but the shop as it stands cannot grant it."""

    status = 409
    is_final = False  # Whether it tells the caller that asking again is no use.


class WrongState(Conflict):
    code, is_final = "wrong_state", True


class OrderRefused(Conflict):
    """Raised by a rule in `SHOP_ORDER_RULES`, with the reason that the buyer is shown."""

    code = "order_refused"
    default_detail = _("The shop cannot take this order.")


class Busy(Conflict):
    code = "busy"
    default_detail = _("Someone else is holding what this request needs. Try again.")
    retry_after = 1


class BodyTooSlow(ShopError):
    status, code = 408, "body_too_slow"
    default_detail = _("The request took too long to arrive. Check your connection and try again.")


class TooLarge(ShopError):
    status, code = 413, "too_large"
    default_detail = _("The request is too large.")


class IdempotencyKeyReused(ShopError):
    status, code = 422, "idempotency_key_reused"
    default_detail = _("This idempotency key was already used for a different request.")


class Throttled(ShopError):
    status, code = 429, "throttled"
    default_detail = _("Too many requests. Wait a moment and try again.")

    def __init__(self, detail: str = "", *, retry_after: int) -> None:
        super().__init__(detail)
        self.retry_after = retry_after


class Unavailable(ShopError):
    status, code = 503, "unavailable"
    default_detail = _("The shop cannot answer just now. Try again.")
    retry_after = 2


class DatabaseUnavailable(Unavailable):
    default_detail = _("The shop's database is not answering. Try again.")


class Crowded(Unavailable):
    default_detail = _("The shop is very busy. Try again.")

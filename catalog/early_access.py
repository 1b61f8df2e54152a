"""Setting up early access, and typing its code. `orders` decides who may order with it."""

import re
from collections.abc import Iterable
from datetime import datetime
from hashlib import sha256
from hmac import compare_digest

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.translation import gettext as _

from accounts.guests import require_account
from accounts.models import User
from catalog.cache import forget_on_commit
from catalog.models import EarlyAccess, EarlyAccessPass, Product
from catalog.selectors import one_of
from core.db import bounded_transaction
from core.errors import Forbidden, Invalid, NotFound
from core.rate_limits import RateLimit

MAX_EMAILS = 10_000
_WRONG_CODES, _WRONG_CODES_SECONDS = 5, 600
_SEPARATORS = re.compile(r'[\s,;|<>"\ufeff]+')


def read_emails(pasted: Iterable[str]) -> list[str]:
    """The addresses in these texts, in lower case and once each."""
    words = (word for text in pasted for word in _SEPARATORS.split(text.lower()) if word)
    emails = list(dict.fromkeys(words))
    if len(emails) > MAX_EMAILS:
        message = _("The list has %(count)s addresses, and the most is %(most)s.")
        facts = {"count": f"{len(emails):,}", "most": f"{MAX_EMAILS:,}"}
        raise Invalid.field("emails", message % facts)
    if wrong := [each for each in emails if not _is_email(each)]:
        message = _("Not an email address (%(count)d in all): %(some)s")
        some = ", ".join(each[:60] for each in wrong[:5])
        raise Invalid.field("emails", message % {"count": len(wrong), "some": some})
    return emails


def _is_email(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= 254


def require_usable(product: Product, starts_at: datetime, *, invites_anyone: bool) -> None:
    if not product.sale_starts_at or starts_at >= product.sale_starts_at:
        message = _("Early access must start before the sale does. Give the product a later start.")
        raise Invalid.field("starts_at", message)
    if not invites_anyone:
        raise Invalid.field("emails", _("Invite past buyers, list some addresses or set a code."))


def set_early_access(
    *,
    product_id: int,
    starts_at: datetime,
    emails: Iterable[str] = (),
    past_buyers: bool = False,
    code: str = "",
    units: int | None = None,
) -> EarlyAccess:
    """Replaces the terms that the product had. Orders placed under them still count."""
    product, listed = one_of(Product.objects.all(), pk=product_id), read_emails(emails)
    require_usable(product, starts_at, invites_anyone=bool(listed or past_buyers or code))
    invited = {"emails": listed, "past_buyers": past_buyers, "code": code}
    with bounded_transaction():
        forget_on_commit()
        return EarlyAccess.objects.update_or_create(
            product=product, defaults={"starts_at": starts_at, "units": units, **invited}
        )[0]


def get_early_access(product_id: int) -> EarlyAccess:
    published = EarlyAccess.objects.filter(product__status=Product.Status.PUBLISHED)
    if (access := published.defer("emails").filter(product=product_id).first()) is None:
        raise NotFound(_("This product has no early access."))
    return access


def code_digest(code: str) -> str:
    return sha256(code.strip().casefold().encode(errors="replace")).hexdigest()


def enter_code(*, customer: User, product_id: int, code: str, network: RateLimit) -> EarlyAccess:
    """`network` counts the guesses of all the accounts at the customer's network address."""
    require_account(customer)
    access, digest = get_early_access(product_id), code_digest(code)
    own = RateLimit("early_access_code", f"user:{customer.pk}", _WRONG_CODES, _WRONG_CODES_SECONDS)
    # Counted before the comparison, so that guesses sent at once cannot pass the limit together.
    network.check()
    own.add()
    network.add()
    if not access.code or not compare_digest(digest, code_digest(access.code)):
        raise Forbidden(_("That is not the code."))
    own.take_back()
    network.take_back()
    EarlyAccessPass.objects.bulk_create(
        [EarlyAccessPass(early_access=access, customer=customer, code_digest=digest)],
        update_conflicts=True,
        unique_fields=["early_access", "customer"],
        update_fields=["code_digest"],
    )
    return access

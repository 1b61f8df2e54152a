"""What staff do with a raffle: make it, move its times, and call it off."""

from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.cache import forget_on_commit
from catalog.events import watch_products
from catalog.models import Product
from catalog.services import lock_product
from core.db import bounded_transaction
from core.errors import Invalid, NotFound, WrongState
from core.outbox import publish
from core.validation import clean_fields
from drops.draws import missed_turns
from drops.models import Raffle, Stage
from drops.services.claims import update_claims_of
from drops.services.locks import lock_raffle

# Enough for a statement over all the entries of a very large raffle.
WHOLE_RAFFLE_SECONDS = 600


def create_raffle(*, product_id: int, **fields: Any) -> Raffle:
    """From now until it is finished, the product cannot be ordered in the usual way."""
    fields = clean_fields(Raffle, fields, required=["entries_close_at", "pay_within_seconds"])
    with bounded_transaction():
        try:
            raffle = Raffle(product=lock_product(product_id), **fields)
        except NotFound as missing:
            raise Invalid.field("product", missing.detail) from None
        if raffle.product.in_raffle:
            raise WrongState(_("This product has a raffle that is not finished."))
        if set_ := raffle.product.variants.filter(is_set=True).first():
            problem = _("%(title)s is a set, and a set cannot be raffled.")
            raise Invalid.field("product", problem % {"title": set_})
        if uncounted := raffle.product.variants.filter(stock=None).first():
            problem = _("%(title)s is not counted, so everybody would win. Give it a stock first.")
            raise Invalid.field("product", problem % {"title": uncounted})
        _require_usable_window(raffle)
        raffle.save()
        _flag(raffle, in_raffle=True)
    return raffle


def update_raffle(*, raffle_id: int, **fields: Any) -> Raffle:
    """Offers that were made keep their deadlines."""
    fields = clean_fields(Raffle, fields)
    with bounded_transaction():
        raffle = lock_raffle(raffle_id)
        changed = {name for name, value in fields.items() if getattr(raffle, name) != value}
        moves_window = changed - {"pay_within_seconds"}
        if changed and raffle.finished_at:
            raise WrongState(_("This raffle is finished."))
        if moves_window and raffle.drawn_at:
            raise WrongState(_("This raffle has been drawn, so its times cannot change."))
        for name in changed:
            setattr(raffle, name, fields[name])
        if moves_window:
            _require_usable_window(raffle)
        raffle.save(update_fields=changed)
        forget_on_commit()
    return raffle


def call_off_raffle(*, raffle_id: int) -> Raffle:
    """Only before the draw, so that nobody can throw away a result that they do not like."""
    with bounded_transaction(seconds=WHOLE_RAFFLE_SECONDS):
        raffle = lock_raffle(raffle_id, against_entrants=True)
        if raffle.drawn_at:
            raise WrongState(_("This raffle has been drawn, so it cannot be called off."))
        if not raffle.finished_at:
            finish(raffle)
    return raffle


def finish(raffle: Raffle) -> None:
    """Under the raffle's lock. Those who still wait have lost, and what is left goes on sale."""
    raffle.finished_at = timezone.now()
    raffle.save(update_fields=["finished_at"])
    _explain_missed_turns(raffle)
    raffle.entries.filter(stage=Stage.WAITING).update(
        stage=Stage.LOST, notify_at=raffle.finished_at
    )
    publish("raffle.finished", {"raffle": raffle.pk, "product": raffle.product_id})
    _flag(raffle, in_raffle=False)


def _explain_missed_turns(raffle: Raffle) -> None:
    """An offer may have failed again and again, while those of lower ranks were made."""
    for entries in missed_turns(raffle).values():
        entries.filter(stage=Stage.WAITING).update(reason=_("The sale ended first."))


def _flag(raffle: Raffle, *, in_raffle: bool) -> None:
    watch_products([raffle.product_id])
    Product.objects.filter(pk=raffle.product_id).update(in_raffle=in_raffle)
    update_claims_of(raffle)
    forget_on_commit()


def _require_usable_window(raffle: Raffle) -> None:
    closes_at, sale_ends_at = raffle.entries_close_at, raffle.product.sale_ends_at
    if closes_at <= raffle.entries_open_at:
        problem = _("Entries must close after they open, and that is now unless you set a time.")
    elif sale_ends_at and closes_at >= sale_ends_at:
        problem = _("Entries must close before the product's sale ends.")
    elif (announced_at := raffle.product.announced_at) and closes_at <= announced_at:
        problem = _("Entries must close after the product's drop is announced.")
    else:
        return
    raise Invalid.field("entries_close_at", problem)

"""A running raffle has the first claim on its stock: before a waitlist, a swap or any buyer.

Ordering cannot ask this app, so the claim is copied to `Stock.raffled`.
"""

from collections.abc import Collection

from django.db.models import Exists, F, OuterRef, Q

from catalog.cache import forget_on_commit
from catalog.models import Variant
from core.db import bounded_transaction, check_foreign_keys_now
from drops.models import Entry, Raffle, Stage
from inventory import services as inventory
from inventory.locks import lock_stock
from inventory.models import Stock


def update_claims_of(raffle: Raffle) -> None:
    """Last in its transaction, because it locks stock."""
    counted = Variant.objects.filter(product=raffle.product_id, stock__isnull=False)
    _update(set(counted.values_list("stock", flat=True)))


def update_claims() -> None:
    """Frees the sizes that nobody waits for after a draw, and claims those added to a raffle."""
    marked = set(Stock.objects.filter(raffled=True).values_list("pk", flat=True))
    if outdated := marked ^ _claimed():
        with bounded_transaction():
            _update(outdated)
            forget_on_commit()


def _update(stock_ids: Collection[int]) -> None:
    check_foreign_keys_now()
    # Another raffle may share these rows, so the claims are read under their lock.
    lock_stock(stock_ids)
    inventory.set_raffled(stock_ids, claimed=_claimed())


def _claimed() -> set[int]:
    """All of a raffle's rows until its draw, and then those that an entrant still waits for."""
    running = Raffle.objects.filter(finished_at=None)
    sizes = running.annotate(size=F("product__variants"), row=F("product__variants__stock"))
    waiting = Entry.objects.filter(
        raffle=OuterRef("pk"), variant=OuterRef("size"), stage=Stage.WAITING, rank__isnull=False
    )
    needed = sizes.filter(Q(drawn_at=None) | Exists(waiting), row__isnull=False)
    return set(needed.values_list("row", flat=True))

"""A raffle from its close onwards: the draw, the offers in order of rank, and the end.

Each step is one transaction, so any number of workers may run this, and one may die anywhere.
"""

from collections import defaultdict
from functools import partial

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from catalog.cache import forget_on_commit
from catalog.models import Product, Variant
from catalog.sale_rules import is_over
from core.db import bounded_transaction
from core.errors import WrongState
from core.outbox import publish
from drops.draws import digest_of_tickets, rank_tickets
from drops.models import Entry, Raffle, Stage
from drops.services.claims import update_claims
from drops.services.eligibility import require_taking_entries
from drops.services.locks import lock_raffle
from drops.services.offers import ROUND, make_offers, pass_over
from drops.services.raffles import WHOLE_RAFFLE_SECONDS, call_off_raffle, finish, update_raffle
from inventory.models import Stock
from orders.models import Order
from orders.sweeping import Sweep


def run_raffles() -> Sweep:
    sweep = Sweep()
    now, running = timezone.now(), Raffle.objects.filter(finished_at=None)
    # Nobody could be offered a unit, and a later sale of the product must not revive the raffle.
    outlived = running.filter(
        drawn_at=None,
        product__sale_ends_at__lte=now,
        entries_close_at__gte=F("product__sale_ends_at"),
    )
    for raffle in outlived:
        sweep.attempt(f"Raffle {raffle.pk}", _call_off, raffle)
    closed = running.filter(entries_close_at__lte=now)
    for raffle in closed.order_by("entries_close_at"):
        sweep.attempt(f"Raffle {raffle.pk}", _run, raffle)
    update_claims()
    return sweep


def draw_now(*, raffle_id: int) -> Raffle:
    """Close the entries ahead of time, and draw. The next sweep makes the offers."""
    with bounded_transaction():
        raffle = lock_raffle(raffle_id)
        if raffle.drawn_at:
            raise WrongState(_("This raffle has been drawn already."))
        require_taking_entries(raffle)
        update_raffle(raffle_id=raffle_id, entries_close_at=timezone.now())
    return draw(raffle_id)


def _call_off(raffle: Raffle) -> bool:
    return call_off_raffle(raffle_id=raffle.pk).is_called_off


def _run(raffle: Raffle) -> bool:
    if not raffle.drawn_at:
        raffle = draw(raffle.pk)
    if not raffle.drawn_at or raffle.finished_at:
        return False
    while winners := _next_winners(raffle):
        offered, refused = make_offers(
            winners,
            hold_seconds=raffle.pay_within_seconds,
            lock_first=partial(lock_raffle, raffle.pk),
        )
        for entry, reason in refused.items():
            pass_over(entry, reason)
        if not (offered or refused):
            break  # The sale is paused, or a row is busy. The next sweep tries again.
    return _finish_if_over(raffle.pk)


def draw(raffle_id: int) -> Raffle:
    """Rank the tickets by the SHA-256 of `seed:ticket`. Only the first call does anything."""
    with bounded_transaction(seconds=WHOLE_RAFFLE_SECONDS):
        raffle = lock_raffle(raffle_id, against_entrants=True)
        if raffle.status != Raffle.Status.OPEN or raffle.takes_entries:
            return raffle
        entries = rank_tickets(raffle)
        raffle.drawn_at, raffle.drawn_digest = timezone.now(), digest_of_tickets(raffle)
        raffle.save(update_fields=["drawn_at", "drawn_digest"])
        facts = {"raffle": raffle.pk, "product": raffle.product_id, "entries": entries}
        publish("raffle.drawn", {**facts, "commitment": raffle.commitment, "seed": raffle.seed})
        forget_on_commit()
    return raffle


def _next_winners(raffle: Raffle) -> list[Entry]:
    """As many of the best who still wait as each size has units for, the best first."""
    sharing: defaultdict[Stock | None, list[Variant]] = defaultdict(list)
    for variant in Variant.objects.filter(product=raffle.product_id).select_related("stock"):
        sharing[variant.stock].append(variant)
    waiting = raffle.entries.filter(stage=Stage.WAITING, rank__isnull=False)
    waiting = waiting.select_related("customer").order_by("rank")
    winners: list[Entry] = []
    for stock, variants in sharing.items():
        if free := min(stock.available, ROUND) if stock else ROUND:
            winners += waiting.filter(variant__in=variants)[:free]
    # Further on, a size with more than a round of units has better ranks that were not read.
    return sorted(winners, key=lambda entry: entry.rank or 0)[:ROUND]


def _finish_if_over(raffle_id: int) -> bool:
    with bounded_transaction(seconds=WHOLE_RAFFLE_SECONDS):
        raffle = lock_raffle(raffle_id)
        if raffle.finished_at:
            return False
        # Once the sale is over it waits for no open offer, or it would run on into the next sale.
        goes_on = not is_over(Product.objects.get(pk=raffle.product_id), timezone.now())
        # No offer is made under this lock. One may lapse, so the stock is read after the offers.
        open_offers = raffle.entries.filter(order__status=Order.Status.PENDING)
        if goes_on and (open_offers.exists() or _next_winners(raffle)):
            return False
        finish(raffle)
    return True

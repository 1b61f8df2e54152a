from collections.abc import Iterator

from django.db.models import Count, Exists, F, OuterRef, Q, Subquery, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

from catalog.models import DropItem, EarlyAccess, Product
from catalog.sale_edits import rules_of
from core.audit import Difference
from drops.draws import count_misranked, digest_of_tickets, missed_turns
from drops.models import Entry, Place, Raffle, Stage
from drops.models.raffles import COUNTED, commitment_to
from inventory.models import Stock
from orders.limits.early_access import lines_under
from orders.models import Order, OrderLine
from orders.models.lines import KEPT_UNITS
from orders.models.order import ERASED


def differences() -> Iterator[Difference]:
    yield from _waiting_against_places()
    yield from _flags_against_raffles()
    yield from _offers_against_orders()
    yield from _offers_against_their_people()
    yield from _offers_against_ranks()
    for raffle in Raffle.objects.order_by("pk"):
        yield from _draw_against_seed(raffle)
        yield from _winners_against_ranks(raffle)
    yield from _early_orders_against_caps()
    yield from _products_against_drops()


def _waiting_against_places() -> Iterator[Difference]:
    places = Place.objects.filter(stock=OuterRef("pk"), stage=Stage.WAITING).values("stock")
    counted = Coalesce(Subquery(places.annotate(n=Count("pk")).values("n")), 0)
    for stock in Stock.objects.annotate(places=counted).exclude(waiting=F("places")):
        detail = f"waiting is {stock.waiting}, but its waitlist has {stock.places} places"
        yield Difference("stock_waiting", f"stock {stock.pk}", detail)


def _flags_against_raffles() -> Iterator[Difference]:
    running = Exists(Raffle.objects.filter(product=OuterRef("pk"), finished_at=None))
    for product in Product.objects.exclude(in_raffle=running):
        detail = f"in_raffle is {product.in_raffle}, which its raffles contradict"
        yield Difference("raffle_flag", f"product {product.pk}", detail)


def _offers_against_orders() -> Iterator[Difference]:
    for model in (Entry, Place):
        name = model.__name__.lower()
        for row in model.objects.filter(stage=Stage.OFFERED).exclude(order__origin=model.origin):
            yield Difference("offer_order", f"{name} {row.pk}", "it is offered, with no such order")
        orders = Order.objects.filter(origin=model.origin)
        for order in orders.exclude(Exists(model.objects.filter(order=OuterRef("pk")))):
            yield Difference("offer_order", f"order {order.pk}", f"it was offered to no {name}")
        with_orders = model.objects.filter(order__isnull=False)
        # Whoever leaves a waitlist with an open offer is withdrawn.
        for row in with_orders.exclude(stage__in=[Stage.OFFERED, Stage.WITHDRAWN]):
            detail = f"it is {row.stage}, but has order {row.order_id}"
            yield Difference("offer_order", f"{name} {row.pk}", detail)
        shared = with_orders.values_list("order").annotate(n=Count("pk")).filter(n__gt=1)
        for order_id, count in shared:
            yield Difference("offer_order", f"order {order_id}", f"it was offered {count} times")


def _offers_against_their_people() -> Iterator[Difference]:
    """An erasure may take the order from an account that stays, and a swap changes the size."""
    for model in (Entry, Place):
        offered = model.objects.filter(order__isnull=False)
        name = model.__name__.lower()
        owners = offered.alias(own=Coalesce("customer", 0), theirs=Coalesce("order__customer", 0))
        erased = Order.objects.filter(ERASED, pk=OuterRef("order"))
        for row in owners.exclude(own=F("theirs")).exclude(Exists(erased)):
            detail = f"its offer, order {row.order_id}, belongs to another customer"
            yield Difference("offer_owner", f"{name} {row.pk}", detail)
        lines = OrderLine.objects.filter(order=OuterRef("order"))
        other = lines.exclude(variant=OuterRef("variant"), quantity=1)
        for row in offered.filter(Exists(other), order__swaps=None):
            detail = f"its offer, order {row.order_id}, is not for one unit of its size"
            yield Difference("offer_goods", f"{name} {row.pk}", detail)


def _draw_against_seed(raffle: Raffle) -> Iterator[Difference]:
    subject = f"raffle {raffle.pk}"
    if commitment_to(raffle.secret_seed) != raffle.commitment:
        yield Difference("raffle_seed", subject, "its seed is not the one that it committed to")
    if not raffle.drawn_at:
        return
    if digest_of_tickets(raffle) != raffle.drawn_digest:
        yield Difference("raffle_tickets", subject, "its tickets are not those that were drawn")
    if count := count_misranked(raffle):
        yield Difference("raffle_rank", subject, f"{count} ranks do not follow from its seed")


def _winners_against_ranks(raffle: Raffle) -> Iterator[Difference]:
    for variant_id, entries in missed_turns(raffle).items():
        missed = list(entries.order_by("rank"))
        if missed and not raffle.finished_at:
            # An offer that failed is made again, so it is no damage while its unit is free.
            stock = Stock.objects.filter(variants=variant_id).first()
            served = [each for each in missed if each.stage == Stage.WAITING]
            served = served[: stock.available] if stock else served
            missed = [each for each in missed if each not in served]
        for entry in missed:
            detail = f"rank {entry.rank} had no offer, though a lower rank of its size had one"
            yield Difference("raffle_winner", f"entry {entry.pk}", detail)
    if raffle.finished_at:
        for entry in raffle.entries.filter(stage=Stage.WAITING):
            yield Difference("raffle_winner", f"entry {entry.pk}", "it waits in a finished raffle")


def _offers_against_ranks() -> Iterator[Difference]:
    drawn = Q(raffle__drawn_at__isnull=False)
    unranked_winner = Q(order__isnull=False, rank=None)
    for entry in Entry.objects.filter((drawn & COUNTED) ^ Q(rank__isnull=False) | unranked_winner):
        yield Difference("raffle_rank", f"entry {entry.pk}", "its rank does not fit its draw")


def _early_orders_against_caps() -> Iterator[Difference]:
    """A cap may be lowered below what was ordered, so only orders since the last edit count."""
    capped = EarlyAccess.objects.filter(units__isnull=False).select_related("product", "drop")
    for access in capped.defer("emails"):
        owner, cap = access.owner, access.units or 0
        if not (owner.opens_at and owner.early_access_at) or owner.sale_id != access.sale_id:
            continue  # The opening that it belonged to is no longer known.
        lines = lines_under(access).filter(
            order__origin="",
            order__created_at__gte=access.updated_at,
            order__created_at__lt=owner.opens_at,
        )
        # Late money is not capped once the sale is open.
        lines = lines.exclude(order__paid_at__gte=owner.opens_at)
        if (units := lines.aggregate(units=Sum(KEPT_UNITS, default=0))["units"]) > cap:
            detail = f"{units} units were ordered before its opening, and the cap is {cap}"
            kind = "drop" if access.drop_id else "product"
            yield Difference("early_access_cap", f"{kind} {owner.pk}", detail)


def _products_against_drops() -> Iterator[Difference]:
    for product in Product.objects.exclude(drop=None).select_related("drop"):
        rules = rules_of(product.drop)  # type: ignore[arg-type]
        if wrong := [name for name, value in rules.items() if getattr(product, name) != value]:
            detail = f"it differs from drop {product.drop_id} in {', '.join(wrong)}"
            yield Difference("drop_rules", f"product {product.pk}", detail)
    running = Q(drop__ends_at=None) | Q(drop__ends_at__gt=timezone.now())
    for item in DropItem.objects.filter(running).exclude(product__drop=F("drop")):
        detail = f"drop {item.drop_id} has not ended and lists it, but does not set its rules"
        yield Difference("drop_rules", f"product {item.product_id}", detail)

from collections.abc import Iterator

from django.db.models import Count, Exists, F, OuterRef, Q, Subquery, Sum
from django.db.models.functions import Coalesce

from catalog.models import EarlyAccess, Product
from core.audit import Difference
from drops.models import Entry, Place, Raffle, Stage
from drops.models.raffles import COUNTED
from inventory.models import Stock
from orders.models import Order, OrderLine
from orders.models.lines import KEPT_UNITS, USES_UP_LIMITS


def differences() -> Iterator[Difference]:
    yield from _waiting_against_places()
    yield from _flags_against_raffles()
    yield from _offers_against_orders()
    yield from _offers_against_ranks()
    yield from _early_orders_against_caps()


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


def _offers_against_ranks() -> Iterator[Difference]:
    drawn = Q(raffle__drawn_at__isnull=False)
    for entry in Entry.objects.filter((drawn & COUNTED) ^ Q(rank__isnull=False)):
        yield Difference("raffle_rank", f"entry {entry.pk}", "its rank does not fit its draw")


def _early_orders_against_caps() -> Iterator[Difference]:
    """A cap may be lowered below what was ordered, so only orders since the last edit count."""
    capped = EarlyAccess.objects.filter(units__isnull=False, product__sale_starts_at__isnull=False)
    terms = capped.values_list("product", "units", "updated_at", "product__sale_starts_at")
    for product_id, cap, since, opening in terms:
        lines = OrderLine.objects.filter(
            USES_UP_LIMITS,
            variant__product=product_id,
            order__origin="",
            order__created_at__gte=since,
            order__created_at__lt=opening,
        )
        lines = lines.exclude(order__paid_at__gte=opening)  # Late money is not capped by then.
        if (units := lines.aggregate(units=Sum(KEPT_UNITS, default=0))["units"]) > cap:
            detail = f"{units} units were ordered before its opening, and the cap is {cap}"
            yield Difference("early_access_cap", f"product {product_id}", detail)

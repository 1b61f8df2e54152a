"""What the survey's shop makes through its services: a row of each kind, and very large records."""

from uuid import uuid4

from allauth.account.models import EmailAddress
from django.db import connection
from django.utils import timezone

from accounts.models import User
from benchmarks.scale.copies import DROP_SIZES, FULL_ORDERS
from catalog.collections import MAX_PRODUCTS, save_collection
from catalog.models import Drop, Product, Variant
from catalog.services import MAX_VARIANTS, create_product
from core.models import Delivery, Event, WebhookEndpoint
from coupons.models import Claim, Coupon
from drops.models import Entry, Place, Raffle, Reminder
from drops.services import create_drop
from likes.services import like
from operations.demo.branding import add_brand, add_home_page, add_pages, add_size_guide
from operations.demo.catalogue import add_catalogue
from operations.demo.drops import add_drops
from orders import services

BUYER, OWNER = "buyer@example.com", "owner@example.com"
WIDEST, WIDE, EVERYTHING = "widest", "wide", "everything"

_ADDRESS = {
    "name": "Alex Kim",
    "line1": "1 Hauptstrasse",
    "city": "Berlin",
    "postal_code": "10115",
    "country": "DE",
}


def add_originals() -> None:
    """The first row of each table, which `copies.py` multiplies, and the demo's examples."""
    buyer = User.objects.create(email=BUYER)
    EmailAddress.objects.create(user=buyer, email=BUYER, verified=True, primary=True)
    product = _product("dropped", DROP_SIZES)
    create_drop(title="Running", products=[product.pk], starts_at=timezone.now())
    _ship(buyer, list(product.variants.all()[:1]))
    for add in (add_catalogue, add_drops, add_pages, add_size_guide, add_home_page, add_brand):
        add()
    raffle = Raffle.objects.earliest("pk")
    Entry.objects.create(raffle=raffle, customer=buyer, variant=raffle.product.variants.all()[0])
    awaited = Variant.objects.filter(product__waitlist=True).earliest("pk")
    Place.objects.create(customer=buyer, variant=awaited, stock=awaited.stock)
    Reminder.objects.create(customer=buyer, drop=Drop.objects.latest("starts_at"))
    Claim.objects.create(customer=buyer, coupon=Coupon.objects.earliest("pk"))
    like(user_id=buyer.pk, target_type="product", target_id=product.pk)
    # It is switched off and has had all its deliveries, so no task calls it.
    endpoint = WebhookEndpoint.objects.create(url="https://shop.invalid/", topics=[], active=False)
    event = Event.objects.earliest("pk")
    Delivery.objects.create(event=event, endpoint=endpoint, status=Delivery.Status.DELIVERED)


def add_large_records(orders: int) -> None:
    """In the largest shop, each is as large as the shop allows or a buyer would make it."""

    def scaled(most: int) -> int:
        return max(most * orders // FULL_ORDERS, 2)

    User.objects.create(email=OWNER, is_staff=True, is_superuser=True)
    listed = Product.objects.order_by("-pk").values_list("pk", flat=True)[: scaled(MAX_PRODUCTS)]
    save_collection(title="Everything", slug=EVERYTHING, products=list(listed), published=True)
    _product(WIDEST, scaled(MAX_VARIANTS))
    _product(WIDE, scaled(500))
    buyer, sizes = User.objects.get(email=BUYER), _product("sizes", scaled(100)).variants.all()
    _buy(buyer, list(sizes))
    _ship(buyer, list(sizes))
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def _product(handle: str, sizes: int) -> Product:
    variants = [{"price": 1000, "stock": 10**5, "options": {"Size": str(n)}} for n in range(sizes)]
    return create_product(title=handle, handle=handle, variants=variants, actor=OWNER)


def _ship(buyer: User, variants: list[Variant]) -> None:
    services.ship_order(order_id=_buy(buyer, variants), actor=OWNER, tracking_number="1")


def _buy(buyer: User, variants: list[Variant]) -> int:
    order = services.place_order(
        customer=buyer,
        request_id=str(uuid4()),
        lines=[services.Line(variant.pk, 1) for variant in variants],
        terms=services.Terms(address=_ADDRESS),
    ).order
    services.pay_order(customer=buyer, order_id=order.pk, details={"token": "ok"})
    return order.pk

"""A small catalogue with each way to sell, two collections and a coupon."""

from datetime import timedelta
from typing import Any

from django.templatetags.static import static
from django.utils import timezone

from catalog.collections import save_collection
from catalog.early_access import set_early_access
from catalog.models import Collection, Product
from catalog.services import create_product
from core.money import decimal_places
from coupons.models import Coupon
from coupons.services import create_coupon
from drops.services import create_raffle

_SIZES = {"S": 20, "M": 40, "L": 40, "XL": 15}
_SHOE_SIZES = {"39": 40, "40": 80, "41": 120, "42": 120, "43": 90, "44": 50}

# Title, picture, brand, price, stock or stock by size, description.
_GOODS: list[tuple[str, str, str, int, int | dict[str, int], str]] = [
    ("Studio Hoodie", "hoodie", "Fieldnote", 85, _SIZES, "Loopback cotton, cut roomy."),
    # The README's example orders this, as variant 9.
    ("Trail Bottle", "bottle", "Fieldnote", 28, 120, "Double-walled steel. Holds 750 ml."),
    ("Pacer Socks", "socks", "Emberline", 14, {"36-41": 90, "42-47": 90}, "Cushioned merino."),
    ("Bolt Tee", "tee", "Emberline", 35, _SIZES, "Organic jersey with a printed bolt."),
]
_FORMER_PRICES = {"hoodie": 110}


def add_catalogue() -> None:
    limited = [*_add_waitlist_and_raffle(), _add_early_access(), _add_pre_order()]
    goods = [_add(*each) for each in _GOODS]
    _add("Ridge Shorts", "shorts", "Emberline", 55, _SIZES, "Light, lined, with a key pocket.")
    _add("Dawn Shell", "jacket", "Emberline", 140, _SIZES, "Keeps the wind out, and packs small.")
    _add(
        *("Ember Runner 01", "shoe", "Emberline", 180, _SHOE_SIZES),
        "Five hundred pairs, made once. The first 100 to claim <b>LAUNCH20</b> save 20.",
        limit_per_customer=1,
    )
    _add_collection("Everyday", "What we wear and carry between drops.", goods)
    _add_collection("Limited", "By raffle, waitlist, early access or pre-order.", limited)
    if not Coupon.objects.filter(code__iexact="LAUNCH20").exists():
        create_coupon(code="LAUNCH20", amount_off=_minor(20), quantity=100)


def _add_collection(title: str, description: str, products: list[Product]) -> None:
    if not Collection.objects.filter(slug=title.lower()).exists():
        save_collection(
            title=title,
            slug=title.lower(),
            description=f"<p>{description}</p>",
            products=[product.pk for product in products],
        )


def _add_pre_order() -> Product:
    return _add(
        *("Market Tote", "tote", "Fieldnote", 24, 200),
        "Heavy canvas, with a pocket for your keys. The next batch is being sewn.",
        ships_on=timezone.localdate() + timedelta(days=30),
    )


def _add_waitlist_and_raffle() -> list[Product]:
    awaited = _add(
        *("Night Shift LP", "record", "Low Tide", 32, 0),
        "Ten tracks on 180 g vinyl. Join the waitlist, and the next copy is held for you.",
        waitlist=True,
    )
    raffled = _add(
        *("Sunrise Print", "print", "Low Tide", 45, 25),
        "Four colours, screen-printed and numbered. Sold by raffle, one a person.",
        limit_per_customer=1,
        limit_by=["email"],
    )
    closes_at = timezone.now() + timedelta(minutes=15)
    create_raffle(product_id=raffled.pk, entries_close_at=closes_at, pay_within_seconds=3600)
    return [raffled, awaited]


def _add_early_access() -> Product:
    now = timezone.now()
    early = _add(
        *("Six-Panel Cap", "cap", "Emberline", 30, 60),
        "Washed cotton with a brass buckle. Past buyers and the code <b>FRIENDS</b> get in early.",
        sale_starts_at=now + timedelta(days=1),
    )
    set_early_access(product_id=early.pk, starts_at=now, past_buyers=True, code="FRIENDS", units=20)
    return early


def _add(
    title: str,
    picture: str,
    brand: str,
    price: int,
    stock: int | dict[str, int],
    description: str,
    **rules: Any,
) -> Product:
    sizes = stock if isinstance(stock, dict) else {"": stock}
    former_price = _FORMER_PRICES.get(picture)
    return create_product(
        title=title,
        brand=brand,
        description=f"<p>{description}</p>",
        images=[{"url": static(f"shop/demo/{picture}.svg"), "alt": title}],
        variants=[
            {
                "sku": f"{picture}-{size}".strip("-").upper(),
                "options": {"Size": size} if size else {},
                "price": _minor(price),
                "compare_at_price": _minor(former_price) if former_price else None,
                "stock": units,
            }
            for size, units in sizes.items()
        ],
        actor="demo",
        **rules,
    )


def _minor(whole: int) -> int:
    """Currencies without decimals have small units, so 180 becomes 18,000 there too."""
    return int(whole * 10 ** (decimal_places() or 2))

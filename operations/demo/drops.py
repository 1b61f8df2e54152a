"""A drop of three products that opens in two minutes, and three that are over."""

from datetime import timedelta

from django.templatetags.static import static
from django.utils import timezone

from catalog.models import Drop, Product
from catalog.services import update_product
from drops.services import create_drop

# Title, days since it opened, and the product, which has since become an everyday one.
_PAST = [
    ("Studio Days", 45, "studio-hoodie"),
    ("Bolt", 110, "bolt-tee"),
    ("Pace Yourself", 180, "pacer-socks"),
]


def add_drops() -> None:
    if Drop.objects.exists():
        return
    now, ids = timezone.now(), dict(Product.objects.values_list("handle", "pk"))
    for title, days, handle in _PAST:
        opening = now - timedelta(days=days)
        create_drop(
            title=title, products=[ids[handle]], starts_at=opening, ends_at=opening + timedelta(3)
        )
        update_product(product_id=ids[handle], sale_starts_at=None, sale_ends_at=None)
    create_drop(
        title="First Light",
        slug="first-light",
        story="<p>A shoe, a shell and a pair of shorts for the hour before the town wakes. "
        "Each is made once.</p>",
        picture_url=static("shop/demo/campaign.svg"),
        products=[ids["ember-runner-01"], ids["dawn-shell"], ids["ridge-shorts"]],
        starts_at=now + timedelta(minutes=2),
        admit_per_minute=60,
        limit_per_customer=3,
    )

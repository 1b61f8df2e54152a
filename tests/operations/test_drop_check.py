import html
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.early_access import set_early_access
from catalog.models import Drop, Product, Variant
from drops.models import Raffle
from drops.services import create_drop, update_drop
from inventory.models import Stock
from operations.drop_check import check_drop
from orders.models import ShippingMethod
from orders.tasks import expire_reservations
from payments.refusals import note_refusal
from shop.testing.factories import make_product, make_staff, make_variant


def in_hours(hours):
    return timezone.now() + timedelta(hours=hours)


@pytest.fixture
def drop(settings):
    """Twenty units, in a shop with nothing amiss."""
    settings.SHOP_GATEWAY, settings.STRIPE_SECRET_KEY = "stripe", "sk_live_1"
    settings.EMAIL_BACKEND = "tests.backoffice.test_checklist.MailServer"
    ShippingMethod.objects.create(name="Post", price=500)
    expire_reservations()
    rules = {"starts_at": in_hours(24), "admit_per_minute": 300, "limit_per_customer": 2}
    return create_drop(title="A", products=[make_variant(stock=20).product_id], **rules)


def found(drop, mail_was_tested=True):
    findings = check_drop(Drop.objects.get(pk=drop.pk), mail_was_tested=mail_was_tested)
    return [finding.code for finding in findings]


def edit(drop, **fields):
    update_drop(drop_id=drop.pk, **fields)


def early(drop, hours=2, **terms):
    set_early_access(drop_id=drop.pk, starts_at=in_hours(hours), code="A", **terms)


def raffle(closes_in):
    times = {"entries_close_at": in_hours(closes_in), "pay_within_seconds": 60}
    Raffle.objects.create(product=Product.objects.get(), **times)


def another(drop, hours_later, pace=300):
    times = {"starts_at": drop.starts_at + timedelta(hours=hours_later)}
    create_drop(title="B", products=[make_product().pk], admit_per_minute=pace, **times)


def lasting(drop, minutes):
    edit(drop, admit_per_minute=1, ends_at=drop.starts_at + timedelta(minutes=minutes))


FAULTS = {
    "no_products": lambda drop: drop.items.all().delete(),
    "paused": lambda drop: edit(drop, paused=True),
    "video": lambda drop: edit(drop, video_url="https://example.com/watch?v=1"),
    "no_limit": lambda drop: edit(drop, limit_per_customer=None),
    "no_queue": lambda drop: edit(drop, admit_per_minute=None),
    "unpublished": lambda drop: Product.objects.update(status="draft"),
    "guests": lambda drop: Product.objects.update(buyers="anyone"),
    "limit_above_drop": lambda drop: Product.objects.update(limit_per_customer=3),
    "no_stock": lambda drop: Stock.objects.update(total=0),
    "empty_sizes": lambda drop: make_variant(product=Product.objects.get(), stock=0),
    "uncounted": lambda drop: Variant.objects.update(stock=None),
    "waitlist": lambda drop: Stock.objects.update(waiting=1),
    "free": lambda drop: Variant.objects.update(price=0),
    "raffle": lambda drop: raffle(30),
    "raffle_after_end": lambda drop: (raffle(30), Drop.objects.update(ends_at=in_hours(26))),
    "raffle_unannounced": lambda drop: (raffle(1), edit(drop, announced_at=in_hours(2))),
    "early_cap": lambda drop: early(drop, units=20),
    "early_unannounced": lambda drop: (early(drop, units=5), edit(drop, announced_at=in_hours(3))),
    "early_late": lambda drop: (early(drop, units=5), edit(drop, starts_at=in_hours(1))),
    "too_short": lambda drop: lasting(drop, 9),
    "too_fast": lambda drop: another(drop, 0.5),
    "no_shipping": lambda drop: ShippingMethod.objects.all().delete(),
    "gateway_refuses": lambda drop: note_refusal("stripe", "No such key"),
}


@pytest.mark.parametrize("code", FAULTS)
def test_each_fault_is_found_alone(drop, code):
    FAULTS[code](drop)
    assert found(drop) == [code]


def test_what_is_just_within_bounds_is_not_a_finding(drop):
    another(drop, 0, pace=200)
    another(drop, 2)
    early(drop, units=19)
    Product.objects.update(limit_per_customer=2)
    assert found(drop) == []
    lasting(drop, 10)
    assert found(drop) == []


def test_selling_out_is_no_fault(drop):
    edit(drop, starts_at=in_hours(-1))
    Stock.objects.update(sold=20)
    assert found(drop) == []


def test_the_shops_own_faults_are_found(drop, settings, monkeypatch):
    assert found(drop, mail_was_tested=False) == ["untested_mail"]
    settings.STRIPE_SECRET_KEY, settings.EMAIL_BACKEND = "sk_test_1", "core.mail.NoMailServer"
    monkeypatch.setattr("operations.readiness.last_beat", lambda: in_hours(-1))
    assert found(drop) == ["test_gateway", "no_mail", "no_worker"]
    monkeypatch.setattr("operations.drop_check.redis_failure", lambda: "NOPERM")
    assert found(drop)[-1] == "no_redis"


@pytest.mark.parametrize(("permissions", "pages"), [(None, 5), (["catalog.change_drop"], 0)])
def test_each_link_leads_to_a_field_or_to_a_page_that_opens(
    client, drop, settings, permissions, pages
):
    for code in ["paused", "no_limit", "no_stock", "raffle", "early_unannounced", "no_shipping"]:
        FAULTS[code](drop)
    settings.STRIPE_SECRET_KEY = "sk_test_1"
    client.force_login(make_staff(permissions))
    page = client.get(f"/admin/catalog/drop/{drop.pk}/change/").text
    check = page.partition('id="check"')[2].partition("</section>")[0]
    links = [html.unescape(link) for link in re.findall(r'href="([^"]+)"', check)]
    fields = [link[1:] for link in links if link.startswith("#")]
    assert [f'id="{field}"' in page for field in fields] == [True] * 3
    assert [client.get(link).status_code for link in links if link[0] != "#"] == [200] * pages

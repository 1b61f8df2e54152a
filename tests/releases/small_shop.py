"""Fills a database with a little of everything that a shop stores."""

from contextlib import suppress
from decimal import Decimal

from allauth.account.models import EmailAddress
from django.contrib.auth.models import Group, Permission
from django.test import override_settings

from accounts.api_keys import issue_key
from accounts.models import ApiKey, User
from accounts.services import create_administrator
from catalog.models import Variant
from catalog.services import add_variant, create_product
from catalog.stock import adjust_stock
from core.models import WebhookEndpoint
from core.outbox.delivering import deliver_to_handlers
from core.outbox.dispatching import dispatch_events
from coupons.services import claim_coupon, create_coupon
from likes.services import like
from orders import services
from orders.models import Order, ShippingMethod, TaxRate
from orders.services import Line, ReturnedUnits, Terms
from payments.errors import PaymentDeclined
from shop.testing.shopping import expire, pay, ship
from spreadsheets import jobs
from spreadsheets.tables import ReadOptions

OWNER, PACKER, ANN, BEN = (f"{name}@example.com" for name in ["owner", "packer", "ann", "ben"])
PASSWORD = "a password for tests"
ADDRESS = {"name": "Zoë Buyer", "line1": "1 High Street", "city": "Berlin", "country": "DE"}
ADJUSTMENT = {"delta": 5, "reason": "Found a box", "actor": OWNER, "request_id": "found"}
PRODUCT_FILE = (
    "Handle,Title,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price\n"
    "{0},The {0},{0},shopify,7,15.00\n"
)


# So that an unpaid order can still be paid whenever the tests run.
@override_settings(SHOP_HOLD_SECONDS=100 * 365 * 24 * 3600)
def fill():
    """Returns the secrets that the database keeps only as hashes."""
    api_key = _open_accounts()
    _stock_the_shelves()
    _sell()
    _leave_work_undone()
    return {"api_key": api_key}


def user(email):
    return User.objects.get(email=email)


def variant_id(sku):
    return Variant.objects.get(sku=sku).pk


def order(request_id):
    return Order.objects.get(request_id=request_id)


def terms(**more):
    return Terms(address=ADDRESS, shipping_method=ShippingMethod.objects.get().pk, **more)


def place(request_id, email=ANN, **more):
    lines = [Line(variant_id("TEE-M"), 3), Line(variant_id("ZINE"), 1)]
    return services.place_order(
        customer=user(email), request_id=request_id, lines=lines, terms=terms(**more)
    )


def check_out(request_id, email=BEN):
    return services.check_out(customer=user(email), request_id=request_id, terms=terms())


def return_one(request_id, order):
    return services.request_return(
        customer=order.customer,
        order_id=order.pk,
        request_id=request_id,
        lines=[ReturnedUnits(order.lines.get(sku="TEE-M").pk, 1)],
        reason="Too small",
    )


def _open_accounts():
    create_administrator(email=OWNER, password=PASSWORD)
    for email in [ANN, BEN, PACKER]:
        account = User.objects.create_user(email, PASSWORD, is_staff=email == PACKER)
        EmailAddress.objects.create(user=account, email=email, primary=True, verified=email != BEN)
    warehouse = Group.objects.create(name="Warehouse")
    warehouse.permissions.set(
        Permission.objects.filter(codename__in=["view_order", "change_order"])
    )
    user(PACKER).groups.add(warehouse)
    return issue_key(ApiKey(user=user(PACKER), name="Scanner"))


def _stock_the_shelves():
    sizes = [
        {"sku": f"TEE-{size}", "options": {"Size": size}, "price": 2499, "stock": 60}
        for size in "ML"
    ]
    tee = create_product(
        title="Café Tee",
        brand="Acme",
        description="<p>Heavy cotton.</p>",
        images=[{"url": "https://example.com/tee.png"}],
        limit_per_customer=50,
        variants=sizes,
        actor=OWNER,
    )
    wrapped = {"sku": "TEE-GIFT", "options": {"Size": "M, wrapped"}, "price": 2999, "stock": None}
    gift = add_variant(product_id=tee.pk, actor=OWNER, **wrapped)
    Variant.objects.filter(pk=gift.pk).update(stock=Variant.objects.get(sku="TEE-M").stock)
    uncounted = [{"sku": "ZINE", "price": 500, "stock": None}]
    create_product(title="Zine", variants=uncounted, actor=OWNER)
    queued = [{"sku": "PRINT", "price": 9000, "stock": 3}]
    create_product(title="Print", admit_per_minute=60, variants=queued, actor=OWNER)
    adjust_stock(variant_id=variant_id("TEE-L"), **ADJUSTMENT)
    jobs.confirm(job_id=_upload("cap").pk, actor=OWNER)

    ShippingMethod.objects.create(name="Post", price=490, countries=["DE"])
    TaxRate.objects.create(country="DE", percent=Decimal(19))
    create_coupon(code="TEN", percent_off=Decimal(10), quantity=5)
    for email in [ANN, BEN]:
        claim_coupon(customer_id=user(email).pk, code="TEN")
        like(user_id=user(email).pk, target_type="product", target_id=tee.pk)
    like(user_id=user(ANN).pk, target_type="brand", target_id=tee.brand_id)


def _sell():
    shipped = ship(pay(place("shipped", coupon="TEN").order), "TRACK-1")
    approved, rejected, _ = (
        return_one(name, shipped)[0] for name in ["approved", "rejected", "requested"]
    )
    services.approve_return(return_id=approved.pk, restock=True, actor=OWNER)
    services.reject_return(return_id=rejected.pk, actor=OWNER)
    services.pack_order(order_id=pay(place("packing").order).pk, actor=OWNER)
    services.cancel_order(customer=user(ANN), order_id=pay(place("refunded").order).pk)
    services.cancel_order(customer=user(ANN), order_id=place("cancelled").order.pk)
    expire(place("expired").order)
    services.set_cart_line(customer=user(BEN), variant_id=variant_id("TEE-GIFT"), quantity=2)
    pay(check_out("from-cart").order)
    dispatch_events()
    deliver_to_handlers()


def _leave_work_undone():
    WebhookEndpoint.objects.create(url="https://erp.invalid/", topics=["order.paid"], active=False)
    pay(place("mail-waiting").order)
    dispatch_events()
    pay(place("event-waiting", BEN).order)
    pay(place("answer-lost").order, token="lost")
    with suppress(PaymentDeclined):
        pay(place("pending").order, token="decline")
    services.set_cart_line(customer=user(ANN), variant_id=variant_id("TEE-L"), quantity=2)
    _upload("scarf")


def _upload(handle):
    return jobs.upload(
        kind="products",
        name=f"{handle}.csv",
        content=PRODUCT_FILE.format(handle).encode(),
        options=ReadOptions(),
        user=user(OWNER),
    )

"""Adds a drop and the week after it to the small shop. Records have these from 0.2.0 on."""

from decimal import Decimal

from allauth.account.models import EmailAddress
from allauth.mfa.recovery_codes.internal.auth import RecoveryCodes
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.test import override_settings

from accounts.guests import create_guest
from accounts.models import User
from catalog.collections import save_collection
from catalog.models import Variant
from catalog.photos import upload_photo
from catalog.services import create_product
from drops.services import add_reminder
from orders.links import key_for
from orders.models import TaxRate
from orders.refunds import send
from payments.gateways import sandbox_dashboard
from payments.models import Payment
from shop.testing import shopping
from shop.testing.shopping import fresh, pay, ship
from spreadsheets import jobs
from spreadsheets.tables import ReadOptions
from tests.releases.small_shop import OWNER, PASSWORD, terms, user
from tests.spreadsheets.samples import as_csv, records, run
from tests.support import candidates, order_changes
from tests.support.addresses import BERLIN
from tests.support.early_access import open_early, upcoming_variant
from tests.support.pages import write_page
from tests.support.pictures import picture_file

CLERK, GUEST = "clerk@example.com", "guest@example.com"
CAT, DAN, EVE = FANS = [f"{name}@example.com" for name in ["cat", "dan", "eve"]]


@override_settings(SHOP_HOLD_SECONDS=100 * 365 * 24 * 3600)
def fill():
    """Returns what only its owner knows."""
    for email in [*FANS, CLERK]:
        account = User.objects.create_user(email, PASSWORD, is_staff=email == CLERK)
        EmailAddress.objects.create(user=account, email=email, primary=True, verified=True)
    TOTP.activate(user(CLERK), secret := generate_totp_secret())
    codes = RecoveryCodes.activate(user(CLERK)).get_unused_codes()
    _stock_the_shelves()
    _choose_who_buys()
    link = _sell_to_a_guest()
    _change_orders()
    _move_money_outside()
    _upload_files()
    return {"authenticator_secret": secret, "recovery_code": codes[0], "guest_link": link}


def variant(sku):
    return Variant.objects.get(sku=sku)


def delivery():
    return {"address": BERLIN, "shipping_method": terms().shipping_method}


def buy(request_id, *wanted, email=CAT):
    return pay(shopping.place(*wanted, customer=user(email), key=request_id, **delivery()))


def _stock_the_shelves():
    def product(title, *skus, stock, **fields):
        variants = [
            {"sku": sku, "options": {"Size": sku[-1]}, "price": 4000, "stock": stock}
            for sku in skus
        ]
        return create_product(title=title, variants=variants, actor=OWNER, **fields)

    hoodie = product("Hoodie", "HOOD-S", "HOOD-M", "HOOD-L", stock=30, description="<p>Warm.</p>")
    product("Sneaker", "SNEAK-9", stock=1, limit_per_customer=1, limit_by=["address"])
    product("Figure", "FIG-1", stock=2, limit_per_customer=1, limit_by=["address"])
    product("Record", "LP-1", stock=1, waitlist=True)
    product("Beanie", "BEANIE-1", stock=9, limit_per_customer=1, limit_by=["address"])
    upload_photo(product_id=hoodie.pk, file=picture_file(size=(30, 40)), alt="Front")
    save_collection(title="Winter", slug="winter", products=[hoodie.pk])
    write_page("about")
    TaxRate.objects.create(country="US", region="NY", postal_prefix="100", percent=Decimal("8.875"))


def _choose_who_buys():
    drawn = candidates.open_raffle(variant("SNEAK-9"), pay_within_seconds=7 * 24 * 3600)
    for number, email in enumerate(FANS):
        home = {**BERLIN, "line1": f"Torstraße {number + 1}"}
        candidates.enter(drawn, variant("SNEAK-9"), user(email), **{**delivery(), "address": home})
    candidates.close(drawn)
    pay(candidates.run(drawn)[0].order)
    candidates.run(drawn)
    undrawn = candidates.open_raffle(variant("FIG-1"))
    candidates.enter(undrawn, variant("FIG-1"), user(CAT), **delivery())

    first = buy("record", variant("LP-1"))
    for email in [DAN, EVE]:
        candidates.join(variant("LP-1"), user(email), **delivery())
    shopping.cancel(first)
    candidates.serve()

    buy("one-per-door", variant("BEANIE-1"))
    open_early(soon := upcoming_variant(), emails=[CAT], code="first")
    add_reminder(customer=user(DAN), product_id=soon.product_id)


def _sell_to_a_guest():
    placed = shopping.place(
        variant("HOOD-M"), customer=create_guest(), key="guest", email=GUEST, **delivery()
    )
    return f"/orders/{ship(pay(placed), 'GUEST-1').pk}/?key={key_for(placed)}"


def _change_orders():
    small, medium, large = (variant(f"HOOD-{size}") for size in "SML")
    split = buy("two-parcels", (medium, 4))
    order_changes.ship_some(split, tracking_number="PART-1", key="first")
    order_changes.ship_some(split, tracking_number="PART-2", key="second")
    order_changes.cancel_some(split, key="one-less")
    order_changes.refund(split, 300, key="late")

    def exchange(order, wanted):
        order_changes.send_back(order, exchange_for=wanted, key=f"exchange-{order.pk}")
        return fresh(order).replacements.get().new_order

    ship(exchange(ship(buy("exchanged", medium)), large))
    exchange(ship(buy("exchange-waiting", medium)), small)
    ship(order_changes.reship(ship(buy("reshipped", (medium, 2))), medium, key="lost")[0])
    second = ship(exchange(ship(buy("exchanged-then-lost", small)), medium))
    ship(order_changes.reship(fresh(second), medium, key="lost")[0])
    # This release let staff send any goods as a replacement.
    order_changes.reship(ship(buy("reshipped-other-goods", small)), variant("ZINE"), key="gift")


def _move_money_outside():
    refunded, disputed = (
        Payment.objects.get(subject=buy(name, variant("HOOD-L"), email=DAN).pk)
        for name in ["refunded-outside", "disputed"]
    )
    sandbox_dashboard.refund(refunded.pk, 500)
    sandbox_dashboard.open_dispute(disputed.pk, disputed.amount)
    for payment in [refunded, disputed]:
        send.book_reversals(payment)


def _upload_files():
    def upload(kind, rows):
        file = {"name": f"{kind}.csv", "content": as_csv(rows).encode(), "options": ReadOptions()}
        return jobs.upload(kind=kind, user=user(OWNER), **file)

    tracked = buy("tracked-by-file", variant("HOOD-S"), email=EVE)
    parcels = [{"order": tracked.pk, "name": BERLIN["name"], "tracking_number": "FILE-1"}]
    jobs.confirm(job_id=upload("tracking", parcels).pk, actor=OWNER)
    upload("tracking", [{"name": BERLIN["name"], "street": BERLIN["line1"]}])  # Refused.
    [shelf] = [row for row in records(run("export_stock")) if row["sku"] == "HOOD-L"]
    counted = [shelf | {"counted": int(shelf["expected"]) - 1}]
    jobs.confirm(job_id=upload("stock", counted).pk, actor=OWNER)

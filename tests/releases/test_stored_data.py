"""A database that a release filled opens whole, and the shop carries on selling from it."""

import json
from io import StringIO

import pytest
from django.core.management import call_command

from catalog.models import Variant
from catalog.stock import adjust_stock
from core.errors import IdempotencyKeyReused
from core.models import Delivery
from coupons.errors import CouponAlreadyClaimed, CouponNotUsable
from coupons.services import claim_coupon
from likes.services import like
from orders import services
from orders.models import Order, Return
from payments.models import Refund
from shop.testing.shopping import audit, cancel, pay, ship
from spreadsheets import jobs
from spreadsheets.models import FileImport
from tests.releases import RECORDS
from tests.releases import small_shop as shop
from tests.releases.record import real_password_hashers
from tests.releases.small_shop import ANN, BEN, OWNER, PASSWORD
from tests.support.database import all_rows
from tests.support.mail import send_all_mail

pytestmark = [pytest.mark.usefixtures("upgraded_shop"), pytest.mark.direct_connection]

# Copies of other columns, which a migration may work out anew.
DERIVED = {
    "catalog_product": {"search_text"},
    "drops_entry": {"address_key"},
    "mfa_authenticator": {"data"},
    "orders_orderidentity": {"address"},
}

# What a migration rewrites, which `test_rewritten_rows.py` checks.
REWRITTEN = {
    "core_event": {"payload"},
    "django_content_type": {"app_label"},
    "orders_order": {"language", "shipping_method_id"},
}
# Its rows were locks, and held nothing but the time when each was last taken.
DROPPED = {"orders_purchaselimit"}


def available(sku):
    return Variant.objects.get(sku=sku).stock.available


def test_every_row_is_as_it_was(upgraded_shop):
    after = all_rows()
    for table in upgraded_shop.rows_before.keys() - DROPPED:
        changing = DERIVED.get(table, set()) | REWRITTEN.get(table, set())
        for row in upgraded_shop.rows_before[table]:
            if table == "backoffice_staffrole":  # A new feature adds to what a role was granted.
                [now] = (each for each in after[table] if each["name"] == row["name"])
                assert set(row["granted"]) <= set(now["granted"])
                continue
            kept = {name: row[name] for name in row.keys() - changing}
            assert any(kept.items() <= now.items() for now in after[table]), (table, row)
    statuses = {"pending", "paid", "packing", "shipped", "cancelled", "expired"}
    assert set(Order.objects.values_list("status", flat=True)) >= statuses


def test_the_audit_is_clean():
    call_command("audit", "--json", stdout=(printed := StringIO()))
    assert json.loads(printed.getvalue())["differences"] == []


def test_passwords_and_api_keys_still_let_their_owners_in(upgraded_shop, client, settings):
    credentials = RECORDS / upgraded_shop.release / "test_credentials.json"
    key = {"Authorization": f"Bearer {json.loads(credentials.read_text())['api_key']}"}
    shipping = f"/api/v1/staff/orders/{shop.order('packing').pk}/ship/"
    assert client.post(shipping, {}, "application/json", headers=key).status_code == 200

    settings.PASSWORD_HASHERS = real_password_hashers()
    client.post("/accounts/login/", {"login": ANN, "password": PASSWORD})
    assert "TRACK-1" in client.get(f"/orders/{shop.order('shipped').pk}/").text


def test_stored_orders_and_products_can_be_shown(client):
    client.force_login(shop.user(OWNER))
    pages = [f"/admin/orders/order/{order.pk}/change/" for order in Order.objects.all()]
    for page in ["/admin/", "/products/café-tee/", *pages]:
        assert client.get(page).status_code == 200, page
    assert "Café Tee" in client.get("/", {"search": "TEE-GIFT"}).text


def test_a_request_that_is_retried_across_the_upgrade_is_not_applied_again():
    before, shipped = all_rows(), shop.order("shipped")
    assert shop.place("shipped", coupon="TEN") == (shipped, False)
    assert shop.check_out("from-cart") == (shop.order("from-cart"), False)
    assert shop.return_one("approved", shipped) == (shipped.returns.get(status="approved"), False)
    assert adjust_stock(variant_id=shop.variant_id("TEE-L"), **shop.ADJUSTMENT) is False
    with pytest.raises(IdempotencyKeyReused):
        shop.place("shipped")
    assert all_rows() == before


def test_a_pending_order_is_paid_shipped_and_returned():
    before = available("TEE-M")
    order = ship(pay(shop.order("pending")), "TRACK-2")
    return_, _ = shop.return_one("after-the-upgrade", order)
    services.approve_return(return_id=return_.pk, restock=True, actor=OWNER)
    refund = Refund.objects.get(payment__subject=order.pk)
    assert (refund.status, refund.amount) == ("succeeded", 2974)  # 24.99 and 19% of tax.
    assert available("TEE-M") == available("TEE-GIFT") == before + 1
    assert audit() == []


def test_stored_sales_can_be_cancelled_returned_and_reconciled():
    before, paid = available("TEE-M"), shop.order("mail-waiting")
    cancel(paid)
    assert Refund.objects.get(payment__subject=paid.pk, status="succeeded").amount == paid.total
    waiting = Return.objects.get(status="requested")
    services.approve_return(return_id=waiting.pk, restock=True, actor=OWNER)
    assert available("TEE-M") == before + 4
    services.reconcile_payments()
    assert shop.order("answer-lost").status == "paid"
    assert audit() == []


def test_new_orders_use_stored_carts_coupons_and_stock():
    newest, before = Order.objects.latest("pk").pk, available("TEE-L")
    order, created = shop.check_out("new", ANN)
    assert (created, order.pk > newest, available("TEE-L")) == (True, True, before - 2)
    assert pay(shop.place("with-coupon", BEN, coupon="TEN").order).discount == 800
    with pytest.raises(CouponNotUsable):
        shop.place("coupon-again", ANN, coupon="TEN")
    with pytest.raises(CouponAlreadyClaimed):
        claim_coupon(customer_id=shop.user(ANN).pk, code="TEN")
    tee = Variant.objects.get(sku="TEE-M").product_id
    assert like(user_id=shop.user(ANN).pk, target_type="product", target_id=tee) == 2
    assert audit() == []


def test_stored_events_are_delivered(mailoutbox):
    send_all_mail()
    readers = [reader for mail in mailoutbox for reader in mail.to]
    assert (readers.count(ANN), readers.count(BEN)) == (1, 1)
    assert not Delivery.objects.exclude(status="delivered").exists()


def test_a_previewed_import_can_be_confirmed():
    jobs.confirm(job_id=FileImport.objects.get(status="previewed").pk, actor=OWNER)
    assert available("scarf") == available("cap") == 7

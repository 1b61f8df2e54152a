"""Staff read timelines and the stock ledger in their own language, whenever these were written."""

from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.utils import translation

from catalog.stock import adjust_stock
from inventory.models import LedgerEntry
from orders import services
from orders.models import TimelineEntry
from shop.testing.factories import make_variant
from shop.testing.shopping import pay, place
from tests.support.languages import offer_languages


def read(client, path, language):
    return client.get(f"/admin/{path}", headers={"Accept-Language": language}).text


@pytest.mark.parametrize("languages", [("en", "ko"), ("ko", "en")])
def test_a_timeline_is_in_its_readers_language(settings, admin_client, languages):
    offer_languages(settings, *languages)
    order = pay(place(make_variant()))
    services.refund_order(
        order_id=order.pk, request_id="a", amount=150, reason="Cancelled.", actor="a@example.com"
    )
    page = f"orders/order/{order.pk}/change/"
    assert "Asked to refund $1.50. Reason: Cancelled." in read(admin_client, page, "en")
    korean = read(admin_client, page, "ko")
    assert "US$1.50 환불을 요청했습니다. 사유: Cancelled." in korean
    assert ", gateway</small>" not in korean


@pytest.mark.parametrize(("written", "language"), [("Stock-take", "en"), ("재고 실사", "ko")])
def test_the_ledger_is_in_its_readers_language(settings, admin_client, written, language):
    offer_languages(settings, "en", "ko")
    variant, order = make_variant(), pay(place(make_variant()))
    for reason in [written, "100% damp"]:
        adjust_stock(
            variant_id=variant.pk, delta=1, reason=reason, actor="Former staff 7", request_id=reason
        )
    assert LedgerEntry.objects.filter(reason=written).exists()
    for path in ["inventory/ledgerentry/", f"catalog/variant/{variant.pk}/change/"]:
        english, korean = read(admin_client, path, "en"), read(admin_client, path, "ko")
        assert ("Stock-take" in english, "Stock-take" in korean) == (True, False)
        assert ("Former staff 7" in english, "Former staff" in korean) == (True, False)
        assert "100% damp" in korean
    assert f"주문 {order.pk}번" in read(admin_client, "inventory/ledgerentry/", "ko")


TIMES = "\N{MULTIPLICATION SIGN}"
OLD_ENTRIES = {
    "Paid $12.50.": "$12.50 결제가 완료되었습니다.",
    "Paid after the hold had lapsed.": "재고 확보 기한이 지난 뒤에 결제되었습니다.",
    "Shipped. Tracking number: A1": "발송했습니다. 송장 번호: A1",
    "Shipped 1 x Tee. Tracking number: A1": "발송했습니다: 1 x Tee. 송장 번호: A1",
    "Cancelled 1 x Tee. Reason: Packing. 5%": "취소했습니다: 1 x Tee. 사유: Packing. 5%",
    "Return 4 approved: 1 x Tee worth $5.00, 1 x Cap in exchange for L.": (
        "반품 4번 승인: 1 x Tee($5.00 상당), 1 x Cap(교환: L)."
    ),
    "$5.00 arrived, but the order was cancelled. Refunding it.": (
        "$5.00 결제가 들어왔지만 주문이 취소되었습니다. 환불합니다."
    ),
    "Written by a shop's own code.": "Written by a shop's own code.",
}


def test_entries_that_were_stored_as_text_are_translated_too():
    old = {text.replace(" x ", f" {TIMES} "): ko for text, ko in OLD_ENTRIES.items()}
    order = place(make_variant())
    for text in [*old, "발송했습니다. 송장 번호: B2"]:
        TimelineEntry.objects.create(order=order, text=text)
    migration = import_module("orders.migrations.0017_timeline_phrases")
    migration.find_phrases(apps, connection.schema_editor())
    *english, korean = TimelineEntry.objects.all()
    assert [str(each) for each in english] == [each.text for each in english] == list(old)
    assert str(korean) == "Shipped. Tracking number: B2"
    with translation.override("ko"):
        read_in_korean = [str(each).replace(TIMES, "x") for each in english]
    assert read_in_korean == list(old.values())

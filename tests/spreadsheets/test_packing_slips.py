import pytest
from django.core.management import CommandError
from django.test import Client
from pypdfium2 import PdfDocument

from orders.models import Order, OrderLine
from shop.testing.factories import make_product, make_set, make_staff, make_variant
from shop.testing.shopping import pay, place, ship
from spreadsheets.orders import pick_list
from spreadsheets.orders.packing_slips import open_pick_lists, packing_slips
from tests.spreadsheets.samples import run
from tests.support.addresses import BERLIN, SEOUL
from tests.support.admin import said, submit
from tests.support.languages import offer_languages
from tests.support.order_changes import pre_order

ORDERS = "/admin/orders/order/"


def pages(content):
    return [" ".join(p.get_textpage().get_text_range().split()) for p in PdfDocument(content)]


def paid(*goods, **terms):
    return pay(place(*(goods or [make_variant()]), **{"address": BERLIN, **terms}))


def test_a_slip_says_what_is_in_the_parcel_and_what_follows_but_no_price():
    card = make_variant(product=make_product(title="<b>Card</b>"), sku="CARD")
    box = make_set((card, 3), price=4711, product=make_product(title="Box"))
    order = paid(box, pre_order(), make_variant(sku="TICKET", requires_shipping=False))
    [page] = pages(packing_slips([order.pk]).content)
    packed, later = page.split("To follow")
    assert "<b>Card</b> Part of Box CARD 3" in packed
    assert "Torstraße 1" in packed
    assert "VINYL 1" in later
    assert not any(words in page for words in ["47.11", "$", "TICKET"])
    assert Order.objects.get().status == "paid"


def test_each_slip_is_in_the_language_of_its_order(settings):
    offer_languages(settings, "en", "ko")
    english, korean = paid(), ship(paid(address=SEOUL))
    Order.objects.filter(pk=korean.pk).update(language="ko")
    OrderLine.objects.update(translations={"title": {"ko": "티셔츠"}})
    first, second = pages(packing_slips([korean.pk, english.pk]).content)
    assert ("Quantity" in first, "수량" in second, "세종대로 110" in second) == (True, True, True)
    assert ("티셔츠" in first, "티셔츠" in second) == (False, True)


def test_orders_that_must_not_ship_get_none():
    good, unpaid, flagged = paid(), place(make_variant()), paid()
    Order.objects.filter(pk=flagged.pk).update(flag=Order._meta.get_field("flag").choices[0][0])
    slips = packing_slips([good.pk, unpaid.pk, flagged.pk, paid(pre_order()).pk, 10**9])
    assert (len(pages(slips.content)), len(slips.left_out)) == (1, 4)


def test_a_packer_prints_for_an_order_a_selection_and_a_pick_list(tmp_path):
    with pytest.raises(CommandError, match="No order is being packed"):
        run("packing_slips", "--output", file := tmp_path / "slips.pdf")
    orders, packer = [paid() for _ in range(3)], Client()
    pick_list(actor="ann", limit=2)
    pick_list(actor="ann")
    packer.force_login(make_staff(["orders.fulfil_order"]))
    one = f"{ORDERS}{orders[0].pk}/packing-slip/"
    assert one in packer.get(f"{ORDERS}{orders[0].pk}/change/").text
    exports = "/admin/spreadsheets/fileimport/exports/"
    answers = [
        packer.get(one),
        packer.post(ORDERS, {"action": "print_slips", "_selected_action": [o.pk for o in orders]}),
        submit(packer, exports, download="packing-slips", pick_list=open_pick_lists()[1].id),
    ]
    assert [len(pages(each.getvalue())) for each in answers] == [1, 3, 2]
    assert "due to ship" in said(packer.get(f"{ORDERS}{place(make_variant()).pk}/packing-slip/"))[0]
    run("packing_slips", "--last-pick-list", "--output", file)
    [page] = pages(file.read_bytes())
    assert f"Order {orders[2].pk}" in page
    packer.force_login(make_staff(["catalog.view_product"]))
    assert packer.get(one).status_code == 403

from catalog.collections import save_collection
from catalog.models import Promotion
from orders.order_items import read_listings
from shop.testing.factories import make_staff, make_variant
from tests.support.admin import form_on, open_form, submit
from tests.support.promotions import make_promotion

LIST = "/admin/catalog/promotion/"
ADD = f"{LIST}add/"
SALE = {
    "name": "Sale",
    **{"starts_at_0": "2020-01-01", "starts_at_1": "18:00"},
    **{"ends_at_0": "2099-01-01", "ends_at_1": "20:00"},
}


def price(variant):
    return read_listings([variant.pk])[variant.pk].price


def test_a_preview_saves_nothing_and_the_same_form_then_saves_once(admin_client):
    tee, cap = make_variant(price=5000), make_variant(price=2000)
    chosen = {"products": [tee.product_id], "percent_off": "20", **SALE}
    page = submit(admin_client, ADD, _preview="", **chosen)
    assert ("$40.00" in page.text, "$16.00" in page.text, price(tee)) == (True, False, 5000)
    for _tap in range(2):
        assert submit(admin_client, ADD, form_on(page)).status_code == 302
    assert (Promotion.objects.count(), price(tee), price(cap)) == (1, 4000, 2000)
    assert "20% off" in admin_client.get(LIST).text


def test_free_goods_hold_a_save_back_until_they_have_been_seen(admin_client):
    sticker = make_variant(price=300)
    page = submit(admin_client, ADD, covers_everything="on", amount_off="3.00", **SALE)
    assert ("would be free" in page.text, price(sticker)) == (True, 300)
    page = submit(admin_client, ADD, form_on(page), amount_off="30.00")
    assert submit(admin_client, ADD, form_on(page)).status_code == 302
    assert price(sticker) == 0


def test_the_whole_shop_is_covered_only_when_that_is_ticked(admin_client):
    tee, cap = make_variant(), make_variant()
    assert "Either cover everything" in submit(admin_client, ADD, percent_off="20", **SALE).text
    url = f"{LIST}{make_promotion(tee).pk}/change/"
    assert submit(admin_client, url, products=[]).status_code == 302
    assert (price(tee), price(cap)) == (1000, 1000)
    assert "covers nothing" in admin_client.get(url).text


def test_a_stale_tab_keeps_what_a_colleague_has_saved(admin_client):
    tee, cap = make_variant(), make_variant()
    url = f"{LIST}{make_promotion(tee).pk}/change/"
    stale = open_form(admin_client, url)
    submit(admin_client, url, percent_off="50", products=[tee.product_id, cap.product_id])
    assert submit(admin_client, url, stale, name="Renamed").status_code == 302
    assert (price(tee), price(cap)) == (500, 500)


def test_editing_a_collection_and_deleting_a_promotion_count_at_once(admin_client):
    tee = make_variant()
    tees = save_collection(title="Tees", slug="tees")
    promotion = make_promotion(collections=[tees.pk])
    url = f"/admin/catalog/collection/{tees.pk}/change/"
    submit(admin_client, url, **{"items-0-product": tee.product_id})
    assert price(tee) == 800
    chosen = {"action": "delete_selected", "_selected_action": [promotion.pk], "post": "yes"}
    admin_client.post(LIST, chosen)
    assert price(tee) == 1000


def test_staff_who_may_only_look_see_the_prices(client):
    promotion = make_promotion(make_variant(price=5000))
    client.force_login(make_staff(["catalog.view_promotion"]))
    page = client.get(f"{LIST}{promotion.pk}/change/").text
    assert ("$40.00" in page, "_preview" in page) == (True, False)

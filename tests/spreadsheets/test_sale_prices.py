from catalog.models import Promotion, Variant
from orders.order_items import read_listings
from shop.testing.factories import api_client
from tests.spreadsheets.samples import send

HEADER = "Name,SKU,Regular price,Sale price,Date sale price ends\n"
SALE = f"{HEADER}Tee,T,20,15,2099-06-20\nCap,C,18,17,2099-06-20\n"


def prices():
    listings = read_listings(list(Variant.objects.values_list("pk", flat=True)))
    return {each.sku: each.price for each in listings.values()}


def test_sale_prices_with_the_same_dates_are_one_promotion_however_often_they_are_sent():
    send(SALE, dry_run=True)
    assert not Promotion.objects.exists()
    send(SALE)
    assert send(SALE).counts["changed_products"] == 0
    assert (Promotion.objects.count(), prices()) == (1, {"T": 1500, "C": 1700})


def test_a_later_file_changes_or_ends_them_and_one_without_the_column_leaves_them():
    send(SALE)
    send("SKU,Regular price\nT,22\n")
    assert prices() == {"T": 1500, "C": 1700}
    send(f"{HEADER}Tee,T,20,,\nCap,C,18,16,2099-07-01\n")
    assert (Promotion.objects.count(), prices()) == (1, {"T": 2000, "C": 1600})


def test_imported_prices_enter_the_history():
    for cells in ["12,,", "20,,", "20,15,2099-06-20"]:
        send(f"{HEADER}Tee,T,{cells}\n")
    [variant] = api_client().get("/api/v1/products/").json()["results"][0]["variants"]
    assert (variant["price"], variant["lowest_prior_price"]) == (1500, 1200)

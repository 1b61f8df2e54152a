from functools import partial

from catalog.services import create_product
from orders.models import Order
from shop.testing.racing import race, tally
from shop.testing.shopping import audit, place
from tests.support.retail import read_invoices, stock_with_best_sellers_short


def test_three_days_of_real_invoices_are_held_whole_or_refused_whole(real_files, strategy):
    invoices = read_invoices(real_files / "retail")
    assert max(map(len, invoices.values())) == 1114
    wanted = [
        {"sku": code, "price": 100, "stock": units}
        for code, units in stock_with_best_sellers_short(invoices).items()
    ]
    products = [
        create_product(title="Gifts", variants=wanted[start : start + 1000], actor="test")
        for start in range(0, len(wanted), 1000)
    ]
    by_code = {variant.sku: variant for product in products for variant in product.variants.all()}

    def order(number):
        return place(*((by_code[code], units) for code, units in invoices[number]), key=number)

    outcomes = tally(race((partial(order, number) for number in invoices), at_once=8))
    assert set(outcomes) == {"ok", "out_of_stock"}
    assert Order.objects.count() == outcomes["ok"]
    for held in Order.objects.prefetch_related("lines"):
        assert [(line.sku, line.quantity) for line in held.lines.all()] == invoices[held.request_id]
    assert audit() == []

"""Orders as a client of the first release sends them, and what the shop charges for each."""

from itertools import product

from orders.models import ShippingMethod, TaxRate
from shop.testing.factories import api_client, make_coupon, make_customer, make_variant
from shop.testing.shopping import post_order

# Most of these lack something that their post wants, and all of them have been accepted.
PLACES = {
    "nowhere": None,
    "DE": {"country": "de"},
    "US": {"country": "US", "region": "Nowhere", "phone": "n/a"},
    "GB": {"country": "GB", "postal_code": "?"},
    "HK": {"country": "HK", "postal_code": "000000", "line2": None},
}


def take_prices():
    """Needs a shop with no shipping methods or tax rates."""
    shirt = make_variant(price=1999, stock=None, weight_grams=40_000)
    pin, gift = make_variant(price=333, stock=None), make_variant(price=0, stock=None)
    carts = {"a pin": [pin], "mixed": [(shirt, 3), (pin, 7), gift, shirt]}
    coupons = {"no coupon": None, "15%": {"percent_off": 15}, "40.01 off": {"amount_off": 4001}}
    prices = {}

    def order_all(shop, places, **terms):
        for place, cart, coupon in product(places, carts, coupons):
            customer, body = make_customer(), dict(terms)
            if PLACES[place]:
                body["address"] = {"name": "A", "line1": "1 Road", "city": "Town", **PLACES[place]}
            if coupons[coupon]:
                body["coupon"] = make_coupon(claimed_by=[customer], **coupons[coupon]).code
            answer = post_order(api_client(customer), *carts[cart], **body)
            prices[f"{shop}, {place}, {cart}, {coupon}"] = _amounts(answer)

    TaxRate.objects.create(country="DE", percent=19, included=True)
    TaxRate.objects.create(country="US", percent="8.875")
    TaxRate.objects.create(country="GB", percent=20)
    order_all("no shipping", ["nowhere", "DE", "US"])
    post = ShippingMethod.objects.create(name="Post", price=495, free_above=7000)
    order_all("post", PLACES, shipping_method=post.pk)
    local = ShippingMethod.objects.create(name="Local", price=1, countries=["GB"])
    order_all("local", ["GB", "US"], shipping_method=local.pk)
    return prices


def _amounts(answer):
    body = answer.json()
    if answer.status_code != 201:
        return [answer.status_code, body["errors"]]
    own = ["status", "subtotal", "discount", "shipping", "tax", "tax_included", "total"]
    lines = [[line["discount"], line["tax"], line["total"]] for line in body["lines"]]
    return [*(body[name] for name in own), lines]

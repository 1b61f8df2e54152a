"""Run in Oscar's venv: makes one product and N filled baskets, and prints how to reach them."""

import json
import sys
from decimal import Decimal
from uuid import uuid4

import django


def prepare(count: int) -> dict[str, object]:
    from django.contrib.auth.models import User
    from oscar.apps.basket.models import Basket
    from oscar.apps.catalogue.models import Product, ProductClass
    from oscar.apps.partner.models import Partner
    from oscar.apps.partner.strategy import Selector
    from rest_framework.authtoken.models import Token

    kind, _ = ProductClass.objects.get_or_create(name="Shoe", requires_shipping=False)
    partner, _ = Partner.objects.get_or_create(name="Warehouse")
    product = Product.objects.create(title="Shoe", product_class=kind)
    product.stockrecords.create(
        partner=partner, partner_sku=uuid4().hex, price=Decimal(180), num_in_stock=10**6
    )
    baskets = []
    for _ in range(count):
        user = User.objects.create(username=uuid4().hex)
        basket = Basket.objects.create(owner=user)
        basket.strategy = Selector().strategy()
        basket.add_product(product)
        baskets.append([Token.objects.create(user=user).key, basket.pk])
    return {"product": product.pk, "baskets": baskets}


if __name__ == "__main__":
    django.setup()
    print(json.dumps(prepare(int(sys.argv[1]))))

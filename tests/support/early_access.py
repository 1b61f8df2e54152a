from datetime import timedelta

from allauth.account.models import EmailAddress
from django.utils import timezone

from catalog.early_access import set_early_access
from catalog.models import Product
from shop.testing.factories import make_customers, make_product, make_variant


def upcoming_variant(stock=10, **fields):
    product = make_product(sale_starts_at=timezone.now() + timedelta(days=1), **fields)
    return make_variant(stock=stock, product=product)


def open_early(variant, **terms):
    return set_early_access(product_id=variant.product_id, **{"starts_at": timezone.now(), **terms})


def invite(variant, how_many=1, **terms):
    customers = make_customers(how_many)
    EmailAddress.objects.bulk_create(
        EmailAddress(user=each, email=each.email, verified=True) for each in customers
    )
    open_early(variant, emails=[each.email for each in customers], **terms)
    return customers


def open_to_all(variant):
    Product.objects.filter(pk=variant.product_id).update(sale_starts_at=timezone.now())

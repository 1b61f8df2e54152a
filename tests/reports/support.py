from datetime import timedelta

import pytest
from django.utils import timezone

from catalog.models import Drop
from drops.services import end_drop
from inventory.errors import OutOfStock
from reports.sales import Sale
from reports.selectors import report_of
from shop.testing.factories import make_customer
from shop.testing.shopping import place
from tests.support.drops import drop_of


def report(subject):
    """Of a drop, or of a variant's product."""
    if isinstance(subject, Drop):
        return report_of(Sale.of_drop(Drop.objects.get(pk=subject.pk)))
    return report_of(Sale.of_product(subject.product))


def column(subject, name):
    return [getattr(size, name) for size in report(subject).variants]


def be_refused(*wanted, customer=None, **terms):
    customer = customer or make_customer()
    with pytest.raises(OutOfStock):
        place(*wanted, customer=customer, **terms)
    return customer


def sale_of(variant, drop=None):
    """What the calls of `catalog.demand` take."""
    return {"product_id": variant.product_id, "drop_id": drop and drop.pk}


def drop_again(drop, *variants):
    end_drop(drop_id=drop.pk)
    return drop_of(*variants, title="Again", starts_at=timezone.now() - timedelta(microseconds=1))

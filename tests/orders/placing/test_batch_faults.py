"""What one request of a batch must not do to the others, or to its own retry."""

import pytest
from django.db import connection

from core.errors import Invalid
from orders.placing.batch import place_orders
from orders.placing.prepare import prepare_orders
from shop.testing.factories import make_variant
from shop.testing.shopping import cancel, place
from tests.support.batching import request_for


def test_an_old_look_at_the_stock_does_not_refuse_those_who_saw_more():
    variant = make_variant(stock=3)
    holder, slow = place((variant, 2)), request_for(variant)
    prepare_orders([slow])  # It sees one unit, and then spends a while in the shop's own rules.
    cancel(holder)
    answers = place_orders([request_for(variant, 2), slow])
    assert [getattr(answer, "code", "placed") for answer in answers] == ["placed", "placed"]


def test_a_request_id_that_cannot_be_stored_never_joins_a_batch():
    with pytest.raises(Invalid):
        request_for(make_variant(), key="\ud800")


def read_a_missing_table(draft):
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM blocked_addresses")


def test_a_rule_whose_query_fails_does_not_refuse_the_retry_of_a_placed_order(settings, customer):
    variant = make_variant()
    order = place(variant, customer=customer, key="k")
    settings.SHOP_ORDER_RULES = [f"{__name__}.read_a_missing_table"]
    assert place(variant, customer=customer, key="k") == order


def note_the_connection(draft):
    note_the_connection.held = connection.connection


def test_a_rule_keeps_no_connection_from_other_buyers(settings):
    settings.SHOP_ORDER_RULES = [f"{__name__}.note_the_connection"]
    place(make_variant())
    assert note_the_connection.held is None


def delete_the_variant(draft):
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM catalog_variant")


def test_a_variant_deleted_after_it_was_priced_is_named_as_the_cause(settings):
    settings.SHOP_ORDER_RULES = [f"{__name__}.delete_the_variant"]
    with pytest.raises(Invalid, match="just been deleted"):
        place(make_variant())

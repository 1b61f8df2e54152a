from datetime import date
from decimal import Decimal

import pytest
from django.db.models import F
from django.db.transaction import TransactionManagementError
from django.forms import model_to_dict

from accounts.models import User
from core.models import Event
from core.statements import compiled, given, insert_all
from orders.models import Order, OrderLine
from shop.testing.factories import make_customers, make_variant
from shop.testing.shopping import place

ODD_TEXT = "100%s '\"\\ \\u0000 한글 🧢"


@compiled
def even_users():
    users = User.objects.annotate(rest=F("pk") % 2).filter(rest=0, pk__in=given("ids"))
    return users.exclude(email=given("but")).order_by("pk")


def test_each_call_has_its_own_values_and_rows():
    even = [user for user in make_customers(4) if user.pk % 2 == 0]
    ids = set(User.objects.values_list("pk", flat=True))
    assert even_users(ids=ids, but=ODD_TEXT) == even
    assert even_users(ids=ids, but=even[0].email) == even[1:]
    assert even_users(ids=[], but="") == []


def test_a_lock_outside_a_transaction_is_refused():
    with pytest.raises(TransactionManagementError):
        compiled(User.objects.select_for_update)()


def test_inserted_records_get_their_own_keys():
    events = [Event(topic="t", payload={"n": n, "text": ODD_TEXT}) for n in range(3)]
    insert_all(events)
    stored = compiled(Event.objects.all)()
    assert {e.pk: e.payload for e in stored} == {e.pk: e.payload for e in events}


def test_every_column_of_an_order_is_stored_as_it_was_given():
    order = Order.objects.get(pk=place(make_variant()).pk)
    line = order.lines.get()
    order.pk, order.request_id, order.note = None, "again", ODD_TEXT
    order.tax_percent, order.metadata = Decimal("8.8755"), {"big": 2**70, "none": None}
    line.pk, line.ships_on = None, date(2040, 2, 29)
    insert_all([order])
    insert_all([line])
    stored = Order.objects.get(pk=order.pk, address__isnull=True)
    assert model_to_dict(stored) == model_to_dict(order)
    assert model_to_dict(OrderLine.objects.get(pk=line.pk)) == model_to_dict(line)


def test_an_expression_is_not_stored_as_text():
    with pytest.raises(TypeError, match="no plain value"):
        insert_all([Event(topic=F("payload"), payload={})])


def test_a_stored_record_has_only_the_named_fields_written():
    insert_all([event := Event(topic="old", payload={"n": 1})])
    stored = Event.objects.values().get()
    event.topic, event.payload = "new", {"n": 2}
    insert_all([event], or_update=["topic"])
    assert Event.objects.values().get() == stored | {"topic": "new"}

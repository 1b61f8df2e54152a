import time
from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse

from catalog import demand
from reports.models import Arrival
from reports.personal_data import forget_people, prune_notes
from shop.testing.factories import api_client, make_customer, make_staff, make_variant
from shop.testing.shopping import cancel, pay, place
from tests.reports.support import report
from tests.support.announcements import announce, make_subscribers, send_announcements
from tests.support.drops import days, drop_of


def follow(announcement, customer=None, days_ago=0):
    customer = customer or make_customer()
    demand.note_source(customer.pk, announcement.source, at=time.time() - 1 - days_ago * 86400)
    return customer


@pytest.fixture
def variant():
    return make_variant(price=12345)


@pytest.fixture
def drop(variant):
    return drop_of(variant)


def test_each_order_counts_for_the_last_link_before_it(variant, drop):
    make_subscribers(5)
    first, second = announce(drop=drop.pk), announce(drop=drop.pk)
    general, _unrelated, _later = announce(), announce(), announce(drop=drop.pk, send_at=days(1))
    send_announcements()
    follow(first)
    place(variant, customer=follow(first))
    cancel(pay(place(variant, customer=follow(first))))
    twice = follow(second, follow(first, days_ago=1))
    for _ in range(2):
        pay(place(variant, make_variant(), customer=twice))
    pay(place(variant, metadata={"utm_source": general.source}))
    pay(place(variant))
    assert report(drop).announcements == [
        (first.pk, "News", 5, 4, 2, 1, 0),
        (second.pk, "News", 5, 1, 1, 1, 2 * 12345),
        (general.pk, "News", 5, 1, 1, 1, 12345),
    ]


def test_those_who_came_count_once_and_for_good(drop):
    announcement = announce(drop=drop.pk)
    guest, account = follow(announcement), follow(announcement)
    demand.note_same_person(guest.pk, customer_id=account.pk)
    erased = follow(announcement, follow(announcement, days_ago=2))
    follow(announcement, follow(announcement, days_ago=40))
    assert report(drop).announcements[0].came == 3
    forget_people([erased.pk])
    assert not Arrival.objects.filter(person=erased.pk).exists()
    for _ in range(2):
        prune_notes()
        assert report(drop).announcements[0].came == 3
        Arrival.objects.update(arrived_at=F("arrived_at") - timedelta(days=31))
    assert not Arrival.objects.filter(person__gt=0).exists()


@pytest.mark.parametrize(
    ("permission", "revenue"), [("catalog.view_drop", None), ("orders.view_order", 12345)]
)
def test_its_revenue_is_only_for_those_who_see_orders(client, variant, drop, permission, revenue):
    pay(place(variant, customer=follow(announce(drop=drop.pk, subject="<b>Out"))))
    client.force_login(user := make_staff([permission]))
    page = reverse("reports:drop", args=[drop.pk])
    card = client.get(page).text.partition('id="announcements"')[2]
    assert ("&lt;b&gt;Out" in card, "123.45" in card) == (True, bool(revenue))
    sheet = b"".join(client.get(page, {"csv": "figures"}).streaming_content)
    assert (b"announcement_net_revenue" in sheet) == bool(revenue)
    (row,) = api_client(user).get(f"/api/v1/staff/drops/{drop.pk}/report/").json()["announcements"]
    assert (row["came"], row["paid"], row["net_revenue"]) == (1, 1, revenue)

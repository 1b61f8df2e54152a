"""Raffles, waitlists, guests, parcels and uploads that a release stored carry on."""

import json

import pytest
from django.test import Client

from drops.models import Place, Raffle
from orders.models import Order
from shop.testing.shopping import audit, expire, fresh, pay, ship
from spreadsheets.models import FileImport
from tests.releases import RECORDS, RELEASES
from tests.releases import drop_week as week
from tests.releases import small_shop as shop
from tests.releases.record import real_password_hashers
from tests.support import candidates
from tests.support.order_changes import line_counters, send_back
from tests.support.two_step import code_from

pytestmark = [
    pytest.mark.parametrize("upgrade", RELEASES[1:], indirect=True),
    pytest.mark.direct_connection,
]


@pytest.fixture(autouse=True)
def secrets(upgraded_shop):
    yield json.loads((RECORDS / upgraded_shop.release / "test_credentials.json").read_text())
    assert audit() == []


def test_a_raffle_that_took_entries_is_drawn_and_its_winner_pays():
    [entry] = candidates.run(Raffle.objects.get(drawn_at=None))
    assert (entry.customer.email, pay(entry.order).status) == (week.CAT, "paid")


def test_a_lapsed_offer_goes_to_the_next_on_the_waitlist():
    first, second = places = list(Place.objects.order_by("pk"))
    expire(first.order)
    candidates.serve()
    assert candidates.statuses(places) == ["lapsed", "offered"]
    assert pay(second.order).status == "paid"


def test_a_guests_link_still_opens_their_order(client, secrets):
    assert "GUEST-1" in client.get(secrets["guest_link"]).text


def test_a_part_shipped_order_is_finished_and_returned():
    order = ship(shop.order("two-parcels"), "PART-3")
    send_back(order)
    assert (fresh(order).shipments.count(), line_counters(order)) == (3, [(3, 1, 1)])


@pytest.mark.parametrize("kind", ["authenticator_secret", "recovery_code"])
def test_staff_sign_in_with_the_second_step_that_they_set_up(secrets, settings, kind):
    settings.PASSWORD_HASHERS, client = real_password_hashers(), Client()
    client.post("/admin/login/", {"username": week.CLERK, "password": shop.PASSWORD})
    assert "_auth_user_id" not in client.session
    code = secrets[kind] if kind == "recovery_code" else code_from(secrets[kind])
    client.post("/accounts/2fa/authenticate/", {"code": code})
    assert client.session["_auth_user_id"] == str(shop.user(week.CLERK).pk)


def test_stored_imports_raffles_and_photos_can_be_shown(client):
    client.force_login(shop.user(shop.OWNER))
    pages = [f"/admin/spreadsheets/fileimport/{job.pk}/change/" for job in FileImport.objects.all()]
    pages += [f"/admin/drops/raffle/{raffle.pk}/change/" for raffle in Raffle.objects.all()]
    for page in [*pages, "/collections/winter/", "/pages/about/"]:
        assert client.get(page).status_code == 200, page
    assert "-30x40" in client.get("/products/hoodie/").text
    assert Order.objects.get(shipments__tracking_number="FILE-1").status == "shipped"

"""What uploaded files and their reports keep of a person."""

import pytest
from django.db import transaction

from core.errors import WrongState
from orders import services
from orders.models import Shipment
from privacy.erasing import erase_own_account
from privacy.finishing import finish_erasures
from shop.testing.factories import make_variant
from shop.testing.racing import in_background
from shop.testing.shopping import fresh, pay, place
from spreadsheets import jobs
from spreadsheets.models import FileImport
from spreadsheets.tasks import run_imports
from tests.backoffice.test_files import later, page_of_job, press, upload
from tests.privacy.people import STAFF, TERMS, account, shipped_order, traces
from tests.spreadsheets.samples import SHOES
from tests.support.racing import lock_waiters, wait_until


@pytest.fixture
def user():
    return account()


def parcels(*rows):
    return "order,tracking_number,name\n" + "".join(f"{o.pk},{n},Zqmark Name\n" for o, n in rows)


def ship_by_file(client, *rows):
    upload(client, parcels(*rows), "tracking")
    return press(client, "confirm")


def erase(user):
    erase_own_account(user)
    finish_erasures()


def kept_files():
    return [job.kind for job in FileImport.objects.order_by("pk") if job.content]


def test_the_import_pages_lose_the_erased_parcels_and_keep_the_others(admin_client, user):
    theirs, other = pay(place(make_variant(), customer=user, **TERMS)), pay(place(make_variant()))
    ship_by_file(admin_client, (theirs, "00zqmark-mistyped"))
    assert "dropped the zeros" in ship_by_file(admin_client, (theirs, "zqmark-mistyped")).text
    ship_by_file(admin_client, (theirs, "zqmark-parcel"), (other, "OTHER-1"))
    assert "shop_fileimport.result" in traces()

    erase(user)

    assert traces() == set()
    assert "OTHER-1" in admin_client.get(page_of_job()).text
    # The request id was made from the number, and would confirm a guess at it.
    parcel = theirs.shipments.get()
    assert (parcel.request_id, parcel.request_digest) == (f"erased:{parcel.pk}", "")


def test_the_same_file_again_passes_over_the_erased_order_and_ships_the_rest(admin_client, user):
    theirs, other = pay(place(make_variant(), customer=user, **TERMS)), pay(place(make_variant()))
    ship_by_file(admin_client, (theirs, "zqmark-parcel"))
    erase(user)

    page = ship_by_file(admin_client, (theirs, "zqmark-parcel"), (other, "OTHER-1"))

    assert (traces(), kept_files()) == (set(), [])
    assert "was erased" in page.text
    assert fresh(other).tracking_number == "OTHER-1"


def test_no_service_gives_an_erased_order_a_tracking_number(user):
    order = shipped_order(user)
    erase(user)
    label = {"order_id": order.pk, "actor": STAFF, "tracking_number": "zqmark-parcel"}
    with pytest.raises(WrongState, match="erased"):
        services.ship_order(**label)
    with pytest.raises(WrongState, match="erased"):
        services.correct_tracking(shipment_id=Shipment.objects.get().pk, **label)
    assert traces() == set()


@pytest.mark.parametrize("kind", ["tracking", "products"])
def test_an_erasure_takes_refused_files_and_the_cells_that_they_quote(admin_client, user, kind):
    upload(admin_client, "order,tracking_number\nZqmark Name,1 Zqmark Street\n", kind)
    assert kept_files() == [kind]
    erase(user)
    assert (traces(), kept_files()) == (set(), [])
    page = press(admin_client, "check").text
    assert "The file has been deleted" in page
    assert 'name="check"' not in page


def test_an_erasure_takes_only_the_unconfirmed_files_that_name_their_orders(admin_client, user):
    theirs, other = shipped_order(user), pay(place(make_variant()))
    upload(admin_client, SHOES)
    upload(admin_client, f"order,tracking_number\n{other.pk},OTHER-1\n", "tracking")
    upload(admin_client, parcels((theirs, "zqmark-parcel")), "tracking")
    erase(user)
    assert kept_files() == ["products", "tracking"]
    assert "has moved on" in press(admin_client, "confirm").text


def test_files_that_may_name_people_are_not_kept_for_long(admin_client):
    upload(admin_client, SHOES)
    upload(admin_client, parcels((pay(place(make_variant())), "1")), "tracking")
    upload(admin_client, "sku,counted\nZqmark Name,1 Zqmark Street\n", "stock")
    kept = []
    for minutes in [59, 61, 24 * 60 + 1]:
        with later(minutes=minutes):
            run_imports()
        kept.append(kept_files())
    assert kept == [["products", "tracking", "stock"], ["products", "tracking"], ["products"]]
    assert traces() == set()


@pytest.mark.parametrize("guarded", [True, False], ids=["held", "control"])
def test_an_import_that_ends_during_the_erasure_leaves_nothing(
    admin_client, user, monkeypatch, guarded
):
    order, outcome = pay(place(make_variant(), customer=user, **TERMS)), jobs._outcome
    upload(admin_client, parcels((order, "zqmark-parcel")), "tracking")
    erasing = []

    def erase_until_the_import_waits():
        with transaction.atomic():
            erase_own_account(user)
            erasing.append("written")
            wait_until(lambda: in_background(lock_waiters).result(20))

    def import_and_be_overtaken(job):
        result = outcome(job)
        erasing.append(in_background(erase_until_the_import_waits))
        wait_until(lambda: "written" in erasing)
        return result

    monkeypatch.setattr(jobs, "_outcome", import_and_be_overtaken)
    if not guarded:
        monkeypatch.setattr(jobs, "forget_erased_meanwhile", lambda job: None)
    press(admin_client, "confirm")
    erasing[0].result(20)
    assert ("shop_fileimport.result" in traces()) is not guarded

"""Erasures that an earlier release made."""

from orders.models import Order, Shipment
from privacy.erasing import erase_own_account
from privacy.finishing import finish_erasures
from privacy.models import Erasure
from spreadsheets.models import FileImport
from tests.privacy.people import account, shipped_order, traces
from tests.support.migrating import migrated_back_to


def test_the_upgrade_marks_their_orders_and_removes_what_files_kept_or_wrote_back():
    order = shipped_order(user := account())
    marks = erase_own_account(user).marks
    for model in (Order, Shipment):
        model.objects.update(tracking_number="zqmark-parcel")
    order.timeline.update(text="Tracking number: zqmark-parcel")
    Erasure.objects.update(finished_at=order.created_at)
    result = {"counts": [["shipped", 1]], "changes": ['Order 1: shipped, "zqmark-parcel".']}
    FileImport.objects.create(kind="tracking", status="done", result=result)

    with migrated_back_to(("privacy", "0002_translated_names")):
        assert len(traces()) >= 5
    finish_erasures()

    assert traces() == set()
    assert Erasure.objects.get().marks == [each for each in marks if each.startswith("order:")]
    assert FileImport.objects.get().result["counts"] == [["shipped", 1]]

"""The report in the admin, as a file and in the API."""

import csv

import pytest
from django.urls import reverse

from backoffice.reports import views
from shop.testing.factories import api_client, make_staff
from shop.testing.shopping import pay, place
from tests.reports.support import be_refused, drop_again
from tests.support.drops import drop_of
from tests.support.order_changes import sizes


@pytest.fixture
def drop():
    """The second of two, each of which sold one unit for 123.45."""
    small, medium = sizes(1, 1, price=12345, title="=Tee <b>")
    first = drop_of(small)
    pay(place(small))
    second = drop_again(first, small)
    pay(place(medium, metadata={"utm_source": "=cmd()"}))
    be_refused(medium)
    return second


def rows_in(response):
    text = b"".join(response.streaming_content).decode("utf-8-sig")
    return list(csv.reader(text.splitlines()))


@pytest.mark.parametrize(
    ("permission", "sees_revenue"), [("catalog.view_product", False), ("orders.view_order", True)]
)
def test_revenue_is_only_for_those_who_see_orders(drop, client, permission, sees_revenue):
    client.force_login(user := make_staff([permission]))
    for kind, pk in [("drop", drop.pk), ("product", drop.products.get().pk)]:
        page = reverse(f"reports:{kind}", args=[pk])
        assert ("123.45" in client.get(page).text) == sees_revenue
        figures = [row[0] for row in rows_in(client.get(page, {"csv": "figures"}))]
        assert ("net_revenue" in figures) == sees_revenue
        answer = api_client(user).get(f"/api/v1/staff/{kind}s/{pk}/report/")
        assert ("12345" in answer.text) == sees_revenue
        assert (answer.json()["net_revenue"] is not None) == sees_revenue


def test_a_packer_sees_no_report_and_nobody_a_missing_one(drop, client, staff, staff_api):
    client.force_login(make_staff(["orders.fulfil_order", "inventory.view_stock"]))
    assert client.get(reverse("reports:drop", args=[drop.pk]), {"csv": "sizes"}).status_code == 403
    client.force_login(staff)
    for kind in ("drop", "product"):
        assert client.get(reverse(f"reports:{kind}", args=[10**30])).status_code == 404
        assert staff_api.get(f"/api/v1/staff/{kind}s/{10**30}/report/").status_code == 404


def test_the_api_gives_the_fields_of_the_contract(drop, staff_api):
    body = staff_api.get(f"/api/v1/staff/drops/{drop.pk}/report/").json()
    rows = [(row["sold"], row["unmet"], bool(row["sold_out_at"])) for row in body["variants"]]
    assert rows == [(0, 0, False), (1, 1, True)]
    assert body["funnel"] == {"reminded": 0, "queued": 0, "admitted": 0, "ordered": 1, "paid": 1}
    assert body["net_revenue"] == 12345


def test_text_stays_text_in_the_page_and_the_files(drop, admin_client):
    page = reverse("reports:drop", args=[drop.pk])
    assert "=Tee &lt;b&gt;" in admin_client.get(page).text
    header, _small, medium = rows_in(admin_client.get(page, {"csv": "sizes"}))
    row = dict(zip(header, medium, strict=True))
    assert (row["title"], row["options"], row["sold"], row["unmet"]) == (
        "'=Tee <b>",
        "XL",
        "1",
        "1",
    )
    assert ["utm_source", "'=cmd()", "1"] in rows_in(admin_client.get(page, {"csv": "figures"}))


@pytest.mark.parametrize(("cached_from", "unmet"), [(1000, 2), (1, 1)])
def test_only_a_large_reports_page_is_kept_for_a_while(
    drop, admin_client, monkeypatch, cached_from, unmet
):
    monkeypatch.setattr(views, "CACHED_FROM_PEOPLE", cached_from)
    page = reverse("reports:drop", args=[drop.pk])
    admin_client.get(page)
    be_refused(drop.products.get().variants.last())
    assert admin_client.get(page).context["report"].unmet == unmet

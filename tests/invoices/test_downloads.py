import csv
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
import time_machine
from django.contrib.auth.models import Group
from django.core import mail
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from backoffice.roles import create_roles
from branding.models import Branding
from invoices import tasks
from invoices.files import pdf_of
from orders.links import key_for
from privacy.erasing import erase_own_account
from privacy.exporting import export
from privacy.subjects import Subject
from shop.testing.factories import api_client, make_customer, make_product, make_staff, make_variant
from shop.testing.shopping import audit, cancel, fresh, pay
from spreadsheets.invoices import export_invoices
from tests.accounts.buyers import PageBuyer
from tests.privacy.people import account
from tests.support import order_changes as changes
from tests.support import reversals
from tests.support.addresses import BERLIN, SEOUL
from tests.support.guests import bearer, place_as_guest
from tests.support.invoices import pages_of, papers

COMPANY = {**BERLIN, "company": "Roth & <b>Söhne</b>", "vat_id": "DE136695976"}


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def in_role(name):
    create_roles()
    staff = make_staff([])
    staff.groups.add(Group.objects.get(name=name))
    return staff


def table_in(data, name):
    return list(csv.reader(ZipFile(BytesIO(data)).read(name).decode("utf-8-sig").splitlines()))


def this_month():
    return f"{timezone.localdate():%Y-%m}"


def test_a_paper_names_both_parties_as_they_were_typed(buy):
    Branding.objects.create(
        company_name="달빛 Łódź", address="Torstraße 9", tax_number="DE811907980"
    )
    [page] = pages_of(pdf_of(papers(buy(billing_address=COMPANY))[0]))
    for words in ["달빛 Łódź", "DE811907980", "Roth & <b>Söhne</b>", "DE136695976", "INV-000001"]:
        assert words in page
    assert "19% $32.77 $6.23 $39.00 7% $20.00 $1.40 $21.40" in page


def test_a_long_paper_loses_no_line_and_no_character(buy):
    goods = [make_variant(product=make_product(title=f"Nr{n}x {'W' * 200}")) for n in range(60)]
    pages = pages_of(pdf_of(papers(buy(*goods, address={**SEOUL, "name": "김민지 张\u200e"}))[0]))
    assert "김민지 [U+5F20]" in pages[0]
    assert all(f"INV-000001, page {n}" in page for n, page in enumerate(pages, 1))
    assert [n for n in range(60) if f"Nr{n}x" not in "".join(pages)] == []


def test_the_api_gives_a_paper_to_its_buyer_and_to_accountants(buy):
    changes.refund(order := buy(), 100)
    other = buy()
    papers()
    own, route = api_client(order.customer), f"/api/v1/orders/{order.pk}/invoices/"
    invoice, note = own.get(route).json()["results"]
    assert [(e["kind"], e["total"]) for e in (invoice, note)] == [
        ("invoice", 6040),
        ("credit_note", 100),
    ]
    pdf = own.get(note["pdf_url"], headers={"Accept": "application/pdf"})
    assert "Credit note" in pages_of(pdf.content)[0]
    stranger = api_client(other.customer)
    for url in (route, note["pdf_url"], note["pdf_url"].replace(f"/{order.pk}/", f"/{other.pk}/")):
        assert stranger.get(url).status_code == 404
    accountant = api_client(in_role("Accountant"))
    [listed] = accountant.get("/api/v1/staff/invoices/?kind=credit_note").json()["results"]
    assert accountant.get(listed["pdf_url"]).content == pdf.content
    assert api_client(in_role("Packer")).get(listed["pdf_url"]).status_code == 403


def test_a_guest_downloads_by_the_private_link():
    order = fresh(pay(place_as_guest(make_variant())))
    page, query = f"/orders/{order.pk}/", f"?key={key_for(order)}"
    assert "Your invoice will be here" in Client().get(page + query).text
    papers()
    link = f"{page}invoices/INV-000001/"
    assert link + query in Client().get(page + query).text
    assert Client().get(link + query).content.startswith(b"%PDF")
    assert Client().get(link).status_code == 302
    assert signed_in(make_customer()).get(link).status_code == 404
    assert Client().get(f"{page}invoices/INV-9/{query}").status_code == 404
    [listed] = bearer(key_for(order)).get(f"/api/v1{page}invoices/").json()["results"]
    assert bearer(key_for(order)).get(listed["pdf_url"]).content.startswith(b"%PDF")


def test_papers_stay_on_the_order_page_once_invoices_are_off(buy, settings):
    order = buy()
    settings.SHOP_INVOICES = False
    tasks.issue_papers()
    assert "INV-000001" in signed_in(order.customer).get(f"/orders/{order.pk}/").text


def test_an_accountant_finds_papers_and_downloads_the_month(buy):
    changes.cancel_some(order := buy(), line=1)
    reversals.dispute(buy(), 1000)
    url = f"/admin/invoices/invoice/{papers()[0].pk}/change/"
    client = signed_in(in_role("Accountant"))
    assert url in client.get(f"/admin/invoices/invoice/?q={order.pk}").text
    assert url in client.get(f"/admin/orders/order/{order.pk}/change/").text
    assert client.get(url).content.startswith(b"%PDF")
    assert signed_in(in_role("Packer")).get(url).status_code == 403
    asked = {"download": "invoices", "month": this_month()}
    data = b"".join(client.post(reverse("admin:shop_exports"), asked).streaming_content)
    assert table_in(data, "tax-summary.csv")[1:] == [
        ["DE", "19", "65.54", "12.46", "78.00", "USD"],
        ["DE", "7", "20.00", "1.40", "21.40", "USD"],
    ]
    assert table_in(data, "disputes.csv")[1][5] == "-10.00"
    assert ZipFile(BytesIO(data)).namelist()[3:] == [
        "INV-000001.pdf",
        "CN-000001.pdf",
        "INV-000002.pdf",
    ]


def test_a_closed_month_stays_the_same_file(buy, capsysbinary):
    order, month = buy(), this_month()
    papers()
    late = buy()
    before = b"".join(export_invoices(month=month))
    with time_machine.travel(timezone.now() + timedelta(days=32)):
        Branding.objects.create(company_name="New name")
        cancel(order)
        erase_own_account(order.customer)
        assert f"{papers(late)[0].issued_on:%Y-%m}" == this_month() != month
        call_command("export_invoices", month=month)
    assert capsysbinary.readouterr().out == before


@pytest.mark.parametrize("is_issued", [True, False])
def test_an_erasure_keeps_the_papers_and_says_so(buy, is_issued):
    customer = account()
    cancel(order := buy(billing_address=COMPANY, customer=customer))
    if is_issued:
        papers()
        [exported] = export(Subject.of_accounts([order.customer]), for_staff=False)["orders"]
        assert [each["number"] for each in exported["invoices"]] == ["INV-000001", "CN-000001"]
    (buyer := PageBuyer()).sign_in(customer.email)
    page = buyer.client.get(reverse("personal_data"))
    assert "Tax law makes us keep" in page.text
    page = signed_in(make_staff()).post("/admin/privacy/erasure/", {"email": order.email})
    assert "tax law requires it" in page.text
    erase_own_account(order.customer)
    assert "Tax law makes us keep" in mail.outbox[-1].body
    assert (fresh(order).billing_address, audit()) == (None, [])
    assert [each.buyer["lines"][1] for each in papers()] == ["Jo Roth"] * 2


def test_the_dashboard_names_the_missing_details():
    Branding.objects.create(company_name="Mond GmbH")
    page = signed_in(make_staff()).get("/admin/").text
    assert "under Branding: Business address, VAT id or tax number" in page

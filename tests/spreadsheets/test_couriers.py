"""Couriers' sheets and their answers."""

import csv
from functools import partial
from io import BytesIO, StringIO
from threading import Barrier

import pytest
from django.core.management import CommandError
from django.db import IntegrityError
from django.db.models import QuerySet
from django.test import Client
from openpyxl import load_workbook

from addresses.countries import country_names, three_letter_code
from addresses.streets import split_street
from orders.models import Order, Shipment, ShippingMethod
from orders.selectors import get_order
from shop.testing.factories import make_product, make_set, make_staff, make_variant
from shop.testing.racing import race
from shop.testing.shopping import audit, pay, place, ship
from spreadsheets.couriers.built_in import BUILT_IN
from spreadsheets.couriers.fields import Field
from spreadsheets.couriers.layouts import adapt_layout
from spreadsheets.couriers.sheets import courier_sheet
from spreadsheets.models import CourierLayout, FileImport
from spreadsheets.orders import import_tracking
from tests.spreadsheets.samples import as_file, as_xlsx, refusal, run, send
from tests.support.addresses import BERLIN, NEW_YORK, SEOUL
from tests.support.admin import form_on, open_form, said, submit
from tests.support.order_changes import pre_order, release_pre_orders, reship
from tests.support.racing import queue_behind

EXPORTS, LAYOUTS = "/admin/spreadsheets/fileimport/exports/", "/admin/spreadsheets/courierlayout/"
CUSTOMS = "Sendungsdokumente - "
FORMULA = '=HYPERLINK("http://a.example")'


def sheet(layout, **options):
    made = courier_sheet(layout=layout, actor="ann", **options)
    if made.extension == "xlsx":
        header, *rows = load_workbook(BytesIO(made.content)).active.values
    else:
        header, *rows = csv.reader(StringIO(made.content.decode("latin-1")), delimiter=";")
    return [dict(zip(header, row, strict=True)) for row in rows], made


def cj_answer(*pairs):
    return as_xlsx(
        접수=[["운송장번호", "받는분", "고객주문번호"], *([n, "김", r] for r, n in pairs)]
    )


def answer(*pairs, **options):
    report = send(cj_answer(*pairs), import_tracking, layout="cj", **options)
    return {name: count for name, count in report.counts.items() if count}


def sent():
    return [(each.tracking_number, each.lines.count()) for each in Shipment.objects.all()]


def tee(**fields):
    return make_variant(product=make_product(title="Tee"), sku="TEE", **fields)


def test_a_parcel_goes_to_cj_and_its_number_comes_back():
    address = SEOUL | {"postal_code": "04789", "phone": "+82 10 1234 5678", "line2": "101동 2호"}
    order = pay(place((tee(), 2), make_variant(), address=address, note="문 앞"))
    [row], made = sheet("cj")
    assert row["받는분우편번호"] == "04789"
    assert row["받는분전화번호"] == "010-1234-5678"
    assert row["받는분주소(전체, 분할)"] == "서울특별시 중구 세종대로 110 101동 2호"
    assert (row["고객주문번호"], row["배송메세지1"]) == (str(order.pk), "문 앞")
    assert row["품목명"].startswith("Tee x2, ")
    assert (made.warnings, sheet("cj")[0], sheet("cj", reprint=True)[0]) == ([], [], [row])

    assert answer((order.pk, "6123-4567-8901")) == {"shipped": 1}
    assert answer((order.pk, 612345678901)) == {"unchanged": 1}
    parcel = Shipment.objects.get()
    assert (parcel.carrier, parcel.tracking_number) == ("CJ Logistics", "612345678901")
    assert (Order.objects.get().status, audit()) == ("shipped", [])


def one_answer_twice_at_once():
    order = pay(place(tee(), address=SEOUL))
    sheet("cj")
    return queue_behind(order, *[partial(answer, (order.pk, "1"))] * 2)


def test_an_answer_sent_twice_at_once_ships_once():
    assert one_answer_twice_at_once() == [{"shipped": 1}, {"unchanged": 1}]
    assert (sent(), audit()) == ([("1", 1)], [])


def test_control_both_claim_to_ship_it_if_they_plan_without_the_lock(monkeypatch):
    monkeypatch.setattr("spreadsheets.orders.tracking.lock_order", get_order)
    assert one_answer_twice_at_once() == [{"shipped": 1}] * 2


def test_a_pre_order_follows_under_its_own_reference():
    order = pay(place(tee(), pre_order(), address=SEOUL))
    assert [row["품목명"] for row in sheet("cj")[0]] == ["Tee x1"]
    release_pre_orders()
    rows, made = sheet("cj")
    assert rows == []
    assert "An earlier parcel is being packed" in made.left_out[0]
    answer((order.pk, "1"))
    [row], _made = sheet("cj")
    assert row["고객주문번호"] == f"{order.pk}-P2"
    assert answer((order.pk, "2")) == {"corrected": 1}
    assert answer((order.pk, "2"), (row["고객주문번호"], "3")) == {"shipped": 1, "unchanged": 1}
    assert answer((order.pk, "4")) == {"corrected": 1}
    assert (sent(), audit()) == ([("4", 1), ("3", 1)], [])


def test_the_rest_of_a_line_ships_from_the_reprint():
    order = pay(place((tee(), 3), address=SEOUL))
    sheet("cj")
    send(
        f"order,order_line,quantity,tracking_number\n{order.pk},{order.items[0].pk},1,A",
        import_tracking,
    )
    [row], _made = sheet("cj", reprint=True)
    assert row["품목명"] == "Tee x2"
    assert answer((row["고객주문번호"], "2")) == {"shipped": 1}


def test_flagged_orders_and_other_carriers_stay_off_the_sheet():
    names = ["CJ대한통운", "", "Hanjin", "CJ Logistics"]
    methods = [ShippingMethod.objects.create(name="M", price=0, carrier=name) for name in names]
    orders = [pay(place(tee(), address=SEOUL, shipping_method=each.pk)) for each in methods]
    Order.objects.filter(pk=orders[3].pk).update(flag=Order._meta.get_field("flag").choices[0][0])
    rows, made = sheet("cj")
    assert [row["고객주문번호"] for row in rows] == [str(each.pk) for each in orders[:2]]
    assert len(made.left_out) == 2
    assert Order.objects.filter(status="paid").count() == 2


def test_one_page_gives_each_courier_its_own_parcels(admin_client):
    names = ["CJ Logistics", "DHL"]
    methods = [ShippingMethod.objects.create(name="M", price=0, carrier=name) for name in names]
    ours, theirs = (pay(place(tee(), address=SEOUL, shipping_method=each.pk)) for each in methods)
    page = open_form(admin_client, EXPORTS)
    first, second, again = (
        submit(admin_client, EXPORTS, page, download="pick-list", layout=name).getvalue()
        for name in ("cj", "dhl-de", "dhl-de")
    )
    assert [cell.value for cell in load_workbook(BytesIO(first)).active["I"][1:]] == [str(ours.pk)]
    assert [int(line.split(b";")[0]) for line in second.splitlines()[1:]] == [theirs.pk]
    assert again == second


def test_dhl_gets_its_own_spellings():
    address = {"name": "Łukasz Müller", "line1": "Torstraße 12a", "postal_code": "04109"}
    address = BERLIN | address | {"phone": "+49 30 1234567"}
    order = pay(place((tee(weight_grams=625), 2), address=address))
    [row], made = sheet("dhl-de")
    assert {name.removeprefix("Empfänger "): cell for name, cell in row.items() if cell} == {
        "Sendungsreferenz": str(order.pk),
        "Sendungsdatum": row["Sendungsdatum"],
        "Name 1": "Lukasz Müller",
        "Straße": "Torstraße",
        "Hausnummer": "12a",
        "PLZ": "04109",
        "Ort": "Berlin",
        "Land": "DEU",
        "Telefonnummer": "+49 30 1234567",
        "Gewicht": "1,250",
        "Produkt- und Servicedetails": "V01PAK",
    }
    assert made.warnings == [f"Order {order.pk}: “Abrechnungsnummer” is empty."]
    number = "00340434161094042557"
    file = f'Sendungsnummer;Empfänger;Sendungsreferenz\n="{number}";Müller;{order.pk}\n9;Jo;\n'
    report = send(file.encode("latin-1"), import_tracking, layout="dhl-de", carrier="DHL Express")
    assert "passed over" in report.warnings[0]
    assert [*Shipment.objects.values_list("carrier", "tracking_number")] == [
        ("DHL Express", number)
    ]


def test_customs_see_the_parts_of_a_set_and_what_a_replacement_is_worth():
    shirt = tee(weight_grams=200, hs_code="610910", origin_country="PT", price=2000)
    order = pay(place(make_set((shirt, 3), price=4000), address=NEW_YORK))
    [row], _made = sheet("dhl-de", dry_run=True)
    item = [cell for name, cell in row.items() if "(WP1)" in name]
    assert item == ["Tee", "3", "13,33", "PRT", "610910", "0,200"]
    assert (row[f"{CUSTOMS}Menge (WP2)"], row["Produkt- und Servicedetails"]) == ("", "V53WPAK")
    [row], made = sheet("dhl-de", with_amounts=False)
    assert row[f"{CUSTOMS}Zollwert (WP1)"] == ""
    assert "may not see amounts" in " ".join(made.warnings)
    ship(order)
    reship(ship(pay(place(shirt, address=NEW_YORK))), shirt)
    assert [row[f"{CUSTOMS}Zollwert (WP1)"] for row in sheet("dhl-de")[0]] == ["20,00"]


def test_what_dhl_would_refuse_is_warned_of():
    pay(place(*(make_variant() for _ in range(7)), address=SEOUL))
    pay(place(tee(), address=BERLIN | {"line1": "Packstation 123"}))
    warnings = " ".join(sheet("dhl-de")[1].warnings)
    for words in ["only 6 items", "encoding lacks", "“Gewicht” is empty", "no Postnummer"]:
        assert words in warnings


def test_no_text_runs_as_a_formula():
    pay(place(tee(), address=BERLIN | {"name": FORMULA, "line2": "\uff1dA1,=B1", "city": "+A1"}))
    [row], _made = sheet("dhl-de")
    assert (row["Empfänger Name 1"], row["Empfänger Ort"]) == (f"'{FORMULA}", "'+A1")
    assert row["Empfänger Name 2 / Postnummer"] == "'=A1, =B1"
    cell = load_workbook(BytesIO(sheet("cj", reprint=True)[1].content)).active["C2"]
    assert (cell.value, cell.data_type, cell.quotePrefix) == (FORMULA, "s", True)


def test_no_wide_sign_runs_after_another_delimiter():
    pay(place(tee(), address=SEOUL | {"name": "Kim,\uff1dA1"}))
    layout = CourierLayout.objects.create(name="own", file_format="csv", delimiter=";")
    layout.columns.create(heading="Name", field=Field.NAME)
    made = courier_sheet(layout="own", actor="ann")
    assert made.content.decode().splitlines() == ["Name", "Kim, \uff1dA1"]


@pytest.mark.parametrize(
    ("line1", "line2", "parts"),
    [
        ("Torstr.12", "c/o Roth", ("Torstr.", "12", "c/o Roth")),
        ("Torstraße12", "", ("Torstraße", "12", "")),
        ("Straße des 17. Juni 135", "", ("Straße des 17. Juni", "135", "")),
        ("Hauptstraße 12 - 14 b, 3. OG", "", ("Hauptstraße", "12 - 14 b", "3. OG")),
        ("Torstraße 1 Hinterhaus", "links", ("Torstraße", "1", "Hinterhaus, links")),
        ("Straße 42 7", "", ("Straße 42", "7", "")),
        ("Q7 24", "", ("Q7", "24", "")),
        ("Ringstraße 3/2/14", "", ("Ringstraße", "3/2/14", "")),
        ("12 bis rue de Lyon", "", ("rue de Lyon", "12 bis", "")),
        ("350 5th Avenue", "", ("5th Avenue", "350", "")),
        ("Torstraße", "5", ("Torstraße", "5", "")),
        ("Gut Altenhof", "Wohnung 4", ("Gut Altenhof", "", "Wohnung 4")),
        ("c/o Roth", "Torstraße 5", ("Torstraße", "5", "c/o Roth")),
        ("Postnummer 12345678", "packstation Nr. 123", ("Packstation", "123", "12345678")),
    ],
)
def test_a_house_number_is_told_from_its_street(line1, line2, parts):
    assert split_street({"line1": line1, "line2": line2, "country": "DE"})[:3] == parts


def test_every_country_has_todays_three_letters():
    codes = {code: three_letter_code(code) for code in country_names()}
    assert {len(code) for code in codes.values()} == {3}
    some = ["DE", "FR", "MM", "CD", "YE", "TL", "RS", "RO", "GB"]
    assert " ".join(map(codes.get, some)) == "DEU FRA MMR COD YEM TLS SRB ROU GBR"


def test_a_doubtful_answer_ships_nothing():
    order = pay(place(tee(), address=SEOUL))
    for pairs, words in [
        ([(order.pk, "1"), (order.pk, "2")], "another number"),
        ([(order.pk, "6.12346E+11")], "damaged"),
        ([(order.pk, "612345678901.0")], "has digits"),
        ([(order.pk, "pending")], "has digits"),
        ([("A-17", "1")], "고객주문번호"),
    ]:
        assert words in refusal(cj_answer(*pairs), import_tracking, layout="cj")
    assert sent() == []


def test_every_field_can_be_written():
    pay(place(tee(), address=NEW_YORK))
    layout = CourierLayout.objects.create(name="all", file_format="csv", delimiter=";")
    for field in Field.values:
        layout.columns.create(heading=field, field=field)
    [row], _made = sheet("all")
    assert (row["country_3"], row["customs_value"], row["skus"]) == ("USA", "10.00", "TEE x1")


def test_the_commands_move_no_order_for_a_sheet_that_they_cannot_write(tmp_path):
    order, file = pay(place(tee(), address=SEOUL)), tmp_path / "cj.xlsx"
    for options in [["cj"], ["nobody"], ["cj", "--output", tmp_path / "no" / "cj.xlsx"]]:
        with pytest.raises(CommandError):
            run("pick_list", "--layout", *options)
    assert Order.objects.get().status == "paid"
    assert run("pick_list", "--layout", "dhl-de", "--dry-run").startswith("Sendungsreferenz;")
    file.write_text("An earlier sheet.")
    run("pick_list", "--layout", "cj", "--output", file)
    workbook = load_workbook(file)
    workbook.active["H2"] = "612345678901"
    workbook.save(file)
    run("import_tracking", file, "--layout", "cj", "--carrier", "CJ대한통운")
    assert order.shipments.get().carrier == "CJ대한통운"


def test_a_packer_downloads_a_sheet_and_uploads_the_answer():
    order, packer = pay(place(tee(), address=SEOUL)), Client()
    packer.force_login(make_staff(["orders.fulfil_order"]))
    download = submit(packer, EXPORTS, download="pick-list", layout="cj")
    assert load_workbook(BytesIO(download.getvalue())).active["I2"].value == str(order.pk)
    assert "No paid order" in said(submit(packer, EXPORTS, download="pick-list", layout="cj"))[-1]
    file = as_file(cj_answer((order.pk, "1")))
    upload = {"kind": "tracking", "file": file, "layout": "cj"}
    page = packer.post("/admin/spreadsheets/fileimport/add/", upload, follow=True)
    packer.post(page.request["PATH_INFO"], form_on(page) | {"confirm": "1"})
    assert (FileImport.objects.get().status, sent()) == ("done", [("1", 1)])
    assert packer.post(f"{LAYOUTS}adapt/", {"name": "cj"}).status_code == 403


def test_a_merchant_adapts_a_layout(admin_client):
    pay(place(tee(), address=BERLIN))
    assert "Adapt dhl-de" in admin_client.get(LAYOUTS).text
    before = sheet("dhl-de", dry_run=True)[0][0]
    url = admin_client.post(f"{LAYOUTS}adapt/", {"name": "dhl-de"}).url
    saved = submit(admin_client, url, open_form(admin_client, url), **{"columns-2-text": "Label"})
    assert saved.status_code == 302
    assert sheet("dhl-de")[0] == [before | {"Absender Name 1": "Label"}]


def adapt_twice_at_once(monkeypatch):
    """Both have looked for the layout before either stores it."""
    both_looked, save = Barrier(2), CourierLayout.save

    def save_together(layout, **options):
        both_looked.wait(20)
        save(layout, **options)

    monkeypatch.setattr(CourierLayout, "save", save_together)
    return race([partial(adapt_layout, "cj")] * 2)


def test_a_double_tap_adapts_a_layout_once(monkeypatch):
    first, second = adapt_twice_at_once(monkeypatch)
    assert first == second == CourierLayout.objects.get()
    assert first.columns.count() == len(BUILT_IN["cj"]()[1])


def test_control_looking_and_then_storing_fails_the_second_tap(monkeypatch):
    def look_then_store(layouts, name, defaults):
        found = layouts.filter(name=name).first()
        return found or layouts.create(**defaults), not found

    monkeypatch.setattr(QuerySet, "get_or_create", look_then_store)
    with pytest.raises(IntegrityError):
        adapt_twice_at_once(monkeypatch)

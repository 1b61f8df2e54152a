"""Sets in the admin's catalogue, and in product files."""

from catalog.models import Product, SetPart, Variant
from shop.testing.factories import make_product, make_set, make_staff, make_variant
from spreadsheets.catalog.product_export import export_products
from tests.spreadsheets.samples import as_csv, records, send
from tests.support.admin import form_on, open_form, said, submit


def editor(variant):
    return f"/admin/catalog/product/set/{variant.pk}/"


def stored():
    return dict(SetPart.objects.values_list("variant", "quantity"))


def test_parts_are_found_and_a_search_keeps_what_was_typed(admin_client):
    tees = make_product(title="Tee")
    *_reds, black = (make_variant(product=tees, options={"C": c}) for c in ["Red"] * 25 + ["Black"])
    card, box = make_variant(sku="CARD"), make_variant(stock=None)
    url = editor(box)
    assert url in admin_client.get(f"/admin/catalog/product/{box.product_id}/change/").text
    assert f"part-{black.pk}" not in open_form(admin_client, url)
    form = form_on(submit(admin_client, url, search="tee, black", **{f"part-{card.pk}": "2"}))
    assert (form[f"part-{black.pk}"], stored()) == ("", {})
    form |= {f"part-{black.pk}": "1", "save": ""}
    assert [admin_client.post(url, form).status_code for _tap in range(2)] == [302, 302]
    assert stored() == {card.pk: 2, black.pk: 1}


def test_a_stale_or_wrong_form_saves_nothing(admin_client):
    box = make_set(card := make_variant())
    stale, name = open_form(admin_client, editor(box)), f"part-{card.pk}"
    submit(admin_client, editor(box), save="", **{name: "2"})
    assert "changed meanwhile" in submit(admin_client, editor(box), stale, save="").text
    for wrong in [{name: ""}, {name: "x"}, {name: "1001"}, {f"part-{box.pk}": "1"}]:
        assert submit(admin_client, editor(box), save="", **wrong).status_code == 200
    assert stored() == {card.pk: 2}
    assert "is a part of a set" in admin_client.get(editor(card)).text


def test_only_those_who_edit_variants_may(client):
    client.force_login(make_staff(["catalog.change_product"]))
    assert client.get(editor(make_set(make_variant()))).status_code == 403


def test_saving_a_sets_product_keeps_the_set(admin_client):
    box = make_set(card := make_variant())
    url = f"/admin/catalog/product/{box.product_id}/change/"
    assert submit(admin_client, url, title="Renamed").status_code == 302
    box.refresh_from_db()
    assert (box.requires_shipping, box.taxable, stored()) == (True, True, {card.pk: 1})


def test_stock_pages_say_how_many_can_be_made(admin_client):
    box = make_set((make_variant(stock=9), 2))
    assert "Set: 4 can be made" in admin_client.get("/admin/catalog/variant/").text
    assert "See its parts" in admin_client.get("/admin/").text
    url = f"/admin/catalog/variant/{box.pk}/change/"
    assert "delta" not in open_form(admin_client, url)
    assert submit(admin_client, url, delta=5, reason="Why not").status_code == 403


def test_a_part_is_deleted_only_with_its_set(admin_client):
    box = make_set(card := make_variant())
    page = admin_client.post(f"/admin/catalog/product/{card.product_id}/delete/", {"post": "yes"})
    assert box.product.title in page.text
    both = {"_selected_action": [card.product_id, box.product_id], "post": "yes"}
    answer = admin_client.post("/admin/catalog/product/", {"action": "delete_selected", **both})
    assert not Product.objects.exists(), said(answer)


def test_a_file_changes_no_set_and_makes_none_that_oversells():
    card = make_variant(product=make_product(status="in_sets"))
    make_set(card, sku="BOX")
    file = as_csv(list(export_products()))
    report = send(file)
    assert (report.counts["changed_products"], report.warnings) == (0, [])
    typed = [row | {"Variant Inventory Qty": "7"} for row in records(file)]
    assert "has no stock of its own" in str(send(as_csv(typed)).warnings)
    assert Variant.objects.get(sku="BOX").available == 7
    Product.objects.all().delete()
    assert "A file carries no parts" in str(send(file).warnings)
    assert Variant.objects.get(sku="BOX").available == 0
    assert Product.objects.get(handle=card.product.handle).status == "in_sets"

"""Pages whose work must not grow with what they are about."""

import re
from unittest.mock import Mock

import pytest
from django.apps import apps
from django.contrib.admin import site
from django.contrib.admin.utils import get_deleted_objects
from django.db.models import F
from django.forms import Select
from pytest_django.asserts import assertHTMLEqual

from accounts.models import User
from backoffice.accounts import UserAdmin
from backoffice.base import deleting
from backoffice.base.fields import LongSelect
from backoffice.catalog import collections
from backoffice.catalog.variants import VariantInline
from catalog.collections import save_collection
from catalog.models import CollectionItem, Variant
from core.models import Delivery, Event, WebhookEndpoint
from operations.demo.branding import add_home_page, add_pages, add_size_guide
from operations.demo.catalogue import add_catalogue
from operations.demo.drops import add_drops
from orders.models import Order
from shop.testing.factories import make_customers, make_product, make_staff, make_variant
from shop.testing.shopping import pay, place, ship
from spreadsheets.orders.picking import pick_list
from storefront import return_form
from tests.support.admin import form_on, open_form, said, submit
from tests.support.database import other_connection, statements


def sent_by(call):
    with statements() as sql:
        call()
    return sql


def collection_of(count):
    ids = [make_product().pk for _ in range(count)]
    collection = save_collection(title="All", slug=f"of-{count}", products=ids)
    return f"/admin/catalog/collection/{collection.pk}/change/", ids


@pytest.fixture
def short_pages(monkeypatch):
    monkeypatch.setattr(collections.ItemInline, "rows_a_page", 2)
    monkeypatch.setattr(VariantInline, "rows_a_page", 2)


def test_a_collection_takes_no_statement_for_each_product(admin_client):
    (few, _), (many, ids) = collection_of(2), collection_of(9)
    assert open_form(admin_client, many)["items-8-product"] == str(ids[8])
    counts = [len(sent_by(lambda url=url: admin_client.get(url))) for url in (few, many)]
    assert counts[0] == counts[1]


def test_a_page_of_rows_is_saved_though_its_rows_have_moved(admin_client, short_pages):
    product = make_product()
    sizes = [make_variant(product=product, options={"Size": size}) for size in "ABCDE"]
    url = f"/admin/catalog/product/{product.pk}/change/?variants-page=2"
    page = admin_client.get(url)
    assert "rows 3 to 4 of 5" in page.text
    assert '[[["Size", "A"]], [["Size", "B"]], [["Size", "E"]]]' in page.text
    Variant.objects.filter(pk=sizes[2].pk).update(position=99)
    assert submit(admin_client, url, form_on(page), **{"variants-0-sku": "C"}).status_code == 302
    assert Variant.objects.values_list("pk", "position").get(sku="C") == (sizes[2].pk, 99)
    assert Variant.objects.count() == 5


def test_a_stale_page_of_rows_is_held_back(admin_client, short_pages):
    url, ids = collection_of(5)
    form = open_form(admin_client, url := f"{url}?items-page=2")
    CollectionItem.objects.filter(product=ids[2]).update(position=70)
    assert "Somebody changed" in submit(admin_client, url, form, **{"items-0-position": 80}).text
    CollectionItem.objects.filter(product=ids[2]).delete()
    assert "has been deleted" in submit(admin_client, url, form).text


def test_a_collection_is_checked_across_its_pages(admin_client, short_pages, monkeypatch):
    url, ids = collection_of(3)
    assert "collection already" in submit(admin_client, url, **{"items-2-product": ids[2]}).text
    monkeypatch.setattr(collections, "MAX_PRODUCTS", 3)
    assert "up to 3" in submit(admin_client, url, **{"items-2-product": make_product().pk}).text


def sized(sizes="ABCDE"):
    product = make_product()
    for size in sizes:
        make_variant(product=product, options={"Size": size})
    return f"/admin/catalog/product/{product.pk}/change/"


def grid():
    return [(each.options["Size"], each.price) for each in Variant.objects.all()]


def test_a_later_page_edits_deletes_and_adds_and_leaves_the_others(admin_client, short_pages):
    form = open_form(admin_client, url := f"{sized()}?variants-page=2")
    Variant.objects.filter(options__Size__in=["A", "C"]).update(price=1)
    edits = {"0-sku": "C", "1-DELETE": "on", "2-options": "Size: F", "2-price": 7, "TOTAL_FORMS": 3}
    edits |= {"2-weight_grams": 0}
    edits = {f"variants-{name}": value for name, value in edits.items()}
    assert submit(admin_client, url, form, **edits).status_code == 302
    assert grid() == [("A", 1), ("B", 1000), ("C", 1), ("E", 1000), ("F", 700)]


def test_an_error_keeps_its_page_and_what_was_typed(admin_client, short_pages):
    form = open_form(admin_client, f"{(url := sized())}?variants-page=2")
    page = submit(admin_client, url, form, **{"variants-0-price": 5, "variants-1-price": "x"})
    assert "rows 3 to 4 of 5" in page.text
    assert submit(admin_client, url, form_on(page), **{"variants-1-price": 6}).status_code == 302
    assert grid() == [("A", 1000), ("B", 1000), ("C", 500), ("D", 600), ("E", 1000)]


def test_a_size_of_another_page_is_not_taken(admin_client, short_pages):
    page = submit(admin_client, f"{sized()}?variants-page=2", **{"variants-0-options": "Size: a"})
    assert "the same options" in page.text
    assert [size for size, _price in grid()] == list("ABCDE")


def test_a_row_of_another_product_is_not_saved(admin_client, short_pages):
    other = make_variant()
    edits = {"variants-0-id": other.pk, "variants-0-price": 5}
    submit(admin_client, sized(), **edits)
    assert Variant.objects.count() == 6
    assert set(Variant.objects.values_list("price", flat=True)) == {1000}


def test_staff_who_may_only_look_can_turn_the_pages(client, short_pages):
    client.force_login(make_staff(["catalog.view_product", "catalog.view_variant"]))
    assert client.get(f"{sized()}?variants-page=3").text.count("rows 5 to 5 of 5") == 1


def test_a_product_is_moved_to_another_page_or_added_last(admin_client, short_pages):
    (url, ids), new = collection_of(5), make_product().pk
    CollectionItem.objects.update(position=F("position") + 1)
    edits = {"items-1-position": 0, "items-2-product": new}
    assert submit(admin_client, f"{url}?items-page=2", **edits).status_code == 302
    listed = CollectionItem.objects.values_list("product", flat=True)
    assert list(listed) == [ids[3], *ids[:3], ids[4], new]


def test_a_long_grid_builds_one_page_of_forms(admin_client, short_pages):
    few, many = sized("ABC"), sized("ABCDEFGHIJ")
    assert open_form(admin_client, many)["variants-TOTAL_FORMS"] == "2"
    counts = [len(sent_by(lambda url=url: admin_client.get(url))) for url in (few, many)]
    assert counts[0] == counts[1]


@pytest.mark.parametrize("page", ["0", "99", "x", "²"])
def test_any_page_number_shows_a_page(admin_client, short_pages, page):
    assert "items-0-id" in open_form(admin_client, f"{collection_of(3)[0]}?items-page={page}")


def endpoint_with(deliveries):
    endpoint = WebhookEndpoint.objects.create(url="https://example.com/", topics=["order.paid"])
    events = Event.objects.bulk_create(
        Event(topic="order.paid", payload={}) for _ in range(deliveries)
    )
    Delivery.objects.bulk_create(Delivery(event=event, endpoint=endpoint) for event in events)
    return f"/admin/core/webhookendpoint/{endpoint.pk}/delete/"


def test_a_deletion_counts_what_goes_and_names_a_few(admin_client):
    few, many = endpoint_with(2), endpoint_with(deleting.NAMED + 7)
    page = admin_client.get(many)
    assert (dict(page.context["model_count"])["deliveries"], "And 7 more." in page.text) == (
        deleting.NAMED + 7,
        True,
    )
    counts = [len(sent_by(lambda url=url: admin_client.get(url))) for url in (few, many)]
    assert counts[0] == counts[1]
    admin_client.post(many, {"post": "yes"})
    assert Delivery.objects.count() == 2


def test_a_deletion_needs_the_right_to_delete_what_goes_with_it(client):
    client.force_login(make_staff(["core.delete_webhookendpoint"]))
    assert client.post(endpoint_with(1), {"post": "yes"}).status_code == 403
    assert client.post(endpoint_with(0), {"post": "yes"}).status_code == 302


@pytest.mark.parametrize("permissions", [None, ["catalog.delete_product"]])
def test_a_deletion_finds_what_django_would(rf, permissions):
    pay(place(make_variant()))
    for add in (add_catalogue, add_drops, add_pages, add_size_guide, add_home_page):
        add()
    endpoint_with(2)
    request = rf.get("/")
    request.user = make_staff(permissions)
    kinds = [list(model.objects.all()) for model in apps.get_models() if site.is_registered(model)]
    for records in [*kinds, *(each[-1:] for each in kinds)]:
        ours = deleting.consequences(site, request, records)
        _named, counts, forbidden, protected = get_deleted_objects(records, request, site)
        assert bool(ours.protected) == bool(protected), records
        if not protected:  # Django stops collecting at what is protected.
            assert (ours.counts, ours.forbidden) == (counts, forbidden), records


def test_a_product_that_was_ordered_stops_a_whole_deletion(admin_client):
    products = [make_variant().product for _ in range(deleting.NAMED + 1)]
    place(ordered := make_variant())
    ticked = [each.pk for each in [*products, ordered.product]]
    form = {"action": "delete_selected", "_selected_action": ticked, "post": "yes"}
    assert admin_client.post("/admin/catalog/product/", form).context["protected"]
    assert Variant.objects.count() == len(ticked)


@pytest.mark.parametrize("across", ["0", "1"])
def test_too_many_are_not_deleted_at_once(admin_client, monkeypatch, across):
    monkeypatch.setattr(UserAdmin, "most_deleted_at_once", 2)
    ids = [user.pk for user in make_customers(3)]
    form = {"action": "delete_selected", "select_across": across, "post": "yes"}
    ticked = {"_selected_action": ids[:1] if across == "1" else ids}
    answer = admin_client.post("/admin/accounts/user/", form | ticked)
    assert ("at most 2" in said(answer)[0], User.objects.count()) == (True, 4)


def test_a_pick_list_takes_no_statement_for_each_order():
    variant = make_variant()
    for _ in range(7):
        pay(place(variant))
    few, many = (sent_by(lambda n=n: list(pick_list(actor="a", limit=n).rows)) for n in (2, 5))
    assert len(few) == len(many)
    assert Event.objects.filter(topic="order.packing", payload__status="packing").count() == 7


def test_a_locked_order_is_named_and_the_others_are_picked(settings):
    settings.SHOP_LOCK_WAIT_SECONDS = 1
    busy, free = (pay(place(make_variant())) for _ in range(2))
    with other_connection() as other, other.transaction():
        other.execute("SELECT 1 FROM orders_order WHERE id = %s FOR UPDATE", [busy.pk])
        rows, [left_out] = pick_list(actor="staff")
    assert [row[0] for row in rows] == ["order", free.pk]
    assert left_out.startswith(f"Order {busy.pk}:")


def test_a_locked_line_holds_back_only_its_order(settings):
    settings.SHOP_LOCK_WAIT_SECONDS = 1
    busy, free = (pay(place(make_variant())) for _ in range(2))
    with other_connection() as other, other.transaction():
        other.execute("SELECT 1 FROM orders_orderline WHERE order_id = %s FOR UPDATE", [busy.pk])
        rows, [left_out] = pick_list(actor="staff")
    assert [row[0] for row in rows] == ["order", free.pk]
    assert left_out.startswith(f"Order {busy.pk}:")


def test_a_search_with_counts_searches_once(admin_client):
    cap, hat = (make_variant(product=make_product(title=title)) for title in ("Cap", "Hat"))
    orders = [pay(place(variant)) for variant in (cap, cap, hat, hat)]
    Order.objects.exclude(pk=orders[3].pk).update(email="kim@example.com")
    Order.objects.filter(pk=orders[0].pk).update(flag=Order.Flag.values[-1])
    url = "/admin/orders/order/?q=kim&_facets=1"
    text = re.sub(r"\s+", " ", admin_client.get(url).text)
    for count in ["Cap (2)", "Hat (1)", "Paid (3)", "Any flag (1)", "Nothing to ship (0)"]:
        assert count in text
    assert sum("orders_search_keys" in sql for sql in sent_by(lambda: admin_client.get(url))) == 1


def test_the_counts_of_parcels_and_flags(admin_client):
    orders = [pay(place(make_variant(requires_shipping=ships))) for ships in (True, True, False)]
    flag = Order.Flag(Order.Flag.values[-1])
    Order.objects.filter(pk=orders[0].pk).update(flag=flag)
    text = re.sub(r"\s+", " ", admin_client.get("/admin/orders/order/?_facets=1&parcel=yes").text)
    for count in ["Something to ship (2)", "Nothing to ship (1)", f"{flag.label} (1)", "Paid (2)"]:
        assert count in text


def order_of(lines):
    product = make_product()
    sizes = [make_variant(product=product, options={"Size": f"<{n}>"}) for n in range(lines)]
    return pay(place(*sizes))


@pytest.mark.parametrize("form", ["swap", "return"])
def test_other_sizes_take_no_statement_for_each_line(admin_client, form):
    orders = order_of(2), order_of(6)
    for order in orders if form == "return" else ():
        ship(order)
    few, many = (f"/admin/orders/order/{order.pk}/{form}/" for order in orders)
    offered = re.findall(r"&lt;5&gt;\)?: 9 available", admin_client.get(many).text)
    assert len(offered) == {"swap": 5, "return": 6}[form]
    counts = [len(sent_by(lambda url=url: admin_client.get(url))) for url in (few, many)]
    assert counts[0] == counts[1]


def test_a_buyers_return_form_names_each_size_once(client, monkeypatch):
    ship(order := order_of(6))
    monkeypatch.setattr(return_form, "_option", written := Mock(wraps=return_form._option))
    client.force_login(order.customer)
    assert client.get(f"/orders/{order.pk}/").text.count("Exchange for &lt;") == 6 * 5
    assert written.call_count == 6


@pytest.mark.parametrize("value", [None, "", 2, "<3>"])
def test_a_long_select_is_written_as_django_would(value):
    choices = [("", "None"), (1, "A & B"), ('"Group"', [(2, "<b>"), ("<3>", "C")])]
    ours, djangos = (
        kind(choices=choices).render("size", value, {"id": "s", "required": True})
        for kind in (LongSelect, Select)
    )
    assertHTMLEqual(ours, djangos)

"""The variant grid, the folded sections, copies and previews."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from catalog.copies import duplicate_product
from catalog.models import LimitBy, Product, Variant
from catalog.services import update_product
from inventory.models import LedgerEntry
from shop.testing.factories import make_product, make_staff, make_variant
from shop.testing.racing import race
from shop.testing.shopping import audit, post_order
from storefront.fragments import ReusedFragment
from tests.support.admin import form_on, in_two_tabs, open_form, said, submit

TABLE = '<table><tr><td>Chest</td></tr></table>\r\n<img src="/a.png"></textarea>\n'


def page_of(product, view="change"):
    return f"/admin/catalog/product/{product.pk}/{view}/"


def copy_of(product):
    return duplicate_product(product_id=product.pk, title="Again", actor="test")


def test_a_description_that_was_not_touched_is_not_rewritten(admin_client):
    product = make_variant(product=make_product(description=TABLE)).product
    assert submit(admin_client, page_of(product), title="Renamed").status_code == 302
    assert Product.objects.values_list("title", "description").get() == ("Renamed", TABLE)


def test_a_size_that_is_added_later_goes_last(admin_client):
    product = make_variant(options={"Size": "S"}, position=7).product
    new = {"variants-1-options": "Size: M", "variants-1-price": "5", "variants-TOTAL_FORMS": 2}
    submit(admin_client, page_of(product), **new, **{"variants-0-position": ""})
    assert [(each.label, each.position) for each in Variant.objects.all()] == [("S", 7), ("M", 8)]


def test_an_error_unfolds_the_field_that_has_it(admin_client):
    url = page_of(make_variant().product)
    assert not re.search(r"<details open>\s*<summary>More", admin_client.get(url).text)
    page = submit(admin_client, url, **{"variants-0-weight_grams": "-1"})
    assert re.search(r"<details open>\s*<summary>More", page.text)
    assert "Weight in grams: Ensure" in page.text


def test_a_folded_section_says_what_is_set_in_it(admin_client):
    rules = {"paused": True, "limit_per_customer": 2, "limit_by": ["phone"], "tags": "<b>"}
    page = admin_client.get(page_of(make_variant(product=make_product(**rules)).product)).text
    for summary in ["Limit per customer: 2 · Paused", "person: Phone number", "Tags: &lt;b&gt;"]:
        assert f"{summary}</small>" in page


def test_a_copy_keeps_the_design_and_leaves_the_history(admin_client):
    now = timezone.now()
    product = make_product(description=TABLE, like_count=4, paused=True, limit_per_customer=2)
    first = make_variant(product=product, options={"Size": "S"}, sku="A", barcode="1", price=700)
    make_variant(product=product, options={"Size": "M"}, stock=None)
    update_product(
        product_id=product.pk,
        brand="Ember",
        images=[{"url": "/a.png", "alt": "Front"}],
        sale_starts_at=now - timedelta(days=1),
        sale_ends_at=now + timedelta(days=1),
        ships_on=now.date() - timedelta(days=2),
    )
    Product.objects.update(in_raffle=True)
    answer = submit(admin_client, page_of(product, "duplicate"), title="Second run")
    copy = Product.objects.get(handle="second-run")
    assert answer.url == page_of(copy)
    assert (copy.status, copy.like_count, copy.paused, copy.in_raffle) == ("draft", 0, True, False)
    assert (copy.description, copy.brand.name, copy.limit_per_customer) == (TABLE, "Ember", 2)
    assert (copy.sale_starts_at, copy.ships_on) == (None, None)
    assert copy.sale_ends_at == now + timedelta(days=1)
    assert list(copy.images.values_list("url", "alt")) == [("/a.png", "Front")]
    small, medium = copy.variants.all()
    assert (small.label, small.price, small.sku, small.barcode) == ("S", 700, "", "")
    assert (small.available, medium.available) == (0, None)
    assert Variant.objects.get(pk=first.pk).available == 10


def test_variants_that_share_stock_share_a_new_row_in_the_copy():
    first = make_variant()
    make_variant(product=first.product, stock=None)
    Variant.objects.update(stock=first.stock_id)
    [row] = {variant.stock_id for variant in copy_of(first.product).variants.all()}
    assert row not in {None, first.stock_id}


@pytest.mark.parametrize(("same_page", "copies"), [(True, 1), (False, 2)])
def test_a_copy_is_made_once_for_each_page(admin_client, staff, same_page, copies):
    url = page_of(make_variant().product, "duplicate")
    forms = [open_form(admin_client, url) for _ in range(1 if same_page else 2)]
    answers = race(in_two_tabs(staff, url, *forms))
    assert len({answer.url for answer in answers}) == Product.objects.count() - 1 == copies


def test_only_those_who_may_add_products_may_copy_one(client):
    product = make_variant().product
    client.force_login(make_staff(["catalog.change_product"]))
    assert page_of(product, "duplicate") not in client.get(page_of(product)).text
    assert client.post(page_of(product, "duplicate"), {"title": "Mine"}).status_code == 403


def test_a_copy_gets_its_starting_stock_once_through_the_ledger(admin_client, staff):
    url = page_of(copy := copy_of(make_variant().product))
    stale = open_form(admin_client, url)
    assert stale["variants-0-opening_stock"] == ""
    submit(admin_client, url, status="published", **{"variants-0-opening_stock": "6"})
    refused = submit(admin_client, url, stale, **{"variants-0-opening_stock": "9"})
    assert "has stock by now" in said(refused)[-1]
    assert form_on(refused)["variants-0-opening_stock"] == "9"
    assert copy.variants.get().available == 6
    assert LedgerEntry.objects.get(quantity=6).actor == staff.email
    assert "variants-0-opening_stock" not in open_form(admin_client, url)
    assert audit() == []


def test_starting_stock_of_a_saved_variant_needs_the_right_to_change_stock(client):
    copy = copy_of(make_variant().product)
    client.force_login(make_staff(["catalog.change_product", "catalog.change_variant"]))
    refused = submit(client, page_of(copy), **{"variants-0-opening_stock": "6"})
    assert (said(refused), copy.variants.get().available) == (["You may not change stock."], 0)


def test_a_draft_is_previewed_as_it_will_look_but_cannot_be_bought(admin_client, api):
    variant = make_variant(product=make_product(status="draft"))
    answer = submit(admin_client, page_of(variant.product), title="Secret", _preview="")
    page = admin_client.get(answer.url)
    assert all(text in page.text for text in ["Secret", "This is a preview", "Add to cart"])
    assert {"private", "no-store"} <= set(page["Cache-Control"].split(", "))
    assert Product.objects.get().status == "draft"
    assert post_order(api, variant).json()["code"] == "not_on_sale"
    assert Client().get(f"/products/{variant.product.handle}/").status_code == 404
    update_product(product_id=variant.product_id, status="published")
    assert admin_client.get(answer.url).url == f"/products/{variant.product.handle}/"


def test_no_fragment_of_a_preview_is_kept(admin_client, monkeypatch):
    kept, render = [], ReusedFragment.render

    def watched(fragment, context):
        html = render(fragment, context)
        kept.extend(fragment._rendered.values())
        return html

    monkeypatch.setattr(ReusedFragment, "render", watched)
    product = make_variant(product=make_product(status="draft", title="Unannounced")).product
    assert "Unannounced" in admin_client.get(f"/preview/{product.pk}/").text
    assert kept
    assert not any("Unannounced" in html for html in kept)


def test_a_preview_is_only_for_staff_who_may_see_products(client, customer):
    url = f"/preview/{make_variant(product=make_product(status='draft')).product_id}/"
    assert client.get(url).url.startswith("/admin/login/")
    viewer = make_staff(["catalog.view_product"])
    for user, status in [(customer, 404), (make_staff([]), 404), (viewer, 200)]:
        client.force_login(user)
        assert client.get(url).status_code == status


def test_staff_who_may_only_look_read_neither_html_nor_json(client):
    description = '<p>Soft <b>wool</b> &amp; silk</p><img src="/a.png" onerror="steal()">'
    product = make_product(description=description, limit_by=["phone"], limit_per_customer=1)
    make_variant(product=product, options={"Size": "<M>", "Colour": "Red"})
    client.force_login(make_staff(["catalog.view_product", "catalog.view_variant"]))
    page = client.get(page_of(product)).text
    assert '<p>Soft <b>wool</b> &amp; silk</p><img src="/a.png">' in page
    assert "steal()" not in page
    assert "Size: &lt;M&gt;; Colour: Red" in page
    assert f">{LimitBy.PHONE.label}</div>" in page

"""Two tabs that edit the same field of an admin form."""

from datetime import UTC, datetime

import pytest

from backoffice.base import model_admin
from branding.models import Page, TermsVersion
from catalog.models import Product, Variant
from shop.testing.factories import make_product, make_variant
from tests.backoffice.test_admin_forms import NEW, list_of, page_of
from tests.support.admin import form_on, in_two_tabs, open_form, submit
from tests.support.racing import queue_behind

WARNING = "after you opened the page"
PRICE = "variants-0-price"


def price():
    return Variant.objects.get().price


def test_the_second_price_is_held_back_once_and_nothing_typed_is_lost(admin_client):
    url = page_of(make_variant().product)
    stale = open_form(admin_client, url)
    submit(admin_client, url, **{PRICE: "12"})
    warned = submit(admin_client, url, stale, title="Typed", **{PRICE: "15"})
    assert f"changed this to “12.00” {WARNING}" in warned.text
    assert (price(), Product.objects.filter(title="Typed").exists()) == (1200, False)
    assert submit(admin_client, url, form_on(warned)).status_code == 302
    assert (price(), Product.objects.get().title) == (1500, "Typed")


def test_a_further_change_is_warned_of_again_and_shown_as_text(admin_client):
    url = page_of(make_variant().product)
    form = open_form(admin_client, url) | {"title": "Mine"}
    for theirs, shown in [("One", "One"), ("<b>Two", "&lt;b&gt;Two")]:
        Product.objects.update(title=theirs)
        warned = submit(admin_client, url, form)
        assert f"changed this to “{shown}”" in warned.text
        form = form_on(warned)


def test_a_mistake_in_the_field_does_not_use_up_the_warning(admin_client):
    url = page_of(make_variant().product)
    stale = open_form(admin_client, url)
    Variant.objects.update(price=1200)
    refused = form_on(submit(admin_client, url, stale, **{PRICE: "x"}))
    assert WARNING in submit(admin_client, url, refused, **{PRICE: "15"}).text


def test_the_terms_are_not_published_over_a_colleagues(admin_client):
    submit(admin_client, f"{list_of(Page)}add/", **NEW[Page], is_published="on")
    url = page_of(Page.objects.get())
    stale = open_form(admin_client, url)
    submit(admin_client, url, body="Be fair.")
    warned = submit(admin_client, url, stale, body="Be quick.")
    assert WARNING in warned.text
    assert (Page.objects.get().body, TermsVersion.objects.count()) == ("Be fair.", 2)
    submit(admin_client, url, form_on(warned))
    assert (Page.objects.get().body, TermsVersion.objects.count()) == ("Be quick.", 3)


@pytest.mark.parametrize(
    ("theirs", "typed"),
    [
        (
            {"sale_starts_at": datetime(2040, 1, 1, 10, 0, 0, 5, tzinfo=UTC)},
            {"sale_starts_at_0": "2041-01-01", "sale_starts_at_1": "10:00"},
        ),
        ({"ships_on": "2040-01-01"}, {"ships_on": "2041-01-01"}),
        ({"limit_by": ["email", "address"]}, {"limit_by": ["phone"]}),
        ({"limit_per_order": 2}, {"limit_per_order": "3"}),
        ({"status": "draft"}, {"status": "archived"}),
        ({"description": " One\nTwo\n"}, {"description": "Mine"}),
    ],
)
def test_each_kind_of_field_is_held_back_once(admin_client, theirs, typed):
    url = page_of(make_variant().product)
    stale = open_form(admin_client, url)
    Product.objects.update(**theirs)
    warned = submit(admin_client, url, stale, **typed)
    assert WARNING in warned.text
    assert submit(admin_client, url, form_on(warned)).status_code == 302
    assert not Product.objects.filter(**theirs).exists()


def test_the_same_edit_in_both_tabs_is_no_clash(admin_client):
    url = page_of(make_variant().product)
    for form in [open_form(admin_client, url), open_form(admin_client, url)]:
        assert submit(admin_client, url, form, **{PRICE: "12"}).status_code == 302


def test_line_ends_that_the_browser_rewrote_are_no_clash(admin_client):
    url = page_of(make_variant(product=make_product(description="One\nTwo\n")).product)
    sent = {"initial-description": "One\r\nTwo\r\n", "description": "Three"}
    assert submit(admin_client, url, **sent).status_code == 302


@pytest.mark.parametrize("guarded", [True, False], ids=["held", "control"])
def test_of_two_prices_saved_at_once_the_second_is_held_back(
    admin_client, staff, monkeypatch, guarded
):
    product = make_variant().product
    url = page_of(product)
    if not guarded:
        monkeypatch.setattr(model_admin, "advisory_lock", lambda *args: None)
    forms = [open_form(admin_client, url) | {PRICE: typed} for typed in ["12", "15"]]
    answers = queue_behind(product, *in_two_tabs(staff, url, *forms))
    assert [WARNING in answer.text for answer in answers] == [False, guarded]
    assert price() == (1200 if guarded else 1500)

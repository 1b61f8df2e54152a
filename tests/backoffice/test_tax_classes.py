"""Setting up tax classes and the note beside prices, in the admin, the API and files."""

from backoffice.dashboard.attention import rates_to_correct
from backoffice.dashboard.checklist import forget_states
from branding import cache
from branding.models import Branding, Page
from catalog.models import Variant
from orders.models import TaxRate
from shop.testing.factories import make_variant
from spreadsheets.catalog.product_export import export_products
from tests.spreadsheets.samples import as_csv, send
from tests.support.admin import open_form, said, submit

RATES = "/admin/orders/taxrate/"


def test_a_misspelt_class_is_told_of_until_it_has_a_rate(admin_client):
    TaxRate.objects.create(country="DE", percent=7, tax_class="books", included=True)
    url = f"/admin/catalog/product/{make_variant().product_id}/change/"
    saved = submit(admin_client, url, **{"variants-0-tax_class": "Boks"})
    assert any("“boks” has no rate" in message for message in said(saved))
    assert "Tax classes with no rate: 1" in str(rates_to_correct())
    assert "No variant has the tax class “books”" in admin_client.get(RATES).text
    submit(admin_client, url, **{"variants-0-tax_class": " Books "})
    assert not rates_to_correct()


def test_included_is_suggested_where_it_is_the_custom(admin_client, settings):
    saved = submit(admin_client, f"{RATES}add/", country="KR", percent="10")
    assert any("added on top of your prices" in message for message in said(saved))
    settings.SHOP_CURRENCY = "KRW"
    assert "included" in open_form(admin_client, f"{RATES}add/")


def test_the_form_gives_a_class_one_rate_in_a_place(admin_client):
    def add(**typed):
        return submit(admin_client, f"{RATES}add/", country="DE", percent="7", **typed).text

    add(included="on", deducted_for_exports="on")
    assert "is not an export" in admin_client.get(RATES).text
    assert "This must be as for DE 7%" in add(tax_class="books")
    add(tax_class="Books", included="on")
    assert "has a tax rate already" in add(tax_class="books", included="on")
    assert [rate.tax_class for rate in TaxRate.objects.all()] == ["", "books"]


def test_classes_come_from_woocommerce_and_survive_an_export():
    TaxRate.objects.create(country="DE", percent=7, tax_class="reduced-rate")
    report = send(
        "Type,SKU,Name,Parent,Regular price,Tax class,Attribute 1 name,Attribute 1 value(s)\n"
        'variable,B,Book,,,reduced-rate,Kind,"a, b, c, d"\n'
        "variation,B1,,B,5,parent,Kind,a\n"
        "variation,B2,,B,5,,Kind,b\n"
        "variation,B3,,B,5,reduced,Kind,c\n"
        "variation,B4,,B,5,reduced,Kind,d\n"
    )
    assert sum("has no rate" in each for each in report.warnings) == 1
    classes = Variant.objects.order_by("sku").values_list("tax_class", flat=True)
    assert list(classes.all()) == ["reduced-rate", "", "reduced", "reduced"]
    exported = as_csv(list(export_products()))
    Variant.objects.update(tax_class="other")
    send(exported)
    assert list(classes.all()) == ["reduced-rate", "", "reduced", "reduced"]


def test_the_setup_asks_a_shop_in_the_eu_for_the_note(admin_client):
    def is_asked():
        forget_states()
        return "Say what prices include" in admin_client.get("/admin/").text

    assert not is_asked()
    TaxRate.objects.create(country="DE", percent=19, included=True)
    assert is_asked()


def test_prices_say_what_they_include(client):
    shirt, ticket = make_variant(), make_variant(requires_shipping=False)
    Branding.objects.create(price_note="vat_and_shipping")
    Page.objects.create(title="Postage", slug="postage", body="4.90", role=Page.Role.SHIPPING)
    cache.forget()

    def page(variant):
        return client.get(f"/products/{variant.product.handle}/").text

    assert 'incl. VAT, <a href="/pages/postage/">plus shipping</a>' in page(shirt)
    assert "incl. VAT</small>" in page(ticket)
    assert "incl. VAT, plus shipping</small>" in client.get("/").text

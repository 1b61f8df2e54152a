from django.core import mail

from core import tasks
from orders.models import ShippingMethod, TaxRate
from shop.testing.factories import make_staff, make_variant
from shop.testing.shopping import audit, fresh, pay, place
from tests.support.addresses import BERLIN, NEW_YORK, without
from tests.support.admin import open_form, said, submit

METHODS, RATES = "/admin/orders/shippingmethod/", "/admin/orders/taxrate/"
ORDERS = "/admin/orders/order/"


def rows(name, *typed):
    cells = {f"{name}-{n}-{key}": text for n, row in enumerate(typed) for key, text in row.items()}
    return {f"{name}-TOTAL_FORMS": len(typed), **cells}


def bands(*pairs):
    return rows("weight_bands", *({"up_to_grams": grams, "price": price} for grams, price in pairs))


def surcharge(first, last):
    typed = {"country": "GB", "postal_from": first, "postal_to": last, "amount": "3"}
    return rows("surcharges", typed)


def test_whoever_may_edit_a_method_edits_its_bands_and_surcharges(client):
    client.force_login(make_staff(["orders.add_shippingmethod", "orders.change_shippingmethod"]))
    typed = (
        {"name": "Post", "price": "0"} | bands((500, "5"), (3000, "12")) | surcharge("iv4", "iv11")
    )
    assert submit(client, f"{METHODS}add/", **typed).status_code == 302
    method = ShippingMethod.objects.get()
    assert list(method.surcharges.values_list("postal_from", "postal_to", "amount")) == [
        ("IV4", "IV11", 300)
    ]
    moved_up = bands((3000, "5"), (9000, "12.50"))
    assert submit(client, f"{METHODS}{method.pk}/change/", **moved_up).status_code == 302
    unweighed = make_variant()
    listing = client.get(METHODS).text
    assert "$5.00 up to 3000 g, $12.50 up to 9000 g, 1 surcharge" in listing
    assert f"no weight, such as {unweighed}." in listing

    client.force_login(make_staff(["orders.view_shippingmethod"]))
    page = client.get(f"{METHODS}{method.pk}/change/").text
    assert ("IV11" in page, "$12.50" in page, 'name="weight_bands-0-price"' in page) == (
        True,
        True,
        False,
    )


def test_a_mistake_in_a_band_or_surcharge_is_explained(admin_client):
    for typed, words in [
        (bands((500, "5"), (500, "6")), "duplicate"),
        (surcharge("IV11", "IV4"), "The last code comes before the first."),
        (surcharge("IV*", "IV4"), "no wildcard"),
    ]:
        assert words in submit(admin_client, f"{METHODS}add/", name="Post", price="1", **typed).text
    assert not ShippingMethod.objects.exists()


def test_a_place_gets_one_rate_however_it_is_spelt(admin_client):
    def add(region):
        return submit(admin_client, f"{RATES}add/", country="US", region=region, percent="8.875")

    assert "US NY 8.875%" in said(add("new york"))[-1]
    assert "has a tax rate already" in add("ny").text
    assert "no such region" in add("Narnia").text
    assert TaxRate.objects.get().on_shipping


def test_a_variants_weight_and_flags_are_edited_on_its_product(admin_client):
    variant = make_variant()
    url = f"/admin/catalog/product/{variant.product_id}/change/"
    form = without(open_form(admin_client, url), "variants-0-taxable")
    submit(admin_client, url, form, **{"variants-0-weight_grams": "280"})
    variant.refresh_from_db()
    assert (variant.weight_grams, variant.taxable, variant.requires_shipping) == (280, False, True)


def test_staff_see_the_note_and_what_is_wrong_with_the_address(client):
    client.force_login(make_staff(["orders.fulfil_order"]))
    good = pay(place(make_variant(), address=BERLIN))
    for url in [ORDERS, f"{ORDERS}{good.pk}/change/"]:
        assert "Check the address" not in client.get(url).text
    extras = {"note": "<b>Ring</b>", "metadata": {"gift": "<i>"}}
    bad = pay(place(make_variant(), address=without(NEW_YORK, "postal_code"), **extras))
    assert client.get(ORDERS).text.count("Check the address") == 1
    page = client.get(f"{ORDERS}{bad.pk}/change/").text
    for shown in ["ZIP code: This field is required.", "&lt;b&gt;Ring", "&quot;&lt;i&gt;&quot;"]:
        assert shown in page


def test_an_order_with_nothing_to_ship_is_marked_as_delivered(client):
    client.force_login(make_staff(["orders.fulfil_order"]))
    order = pay(place(make_variant(requires_shipping=False)))
    pay(place(make_variant()))
    assert list(client.get(f"{ORDERS}?parcel=no").context["cl"].result_list) == [order]
    url = f"{ORDERS}{order.pk}/change/"
    page = client.get(url).text
    assert ("Mark as delivered" in page, "Tracking number" in page) == (True, False)
    assert said(submit(client, url, act="ship")) == ["Delivered: 1."]
    assert (fresh(order).status, fresh(order).status_label, audit()) == ("shipped", "Delivered", [])
    tasks.deliver_to_handlers()
    [last] = [each for each in mail.outbox if "confirmed" not in each.subject]
    assert last.subject.endswith(f"Order {order.pk} is complete")
    assert "has been shipped" not in last.body


def test_a_band_that_a_colleague_has_just_added_is_refused_with_no_word_of_success(admin_client):
    method = ShippingMethod.objects.create(name="Post", price=0)
    url = f"{METHODS}{method.pk}/change/"
    stale = open_form(admin_client, url)
    method.weight_bands.create(up_to_grams=500, price=500)
    page = submit(admin_client, url, stale, **bands((500, "6"))).text
    assert "successfully" not in page
    assert "a band for one of these weights" in page
    assert method.weight_bands.get().price == 500

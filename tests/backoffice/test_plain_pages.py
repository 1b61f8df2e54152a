"""The admin's pages say what is so, and ask before what cannot be undone."""

import re
import smtplib
import socket
import ssl

import pytest
from django.contrib.admin import site

from catalog.collections import save_collection
from catalog.models import Product
from orders.models import Order
from shop.testing.factories import make_product, make_variant
from shop.testing.shopping import pay, place
from tests.support.admin import form_on, said, submit

ADD_PRODUCT, ORDERS = "/admin/catalog/product/add/", "/admin/orders/order/"


def folded_parts(page):
    return "".join(re.findall(r"<details>.*?</details>", page.text, re.DOTALL))


@pytest.mark.parametrize(
    ("name", "value"), [("handle", "a b"), ("limit_per_customer", "x"), ("ships_on", "soon")]
)
def test_a_section_with_an_error_is_unfolded(admin_client, name, value):
    url = f"/admin/catalog/product/{make_variant().product_id}/change/"
    assert f'name="{name}"' in folded_parts(admin_client.get(url))
    page = submit(admin_client, url, **{name: value})
    assert name in page.context["adminform"].errors
    assert f'name="{name}"' in page.text
    assert f'name="{name}"' not in folded_parts(page)
    assert 'name="limit_per_order"' in folded_parts(page)


def test_two_products_may_have_one_title(admin_client):
    assert not admin_client.get(ADD_PRODUCT).context["adminform"].prepopulated_fields
    for _ in range(2):
        saved = submit(admin_client, ADD_PRODUCT, title="Hoodie", **{"variants-0-price": "5"})
        assert saved.status_code == 302
    first, second = Product.objects.order_by("pk").values_list("handle", flat=True)
    assert (first, second[:7]) == ("hoodie", "hoodie-")


def test_a_handle_that_was_typed_is_never_replaced(admin_client):
    taken = make_product(handle="hoodie")
    page = submit(admin_client, ADD_PRODUCT, title="A", handle="hoodie")
    assert "handle" in page.context["adminform"].errors
    page = submit(admin_client, f"/admin/catalog/product/{taken.pk}/change/", handle="")
    assert "handle" in page.context["adminform"].errors


def test_deleting_a_collection_claims_no_products(admin_client):
    product = make_product()
    collection = save_collection(title="Summer", slug="summer", products=[product.pk])
    for kind, record, products in [("collection", collection, None), ("product", product, 1)]:
        page = admin_client.get(f"/admin/catalog/{kind}/{record.pk}/delete/")
        counts = {str(name): count for name, count in page.context["model_count"]}
        assert (counts.get("products"), counts["places in collections"]) == (products, 1)


def test_a_history_page_counts_its_entries(admin_client):
    product = make_variant().product
    submit(admin_client, f"/admin/catalog/product/{product.pk}/change/", title="Cap")
    page = admin_client.get(f"/admin/catalog/product/{product.pk}/history/")
    assert "1 entry" in page.text
    assert "9999999999" not in page.text


def statuses():
    return list(Order.objects.order_by("pk").values_list("status", flat=True))


def test_shipping_from_the_list_asks_first_and_ships_only_what_it_showed(admin_client):
    first = pay(place(make_variant()))
    everything = {"action": "ship", "_selected_action": first.pk, "select_across": "1"}
    asked = admin_client.post(ORDERS, everything)
    assert statuses() == ["paid"]
    assert "Ship 1 order" in asked.text
    pay(place(make_variant()))
    assert said(admin_client.post(ORDERS, form_on(asked))) == ["Shipped: 1."]
    assert "shipped already" in said(admin_client.post(ORDERS, form_on(asked)))[-1]
    assert statuses() == ["shipped", "paid"]


def test_the_question_says_which_orders_will_stay(admin_client):
    flagged, sound = pay(place(make_variant())), pay(place(make_variant()))
    Order.objects.filter(pk=flagged.pk).update(flag=Order.Flag.DISPUTED)
    asked = admin_client.post(
        ORDERS, {"action": "ship", "_selected_action": [flagged.pk, sound.pk]}
    )
    assert "Disputed" in asked.text
    assert form_on(asked)["_selected_action"] == str(sound.pk)


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (smtplib.SMTPAuthenticationError(535, b"Bad login"), "user name or password"),
        (smtplib.SMTPSenderRefused(553, b"Not yours", "a@b.c"), "It said: 553 Not yours"),
        (smtplib.SMTPRecipientsRefused({"a@b.c": (550, b"No \xff one")}), "It said: 550 No"),
        (smtplib.SMTPDataError(554, b"Spam"), "It said: 554 Spam"),
        (smtplib.SMTPServerDisconnected("closed"), "smtp+ssl://"),
        (ssl.SSLError(1, "[SSL: WRONG_VERSION_NUMBER]"), "smtp+ssl://"),
        (ConnectionRefusedError(111, "Connection refused"), "could not be reached"),
        (socket.gaierror(-2, "Name or service not known"), "could not be reached"),
        (KeyError("api_key"), "log"),
    ],
)
def test_a_refused_test_mail_is_explained(admin_client, monkeypatch, error, words):
    def refuse(**mail):
        raise error

    monkeypatch.setattr("backoffice.setup_views.send_test_mail", refuse)
    [message] = said(submit(admin_client, "/admin/setup/mail/"))
    assert words in message
    assert not re.search(r"b'|Errno|[{}\[\]]", message)


def test_every_admin_page_forbids_inline_and_foreign_scripts(admin_client, client):
    lists = [f"/admin/{each._meta.app_label}/{each._meta.model_name}/" for each in site._registry]
    pages = [client.get("/admin/login/"), *map(admin_client.get, ["/admin/setup/mail/", *lists])]
    for page in pages:
        assert "script-src 'self' 'unsafe-eval';" in page["Content-Security-Policy"]


def test_the_editor_is_a_trix_without_the_known_flaws(admin_client):
    [script] = re.findall(r'src="([^"]*trix[^"]*\.js)"', admin_client.get(ADD_PRODUCT).text)
    version = re.search(rb"Trix (\d+)\.(\d+)\.(\d+)", admin_client.get(script).getvalue())
    assert tuple(map(int, version.groups())) >= (2, 1, 19)

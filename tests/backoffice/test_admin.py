import pytest
from django.contrib import admin
from django.contrib.contenttypes.models import ContentType
from django.urls import reverse
from django.utils import timezone

from branding.models import Branding
from core import tasks
from core.models import WebhookEndpoint
from drops.services import create_drop
from likes.services import like
from operations.demo import load_demo
from orders import services
from orders import tasks as order_tasks
from orders.models import Order, Return, ShippingMethod, TaxRate
from payments.models import Payment
from shop.testing.factories import (
    counters,
    make_coupon,
    make_customer,
    make_product,
    make_staff,
    make_variant,
)
from shop.testing.shopping import audit, cancel, expire, fresh, pay, place, ship
from tests.support.admin import act, form_on, open_form, said, submit
from tests.support.database import statements, statements_of

ORDERS = "/admin/orders/order/"


def trade():
    customer, variant = make_customer(), make_variant()
    coupon = make_coupon(claimed_by=[customer])
    order = ship(pay(place(variant, customer=customer, coupon=coupon.code)))
    lines = [services.ReturnedUnits(order.items[0].pk, 1)]
    services.request_return(customer=customer, order_id=order.pk, request_id="k", lines=lines)
    cancel(pay(place(variant)))
    like(user_id=customer.pk, target_type="product", target_id=variant.product_id)
    tasks.deliver_to_handlers()
    return order, variant


def page(model, name, *args):
    return reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_{name}", args=args)


def test_every_page_opens_and_no_list_costs_more_for_being_longer(admin_client):
    def costs():
        lists = (page(model, "changelist") for model in admin.site._registry)
        return {url: min(cost(url), cost(url)) for url in lists}  # A cache may just have run out.

    def cost(url):
        return statements_of(lambda: admin_client.get(url))

    def grow():
        trade()
        create_drop(title="Summer", products=[make_variant().product_id], starts_at=timezone.now())

    grow()
    WebhookEndpoint.objects.create(url="https://example.com/", topics=["order.paid"], active=False)
    ContentType.objects.get_for_model(Branding)  # Its form reads this once in each process.
    admin_client.get("/admin/branding/homesection/")  # The first visit stores the sections.
    admin_client.get("/admin/audience/contact/")  # The tags of its filter are kept for a while.
    before = costs()
    for _ in range(2):
        grow()
    assert costs() == before
    for model in admin.site._registry:
        assert admin_client.get(page(model, "add")).status_code in {200, 403}
        assert admin_client.get(page(model, "changelist"), {"q": "x y"}).status_code == 200
        assert admin_client.get(page(model, "changelist"), {"q": "\0"}).status_code < 500
        if record := model.objects.first():
            assert admin_client.get(page(model, "change", record.pk)).status_code == 200


def test_staff_without_permissions_see_and_do_nothing(client):
    order, _ = trade()
    client.force_login(make_staff([]))
    for model in admin.site._registry:
        assert client.get(page(model, "changelist")).status_code == 403
    assert client.get(page(Order, "change", order.pk)).status_code == 403
    assert "Revenue" not in client.get("/admin/").text
    client.force_login(make_staff(["orders.view_order"]))
    assert client.post(page(Order, "change", order.pk), {"act": "ship"}).status_code == 403


def test_one_refused_order_does_not_stop_an_action_on_the_rest(admin_client, staff):
    variant = make_variant()
    paid, unpaid = pay(place(variant)), place(variant)
    assert act(admin_client, ORDERS, "pack", paid, unpaid) == [
        f"Order {unpaid.pk} is pending, so it cannot be packed.",
        "Now packing: 1.",
    ]
    submit(admin_client, page(Order, "change", paid.pk), act="ship", tracking_number="T1")
    assert (fresh(paid).tracking_number, paid.timeline.last().actor) == ("T1", staff.email)
    question = admin_client.post(ORDERS, {"action": "cancel", "_selected_action": unpaid.pk})
    admin_client.post(ORDERS, form_on(question))
    assert counters(variant) == (10, 0, 1, 1)


def test_an_order_is_found_by_number_or_address(admin_client):
    wanted, _ = place(make_variant()), place(make_variant())
    for query in [f"#{wanted.pk}", str(wanted), wanted.email.upper()]:
        assert list(admin_client.get(ORDERS, {"q": query}).context["cl"].result_list) == [wanted]


def test_a_return_is_approved_and_restocked(admin_client):
    order, variant = trade()
    act(admin_client, "/admin/orders/return/", "approve_and_restock", Return.objects.get())
    assert (fresh(order).refunded, counters(variant)) == (500, (10, 0, 0, 0))


def test_shipping_and_tax_are_set_up(admin_client):
    method = {"name": "Post", "price": "4.90", "countries": ["DE", "AT"], "free_above": "50"}
    submit(admin_client, "/admin/orders/shippingmethod/add/", **method)
    saved = submit(admin_client, "/admin/orders/taxrate/add/", country="DE", percent="19")
    assert "was added" in said(saved)[-1]
    stored = ShippingMethod.objects.values_list("price", "free_above", "countries").get()
    assert (stored, str(TaxRate.objects.get())) == ((490, 5000, ["DE", "AT"]), "DE 19%")


def test_a_tax_rate_has_no_country_until_one_is_chosen(admin_client):
    assert open_form(admin_client, "/admin/orders/taxrate/add/")["country"] == ""


def test_the_ledger_names_each_item_even_after_it_is_deleted(admin_client):
    kept, deleted = make_variant(), make_variant()
    deleted.product.delete()
    shown = admin_client.get("/admin/inventory/ledgerentry/").text
    assert f">{kept}<" in shown
    assert f"Deleted (stock row {deleted.stock_id})" in shown


@pytest.mark.parametrize(("path", "lit"), [("add/", "Import"), ("exports/", "Export")])
def test_the_menu_lights_one_entry(admin_client, path, lit):
    menu = admin_client.get(f"/admin/spreadsheets/fileimport/{path}").context["sidebar_navigation"]
    assert [item["title"] for part in menu for item in part["items"] if item["active"]] == [lit]


def test_the_dashboard_shows_the_sale_and_is_worked_out_once(admin_client):
    load_demo()
    make_product(title="Alone", admit_per_minute=30)
    variant = make_variant(stock=10, price=2500)
    pay(place((variant, 2)))
    place((variant, 3))
    order_tasks.expire_reservations()
    shown = admin_client.get("/admin/").context
    assert (shown["sales"]["orders"], shown["sales"]["revenue"], shown["concerns"]) == (1, 5000, [])
    stock = next(row["stock"] for row in shown["live"]["variants"] if row["id"] == variant.pk)
    assert (stock.available, stock.reserved, stock.sold) == (5, 3, 2)
    assert shown["live"]["queues"] == [("Alone", 0, 30)]
    drops = [(each["title"], each["waiting"], each["pace"]) for each in shown["live"]["drops"]]
    assert drops == [("First Light", 0, 60)]
    with statements() as sql:
        assert "100 of 100 left" in admin_client.get("/admin/").text
    assert len(sql) == 1  # The session with its user.
    assert audit() == []


@pytest.mark.parametrize("period", ["day", "month"])
def test_longer_periods_add_up_in_the_shops_zone(admin_client, settings, period):
    settings.TIME_ZONE = "Asia/Kolkata"
    pay(place(make_variant(price=2500)))
    sales = admin_client.get("/admin/", {"period": period}).context["sales"]
    assert (sales["revenue"], sales["bars"][-1]["orders"]) == (2500, 1)


def test_late_money_and_a_silent_worker_need_attention_until_dealt_with(admin_client):
    variant = make_variant(stock=1)
    late = pay(place(variant), "lost")
    expire(late)
    place(variant)
    services.reconcile_payments()
    money, worker = admin_client.get("/admin/").context["concerns"]
    assert (money.text, "silent" in worker.text) == ("Payments to look at: 1", True)
    assert "the stock was gone" in admin_client.get(money.url).text
    act(admin_client, "/admin/payments/payment/", "dismiss", Payment.objects.get())
    assert not admin_client.get(money.url).context["cl"].result_list

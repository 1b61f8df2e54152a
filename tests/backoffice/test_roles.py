"""What each ready-made role can open and do, in the admin and the API."""

import html
import re
from datetime import timedelta
from uuid import uuid4

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, Permission
from django.core.management import call_command
from django.utils import timezone

from backoffice.roles import ROLES, create_roles
from catalog.models import Product, Variant
from core.models import Delivery, Event
from orders.models import Order, Return
from payments.models import Payment, Refund
from shop.testing.factories import api_client, make_staff, make_variant
from shop.testing.shopping import fresh, pay, place, post
from spreadsheets import jobs
from spreadsheets.kinds import kinds_open_to
from spreadsheets.tables import ReadOptions
from tests.api.test_every_route import ROUTES
from tests.backoffice.test_admin import ORDERS, page, trade
from tests.support.admin import act, submit

EXPORTS = "/admin/spreadsheets/fileimport/exports/"
PICK_LISTS = {"pick-list", "pick-list-preview", "pick-list-reprint", "packing-slips"}

# By model: the actions of each list that the role can open. A + stands for its add page.
ADMIN = {
    "Packer": {"order": "pack print_slips ship", "variant": ""},
    "Support": {
        "order": "pack print_slips ship cancel",
        "return": "approve_and_restock approve reject",
        **dict.fromkeys(["payment", "refund", "coupon", "claim", "product", "variant", "user"], ""),
        **{"drop": "", "raffle": "", "entry": "remove", "place": "remove", "erasure": ""},
        "contact": "add_tags remove_tags",
        "promotion": "",
        "invoice": "",
    },
    "Merchandiser": {
        "product": "+ delete_selected pause resume move_ship_date make_drop",
        "drop": "+ pause resume",
        "raffle": "+ call_off",
        "contact": "add_tags remove_tags",
        "announcement": "+",
        "mailwords": "",
        **dict.fromkeys(
            ["brand", "coupon", "earlyaccess", "collection", "page", "homesection", "sizeguide"],
            "+ delete_selected",
        ),
        **dict.fromkeys(["redirect", "promotion"], "+ delete_selected"),
        **dict.fromkeys(["variant", "ledgerentry", "claim", "like", "entry", "place"], ""),
    },
    "Accountant": dict.fromkeys(
        [
            *("order", "return", "payment", "refund", "coupon", "claim"),
            *("variant", "ledgerentry", "shippingmethod", "taxrate", "invoice"),
        ],
        "",
    )
    | {"order": "print_slips"},
}
DOWNLOADS = {
    "Packer": {*PICK_LISTS, "count-sheet"},
    "Support": {*PICK_LISTS, "count-sheet", "products", "orders", "customers", "invoices"},
    "Merchandiser": {"count-sheet", "products", "redirects", "customers"},
    "Accountant": {*PICK_LISTS, "count-sheet", "orders", "money", "invoices"} - {"pick-list"},
}
IMPORTS = {
    "Packer": ["tracking"],
    "Support": ["tracking"],
    "Merchandiser": ["products", "stock", "customers", "redirects"],
    "Accountant": [],
}
API = {
    "Packer": (
        r"GET (orders|stock)/(?!.*(notes|flag|ledger)).*|POST orders/.*/(pack|ship|shipments)/"
        r"|PATCH orders/.*/shipments/.*"
    ),
    "Support": (
        r"GET (orders|returns|products|variants|stock|coupons|promotions|raffles|drops)/"
        r"(?!ledger|.*/invit|.*/codes/).*"
        r"|POST (orders|returns)/.*|PATCH orders/.*|POST customers/export/|POST raffles/.*/remove/"
        r"|GET (invoices/.*|customers/\{id\}/)|\w+ withdrawals/.*"
        r"|\w+ subscribers/.*"
    ),
    "Merchandiser": (
        r"\w+ (collections|products|variants|stock|coupons|raffles|drops)/(?!.*/remove/).*"
        r"|\w+ subscribers/.*"
        r"|\w+ (announcements|promotions)/.*"
    ),
    "Accountant": (
        r"GET (orders|returns|stock|coupons|shipping-methods|tax-rates)/(?!.*/codes/).*"
        r"|GET (drops|products)/.*/report/|GET (invoices|withdrawals)/.*"
    ),
}


def migrate():
    call_command("migrate", verbosity=0)


def member_of(role):
    create_roles()
    user = make_staff([])
    user.groups.add(Group.objects.get(name=role))
    return user


def codenames(role):
    return set(Group.objects.get(name=role).permissions.values_list("codename", flat=True))


def test_migrating_makes_the_roles_and_leaves_a_group_of_the_same_name_alone():
    Group.objects.all().delete()
    Group.objects.create(name="Support").permissions.add(
        Permission.objects.get(codename="add_like")
    )
    migrate()
    assert set(Group.objects.values_list("name", flat=True)) == set(ADMIN)
    assert codenames("Support") == {"add_like"}
    assert codenames("Packer") == {"fulfil_order", "view_stock"}


def test_a_role_gains_new_permissions_but_not_those_that_the_merchant_removed(monkeypatch):
    create_roles()
    Group.objects.get(name="Packer").permissions.remove(
        Permission.objects.get(codename="view_stock")
    )
    monkeypatch.setitem(ROLES, "Packer", [*ROLES["Packer"], "likes.view_like"])
    create_roles()
    assert codenames("Packer") == {"fulfil_order", "view_like"}


@pytest.mark.parametrize("role", ADMIN)
def test_a_role_has_its_pages_actions_and_exports_and_no_others(client, role):
    trade()
    client.force_login(user := member_of(role))
    assert user.get_all_permissions() == set(ROLES[role])
    found = {}
    for model, model_admin in admin.site._registry.items():
        listing, record = client.get(page(model, "changelist")), model.objects.first()
        if model._meta.model_name == "fileimport":
            continue
        if record:
            assert client.get(page(model, "change", record.pk)).status_code == listing.status_code
        if listing.status_code != 403:
            adding = ["+"] * (client.get(page(model, "add")).status_code == 200)
            actions = model_admin.get_actions(listing.wsgi_request)
            found[model._meta.model_name] = " ".join([*adding, *actions])
    assert found == ADMIN[role]
    assert set(client.get(EXPORTS).context["downloads"]) == DOWNLOADS[role]
    assert kinds_open_to(listing.wsgi_request) == IMPORTS[role]
    menu = client.get("/admin/").context["sidebar_navigation"]
    links = [item["link"] for section in menu for item in section["items"]]
    assert {client.get(link).status_code for link in links} == {200}
    assert (ORDERS in links) == ("order" in found)


@pytest.mark.parametrize("role", ADMIN)
def test_no_link_leads_a_role_to_a_refusal(client, role):
    order, variant = trade()
    Delivery.objects.create(event=Event.objects.first(), handler="gone", status="failed")
    client.force_login(member_of(role))
    pages = ["/admin/", page(Variant, "change", variant.pk), page(Order, "change", order.pk)]
    shown = "".join(client.get(url).text for url in pages)
    links = {html.unescape(url) for url in re.findall(r'class="shop-link" href="(.*?)"', shown)}
    if (first_drop := "/admin/setup/drop/") in links:  # It picks the form to start with.
        links = {*links, client.get(first_drop).url} - {first_drop}
    assert {client.get(url).status_code for url in links} == {200}
    assert ("Undelivered events: 1" in shown) == (role in {"Support", "Accountant"})


@pytest.mark.parametrize("role", ADMIN)
def test_whoever_runs_a_drop_is_told_when_redis_or_the_worker_fails(client, role, monkeypatch):
    trade()
    monkeypatch.setattr("backoffice.dashboard.attention.redis_failure", lambda: "NOPERM")
    client.force_login(member_of(role))
    shown = client.get("/admin/").text
    assert ("Redis is failing" in shown) == ("worker is silent" in shown) == (role != "Packer")
    assert ("Returns to decide" in shown) == (role in {"Support", "Accountant"})


def test_a_stuck_payment_tells_a_role_that_cannot_settle_it_who_can(client, admin_client):
    pay(place(make_variant()), "late")
    Payment.objects.update(created_at=timezone.now() - timedelta(days=1))
    url = page(Payment, "change", Payment.objects.get().pk)
    assert "Your role may not" not in admin_client.get(url).text
    client.force_login(member_of("Support"))
    assert "Your role may not" in client.get(url).text


@pytest.mark.parametrize(("role", "asked"), [("Packer", False), ("Merchandiser", True)])
def test_only_those_who_import_count_sheets_are_asked_when_they_counted(client, role, asked):
    client.force_login(member_of(role))
    assert (
        "When did you count?" in client.get("/admin/spreadsheets/fileimport/add/").text
    ) == asked


@pytest.mark.parametrize(("role", "offered"), [("Support", False), ("Merchandiser", True)])
def test_the_list_of_customers_offers_an_import_to_those_who_may(client, role, offered):
    client.force_login(member_of(role))
    assert ("?kind=customers" in client.get("/admin/audience/contact/").text) == offered


def test_a_merchandiser_cannot_read_spend_in_a_colleagues_import(client, admin_user):
    client.force_login(merchandiser := member_of("Merchandiser"))
    for user, status in [(merchandiser, 200), (admin_user, 404)]:
        file = {"name": "list.csv", "content": b"Email,Total Spent\na@example.com,12.50\n"}
        job = jobs.upload(kind="customers", options=ReadOptions(), user=user, **file)
        assert client.get(page(type(job), "change", job.pk)).status_code == status


def test_a_variant_without_a_sku_is_not_called_uncounted(client):
    counted = make_variant(sku="")
    client.force_login(member_of("Packer"))
    for url in [page(Variant, "changelist"), page(Variant, "change", counted.pk)]:
        assert "Not counted" not in client.get(url).text
    make_variant(stock=None)
    assert "Not counted" in client.get(page(Variant, "changelist")).text


@pytest.mark.parametrize("role", API)
def test_a_role_has_its_routes_and_no_others(role):
    api, wrong = api_client(member_of(role)), []
    for method, path in ROUTES:
        if "/staff/" in path:
            url = re.sub(r"\{\w+\}", "1", path.replace("{refund}", str(uuid4())))
            refused = api.generic(method, url).status_code == 403
            route = f"{method} {path.removeprefix('/api/v1/staff/')}"
            wrong += [route] * (refused == bool(re.fullmatch(API[role], route)))
    assert wrong == []


@pytest.mark.parametrize("role", ADMIN)
def test_only_the_right_roles_change_anything(client, role):
    _, variant = trade()
    packed, cancelled = pay(place(variant)), pay(place(variant))
    client.force_login(member_of(role))
    refunds = Refund.objects.count()
    client.post(page(Order, "change", packed.pk), {"act": "pack"})
    refunding = {"refunding": f"{cancelled.pk}:{cancelled.total}"}
    client.post(page(Order, "change", cancelled.pk), {"act": "cancel", **refunding})
    confirmed = {"action": "cancel", "_selected_action": cancelled.pk, **refunding}
    client.post(ORDERS, confirmed)
    act(client, page(Return, "changelist"), "approve", Return.objects.get())
    act(client, page(Product, "changelist"), "pause", variant.product)
    assert (fresh(packed).status == "packing") == (role in {"Packer", "Support"})
    assert Refund.objects.count() - refunds == (2 if role == "Support" else 0)
    assert Product.objects.get().paused == (role == "Merchandiser")


def test_a_packer_packs_and_ships_and_sees_no_money(client):
    returned, _ = trade()
    order = pay(place(make_variant(price=43219)))
    client.force_login(packer := member_of("Packer"))
    pages = ["/admin/", ORDERS, *(page(Order, "change", each.pk) for each in Order.objects.all())]
    seen = [client.get(url).text for url in pages]
    for name in sorted(DOWNLOADS["Packer"]):
        seen.append(submit(client, EXPORTS, download=name).getvalue().decode())
    assert not re.search(r"\$\d|432\.19|Revenue|Cancel this", "".join(seen))
    assert client.get(ORDERS, {"total__gt": 1}).status_code == 400
    api = api_client(packer)
    shipped = post(api, f"staff/orders/{order.pk}/ship/", {"tracking_number": "T1"})
    assert (shipped.json()["status"], shipped.json()["lines"][0]["quantity"]) == ("shipped", 1)
    reads = [api.get(f"/api/v1/staff/orders/{path}") for path in ["", f"{returned.pk}/"]]
    for answer in [shipped, *reads]:
        assert answer.status_code == 200
        assert not re.search(r"total|price|amount|43219|\$", answer.text)


def test_the_wider_permission_still_packs_ships_and_cancels():
    api, variant = api_client(make_staff(["orders.change_order"])), make_variant()
    for action in ["pack", "ship", "cancel"]:
        answer = post(api, f"staff/orders/{pay(place(variant)).pk}/{action}/")
        assert (answer.status_code, answer.json()["total"]) == (200, 1000)


def test_a_refused_page_says_why_and_leads_back(client):
    client.force_login(user := make_staff([]))
    refused = client.get(ORDERS)
    assert refused.status_code == 403
    assert user.email in refused.text
    assert 'href="/admin/"' in refused.text

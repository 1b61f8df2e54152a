import pytest
from django.contrib.auth.models import Group
from django.test import Client

from backoffice.roles import create_roles
from orders.changes.hoards import find_hoards, release_hoard
from orders.models import Order
from shop.testing.factories import counters, make_product, make_staff, make_variant
from shop.testing.racing import race
from shop.testing.shopping import audit, cancel, fresh, pay, place
from tests.support.guests import verified_customer
from tests.support.hoards import ELSEWHERE, HOLD, Buyer, unverified
from tests.support.hoards import wait as wait

PAGE = "/admin/orders/order/hoards/"


@pytest.fixture
def variant():
    return make_variant(stock=20, product=make_product(title="<b>Cap</b>"))


@pytest.fixture
def hoard(variant):
    return [Buyer().order((variant, 4)) for _ in range(3)]


def release(client, order):
    return client.post(PAGE, {"order": order.pk}, follow=True).text


def test_the_dashboard_leads_to_the_hoard(admin_client, hoard):
    dashboard = admin_client.get("/admin/").text
    assert "Hoards of unpaid orders: 1" in dashboard
    assert PAGE in dashboard
    page = admin_client.get(PAGE).text
    for text in ["3 buyers at one network address", "&lt;b&gt;Cap", ">12<", ">20<", hoard[2].email]:
        assert text in page
    assert hoard[0].network not in page


def test_ordinary_holds_are_no_hoard(admin_client, variant):
    Buyer().order((variant, 10))
    Buyer(user=verified_customer()).order((variant, 5))
    Buyer().order((make_variant(stock=3), 3))
    pay(Buyer().order((make_variant(stock=9), 9)))
    Buyer().order((make_variant(stock=None), 500))
    assert "Nobody holds most" in admin_client.get(PAGE).text
    assert "Hoards" not in admin_client.get("/admin/").text


def test_one_account_is_named(admin_client, variant):
    order = place((variant, 11))
    assert f"<h2>{order.email}</h2>" in admin_client.get(PAGE).text


def test_releasing_frees_the_units_and_bars_the_client_for_one_hold(wait, staff, variant):
    hoard = [Buyer().order((variant, 4)) for _ in range(3)]
    others = [
        Buyer(ELSEWHERE).order(variant),
        Buyer(user=verified_customer()).order(variant),
        Buyer().order(make_variant()),
    ]
    (client := Client()).force_login(staff)
    assert "Cancelled 3 unpaid orders." in release(client, hoard[0])
    assert [fresh(order).status for order in hoard + others] == ["cancelled"] * 3 + ["pending"] * 3
    assert hoard[0].timeline.get().actor == staff.email
    assert (counters(variant), audit()) == ((20, 2, 0, 0), [])
    assert Buyer().ask(variant).status_code == 429
    assert Buyer(user=verified_customer()).ask(variant).status_code == 201
    wait(HOLD + 1)
    assert Buyer().ask(variant).status_code == 201


def test_a_double_tap_releases_once(admin_client, hoard):
    release(admin_client, hoard[0])
    assert "That hoard has already ended." in release(admin_client, hoard[0])


def test_two_staff_who_release_at_once_cancel_each_order_once(hoard, variant):
    assert sum(race([lambda: release_hoard(order_id=hoard[0].pk, actor="staff")] * 2)) == 3
    assert (counters(variant), audit()) == ((20, 0, 0, 0), [])


def test_a_stale_page_releases_what_the_client_holds_now(admin_client, variant):
    seen = cancel(Buyer().order((variant, 20)))
    newer = Buyer().order((variant, 20))
    release(admin_client, seen)
    assert fresh(newer).status == "cancelled"


def test_a_bulk_buyer_who_has_paid_meanwhile_keeps_the_order(admin_client, variant):
    order = pay(Buyer().order((variant, 20)))
    assert "That hoard has already ended." in release(admin_client, order)
    assert fresh(order).status == "paid"


def test_released_offers_do_not_go_to_the_clients_next_accounts(wait):
    variant = make_variant(stock=4, product=make_product(waitlist=True))
    sold = pay(place((variant, 4)))
    for _ in range(8):
        unverified().join(variant)
    cancel(sold)
    wait(0)
    [hoard] = find_hoards()
    assert release_hoard(order_id=hoard.orders[0].pk, actor="staff") == 4
    wait(0)
    assert not Order.objects.filter(status="pending").exists()
    assert (place((variant, 4)).status, audit()) == ("pending", [])


@pytest.mark.parametrize("given", ["", "x", "9" * 30, "\x00", "²"])
def test_a_bad_order_number_changes_nothing(admin_client, hoard, given):
    assert admin_client.post(PAGE, {"order": given}).status_code == 302
    assert len(find_hoards()) == 1


@pytest.mark.parametrize(
    ("role", "sees", "releases"),
    [("Support", 200, 302), ("Accountant", 200, 403), ("Packer", 403, 403)],
)
def test_only_those_who_may_cancel_orders_release(client, hoard, role, sees, releases):
    create_roles()
    (user := make_staff([])).groups.add(Group.objects.get(name=role))
    client.force_login(user)
    page = client.get(PAGE)
    assert (page.status_code, "Release the hoard" in page.text) == (sees, releases == 302)
    assert client.post(PAGE, {"order": hoard[0].pk}).status_code == releases

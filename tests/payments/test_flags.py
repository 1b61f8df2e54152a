"""How staff learn of money that moved outside the shop, and say that they have seen it."""

from io import StringIO

import pytest
from django.contrib.auth.models import Group
from django.core.management import CommandError, call_command
from django.urls import reverse

from backoffice.orders.order_actions import refund_on_cancelling
from backoffice.roles import create_roles
from orders import services
from shop.testing.factories import api_client, make_staff, make_variant
from shop.testing.shopping import ADDRESS, fresh, lapse, pay, place, post
from tests.support.admin import act, form_on, said, submit

pytestmark = pytest.mark.parametrize("gateway", ["sandbox"], indirect=True)


def page_of(client, sale):
    return client.get(reverse("admin:orders_order_change", args=[sale.order.pk]))


def clear(client, sale, version):
    url = reverse("admin:orders_order_clear_flag", args=[sale.order.pk])
    return client.post(url, {"version": version})


def sandbox(*words):
    output = StringIO()
    call_command("sandbox", *map(str, words), stdout=output)
    return output.getvalue()


def test_the_dashboard_leads_to_flagged_orders_beside_overdue_ones(sale, admin_client):
    lapse(place(make_variant(), address=ADDRESS), seconds_ago=3600)
    sale.refund_outside(2000)
    links = dict(admin_client.get("/admin/").context["concerns"])
    assert "Overdue holds: 1" in links
    listed = admin_client.get(links["Orders refunded at the gateway or disputed: 1"])
    assert list(listed.context["cl"].result_list) == [sale.order]
    assert '">Refunded at the gateway</span>' in listed.text


def test_clearing_twice_is_recorded_once_and_a_repeated_webhook_leaves_it(sale, admin_client):
    made = sale.refund_outside(2000)
    page = page_of(admin_client, sale)
    assert "Refund of $20.00, made outside the shop" in page.text
    version = form_on(page)["version"]
    assert said(clear(admin_client, sale, version)) == ["The flag is cleared."]
    assert said(clear(admin_client, sale, version))[-1] == "The flag has been cleared already."
    sale.tell_of(made)
    assert (sale.flag, sale.order.timeline.filter(text__startswith="Cleared").count()) == ("", 1)
    assert "Clear the flag" not in page_of(admin_client, sale).text


@pytest.mark.parametrize("news", ["refund_outside", "dispute"])
def test_a_stale_page_does_not_clear_a_newer_flag(sale, admin_client, news):
    sale.refund_outside(2000)
    version = form_on(page_of(admin_client, sale))["version"]
    getattr(sale, news)(2000)
    assert "was not cleared" in said(clear(admin_client, sale, version))[0]
    assert (clear(admin_client, sale, "").status_code, bool(sale.flag)) == (400, True)


@pytest.mark.parametrize("role", ["Packer", "Support", "Merchandiser", "Accountant"])
def test_who_sees_and_clears_it(sale, client, role):
    sale.dispute()
    create_roles()
    user = make_staff([])
    user.groups.add(Group.objects.get(name=role))
    client.force_login(user)
    page, route = page_of(client, sale).text, f"staff/orders/{sale.order.pk}/flag/"
    sees_amounts, may_clear = role in {"Support", "Accountant"}, role == "Support"
    assert ("Disputed" in page, "$95.00" in page) == (role != "Merchandiser", sees_amounts)
    assert ("Clear the flag</button>" in page) == may_clear
    assert api_client(user).get(f"/api/v1/{route}").status_code == (200 if sees_amounts else 403)
    assert clear(client, sale, 2).status_code == (302 if may_clear else 403)
    assert post(api_client(user), f"{route}clear/", {}).status_code == (200 if may_clear else 403)
    assert sale.flag == ("" if may_clear else "disputed")


def test_the_same_through_the_api(sale, staff_api):
    pay(place(make_variant(), address=ADDRESS))
    dispute, route = sale.dispute(), f"staff/orders/{sale.order.pk}/flag/"
    listed = staff_api.get("/api/v1/staff/orders/", {"flag": "any"})
    assert [each["id"] for each in listed.json()["results"]] == [sale.order.pk]
    seen = staff_api.get(f"/api/v1/{route}").json()
    assert (seen["flag"], seen["disputes"][0]["withdrawn"]) == ("disputed", 9500)
    sale.end_dispute(dispute, "lost")
    assert post(staff_api, f"{route}clear/", {"version": seen["version"]}).status_code == 409
    newer = {"version": staff_api.get(f"/api/v1/{route}").json()["version"]}
    assert [post(staff_api, f"{route}clear/", newer).json()["flag"] for _ in range(2)] == ["", ""]


def test_staff_can_ask_about_a_payment_whose_webhook_was_missed(sale, admin_client):
    sale.refund_outside(2000, told=False)
    page = admin_client.get(reverse("admin:payments_payment_change", args=[sale.payment.pk]))
    assert "Ask the gateway now" in page.text
    admin_client.post(reverse("admin:payments_payment_ask", args=[sale.payment.pk]))
    assert (sale.books(), sale.flag) == ([9500, -2000], "refunded_outside")


def test_cancelling_neither_promises_nor_owes_what_a_dispute_took(sale, admin_client):
    sale.dispute(told=False)
    url = reverse("admin:orders_order_change", args=[sale.order.pk])
    messages = " ".join(said(submit(admin_client, url, act="cancel")))
    assert ("Nothing was refunded" in messages, "still owed" in messages) == (True, False)
    assert "still owed" not in page_of(admin_client, sale).text


def test_a_known_dispute_is_left_out_of_what_cancelling_refunds(sale):
    sale.dispute(3000)
    assert refund_on_cancelling(fresh(sale.order)) == 6500


def test_the_sandbox_command_refunds_and_disputes(sale):
    number = sale.order.pk
    assert "has not heard" in sandbox("refund", number, "--amount", "20.00", "--unnoticed")
    assert sale.flag == ""
    sandbox("dispute", number)
    sandbox("win", number)
    assert sale.books() == [9500, -2000, -9500, 9500]
    for words in [
        ("lose", number),
        ("refund", number),
        ("refund", number + 1),
        ("refund", place(make_variant(), address=ADDRESS).pk),
        *(("dispute", number, f"--amount={bad}") for bad in ["96", "0", "x", "nan", "1.001"]),
    ]:
        with pytest.raises(CommandError):
            sandbox(*words)


@pytest.mark.parametrize("ending", ["won", "lost"])
def test_both_ways_to_cancel_say_that_an_open_dispute_holds_the_refund_back(
    sale, admin_client, ending
):
    def warnings():
        units = admin_client.get(reverse("admin:orders_order_cancel-units", args=[sale.order.pk]))
        return ["If you win it" in page.text for page in [units, page_of(admin_client, sale)]]

    dispute = sale.dispute()
    assert warnings() == [True, True]
    sale.end_dispute(dispute, ending)
    assert warnings() == [False, False]


@pytest.mark.parametrize("ending", ["won", "lost"])
def test_cancelling_in_bulk_names_the_orders_whose_refund_is_held_back(sale, admin_client, ending):
    chosen = {
        "action": "cancel",
        "_selected_action": [sale.order.pk, pay(place(make_variant(), address=ADDRESS)).pk],
    }

    def warned():
        page = admin_client.post(reverse("admin:orders_order_changelist"), chosen)
        rows = [row for row in page.text.split("<tr>") if "If you win it" in row]
        return [f"{sale.order}<" in row for row in rows]

    dispute = sale.dispute()
    assert warned() == [True]
    sale.end_dispute(dispute, ending)
    assert warned() == []


def test_a_return_says_that_an_open_dispute_holds_its_refund_back(sale, admin_client, api):
    services.ship_order(order_id=sale.order.pk, actor="staff")
    lines = [{"line": sale.order.items[0].pk, "quantity": 1}]
    post(api, f"orders/{sale.order.pk}/returns/", {"lines": lines}, key="return")
    assert "If you win it" not in page_of(admin_client, sale).text
    dispute = sale.dispute()
    assert "If you win it" in page_of(admin_client, sale).text
    returns = reverse("admin:orders_return_changelist")
    told = act(admin_client, returns, "approve", sale.order.returns.get())
    assert "If you win it" in told[0]
    admin_client.get(returns)  # Shows the messages, so that the next page has none.
    assert "If you win it" in page_of(admin_client, sale).text
    sale.end_dispute(dispute, "won")
    assert "If you win it" not in page_of(admin_client, sale).text
    assert sale.books() == [9500, -9500, 9500, -2375]


@pytest.mark.parametrize(("ending", "stays"), [("won", False), ("lost", True)])
def test_the_money_card_has_a_row_for_what_a_dispute_took(sale, admin_client, ending, stays):
    dispute = sale.dispute(4000)
    assert "$40.00 taken by a dispute" in page_of(admin_client, sale).text
    sale.end_dispute(dispute, ending)
    assert ("taken by a dispute" in page_of(admin_client, sale).text) == stays

import re

import pytest

from orders import services
from orders.links import private_url
from shop.testing.factories import make_customer, make_variant
from shop.testing.shopping import fresh, pay
from tests.support.addresses import BERLIN, OREGON
from tests.support.held_offers import charge_for_delivery, offer


@pytest.fixture
def methods(db):
    return charge_for_delivery()


@pytest.fixture
def won(methods, client, customer):
    client.force_login(customer)
    return offer(make_variant(), customer)


def page(client, order, path=""):
    return client.get(f"/orders/{order.pk}/{path}").text


def send(client, order, path, data):
    return client.post(f"/orders/{order.pk}/{path}/", data, follow=True).text


def hidden_fields(html, path):
    form = re.search(rf'action="[^"]*/{path}/">(.*?)</form>', html, re.DOTALL)[1]
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form))


def test_a_winner_adds_an_address_chooses_delivery_and_pays(client, won, methods):
    html = page(client, won)
    assert "You won the raffle." in html
    assert "Add your address" in html
    assert "/pay/" not in html
    assert "Add your address before you pay." in send(client, won, "pay", {"token": "ok"})

    assert "16.50" in send(client, won, "address", BERLIN)
    assert "Courier" in page(client, won, "address/")
    html = send(client, won, "address", {**BERLIN, "shipping_method": methods[1].pk})
    assert "20.90" in html
    send(client, won, "pay", {**hidden_fields(html, "pay"), "token": "ok"})

    assert (fresh(won).status, fresh(won).total) == ("paid", 2090)


def test_a_refused_address_comes_back_as_it_was_typed(client, won):
    html = send(client, won, "address", {**BERLIN, "postal_code": "1"})

    assert "errorlist" in html
    assert BERLIN["line1"] in html
    assert fresh(won).needs_address


def test_an_old_pay_button_does_not_charge_a_new_total(client, won):
    old = hidden_fields(send(client, won, "address", OREGON), "pay")
    send(client, won, "address", BERLIN)

    assert "nothing was charged" in send(client, won, "pay", {**old, "token": "ok"})
    assert fresh(won).payments == []


def test_old_tabs_neither_cancel_nor_move_an_order_that_was_paid_since(client, won):
    old = hidden_fields(send(client, won, "address", BERLIN), "cancel")
    pay(won)

    assert "was not cancelled" in send(client, won, "cancel", old)
    assert "and $16.50 was paid" in send(client, won, "address", OREGON)
    assert (fresh(won).status, fresh(won).address) == ("paid", BERLIN)

    send(client, won, "cancel", hidden_fields(page(client, won), "cancel"))
    assert fresh(won).status == "cancelled"


def test_the_saved_address_is_offered_to_its_customer_alone(client, customer, won):
    services.save_address(customer=customer, address=BERLIN)
    assert BERLIN["line1"] in page(client, won, "address/")

    client.force_login(make_customer())
    assert client.post(f"/orders/{won.pk}/address/", OREGON).status_code == 404
    by_link = page(client, won, f"address/?{private_url(won).partition('?')[2]}")
    assert "Save address" in by_link
    assert BERLIN["line1"] not in by_link


def test_an_old_tab_does_not_undo_a_correction_of_the_address(client, won):
    send(client, won, "address", BERLIN)
    pay(won)
    old = {"shown": re.search(r'name="shown" value="(\w+)"', page(client, won, "address/"))[1]}
    corrected, renamed = BERLIN | {"line1": "Torstraße 11"}, BERLIN | {"name": "Joe Roth"}
    for _press in range(2):
        assert "The address is saved." in send(client, won, "address", old | corrected)

    html = send(client, won, "address", old | renamed)
    assert "nothing was saved" in html
    assert "Joe Roth" in html
    assert fresh(won).address == corrected

    shown = re.search(r'name="shown" value="(\w+)"', html)[1]
    send(client, won, "address", renamed | {"shown": shown})
    assert fresh(won).address == renamed


def test_an_old_cancel_button_does_not_refund_less_than_it_says(client, won):
    send(client, won, "address", BERLIN)
    pay(won)
    old = hidden_fields(page(client, won), "cancel")
    services.refund_order(order_id=won.pk, request_id="a", amount=500, reason="Late", actor="staff")

    html = send(client, won, "cancel", old)
    assert "was not cancelled" in html
    assert fresh(won).status == "paid"

    new = hidden_fields(html, "cancel")
    for _press in range(2):
        assert "was not cancelled" not in send(client, won, "cancel", new)
    assert fresh(won).status == "cancelled"

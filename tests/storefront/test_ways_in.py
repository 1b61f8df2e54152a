"""The pages of raffles, waitlists and reminders."""

from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from catalog.models import Product
from drops import services
from drops.models import Entry, Place, Raffle, Reminder
from drops.services.drawing import draw as rank_tickets
from orders.models import ShippingMethod
from shop.testing.factories import make_customer, make_product, make_variant
from shop.testing.shopping import cancel, fresh, pay, place
from tests.support.addresses import BERLIN
from tests.support.candidates import enter, join
from tests.support.mail import send_all_mail

HOUR = timedelta(hours=1)


def signed_in():
    client = Client()
    client.force_login(make_customer())
    return client


def read(client, path):
    answer = client.get(path)
    assert answer.status_code == 200
    return answer.text


def send(client, path, data=None, *, on=None):
    return client.post(path, data, follow=True, headers={"Referer": on or path}).text


def new_raffle(opens_in=-HOUR, **rules):
    product = make_product(option_names=["Size"], **rules)
    sizes = [make_variant(product=product, stock=1, options={"Size": name}) for name in "SM"]
    raffle = services.create_raffle(
        product_id=product.pk,
        entries_open_at=timezone.now() + opens_in,
        entries_close_at=timezone.now() + 2 * HOUR,
        pay_within_seconds=600,
    )
    return raffle, f"/raffles/{raffle.pk}/", *sizes


def draw():
    Raffle.objects.update(entries_close_at=timezone.now())
    services.run_raffles()


@pytest.fixture
def buyer():
    return signed_in()


@pytest.fixture
def gone():
    """A size whose only unit is held, that order, and the waitlist's page."""
    variant = make_variant(product=make_product(waitlist=True), stock=1)
    return variant, place((variant, 1)), f"/waitlist/{variant.product_id}/"


def test_visitors_share_the_pages_and_do_not_see_the_seed(client):
    raffle, path, *_ = new_raffle()
    product, page = client.get(f"/products/{raffle.product.handle}/"), client.get(path)
    assert path in product.text
    assert "Entries close on" in product.text
    assert raffle.commitment in page.text
    assert raffle.secret_seed not in page.text
    for answer in [product, page]:
        assert "public" in answer["Cache-Control"]
        assert "csrfmiddlewaretoken" not in answer.text


def test_an_entry_after_the_session_ended_is_not_saved(client):
    _, path, small, _ = new_raffle()
    assert "Nothing was saved" in send(client, path, {"variant": small.pk})
    assert not Entry.objects.exists()


def test_a_buyer_enters_changes_size_and_withdraws(buyer):
    raffle, path, small, medium = new_raffle()
    assert 'name="country"' not in read(buyer, path)
    assert "Choose an option first" in send(buyer, path)
    send(buyer, path, {"variant": small.pk})
    ticket = Entry.objects.get().ticket
    page = send(buyer, path, {"variant": medium.pk})
    assert ticket in page
    assert raffle.secret_seed not in page
    assert f'value="{medium.pk}" required checked' in page
    assert ticket not in read(signed_in(), path)
    for _ in range(2):
        assert ticket not in send(buyer, f"{path}withdraw/", on=path)
    assert Entry.objects.get().stage == "withdrawn"


def test_a_refused_entry_keeps_what_was_typed(buyer):
    _, path, small, _ = new_raffle(limit_by=["phone"])
    typed = {**BERLIN, "variant": small.pk}
    page = send(buyer, path, typed)
    assert "Nothing was saved" in page
    assert BERLIN["line1"] in page
    typed["phone"] = "030 901820"
    assert BERLIN["line1"] in send(buyer, path, {**typed, "update": ""})
    assert not Entry.objects.exists()
    assert "Your entry is saved" in send(buyer, path, typed)
    page = send(signed_in(), path, typed)
    assert "one entry a person" in page
    assert BERLIN["line1"] in page
    assert Entry.objects.count() == 1


def test_the_draw_shows_each_entrant_their_outcome():
    raffle, path, small, _ = new_raffle()
    clients = [signed_in(), signed_in()]
    for client in clients:
        send(client, path, {"variant": small.pk})
    draw()
    first, second = Entry.objects.order_by("rank")
    winner, loser = clients if first.pk < second.pk else reversed(clients)
    for text in [raffle.secret_seed, "1 of 2", f"/orders/{first.order_id}/"]:
        assert text in read(winner, path)
    assert "Nothing is held for you yet" in read(loser, path)
    assert "Entries have closed" in send(loser, f"{path}withdraw/", on=path)
    assert "Entries have closed" in send(signed_in(), path, {"variant": small.pk})
    cancel(first.order)
    services.run_raffles()
    assert "cancelled or ran out of time" in read(winner, path)
    assert "One is held for you" in read(loser, path)


def test_an_entrant_s_page_looks_again_only_while_the_winners_are_being_picked(client, customer):
    raffle, path, small, _ = new_raffle()
    client.force_login(customer)
    enter(raffle, small, customer)
    looks_again = "This page looks again in"
    assert looks_again not in read(client, path)
    Raffle.objects.update(entries_close_at=timezone.now() - HOUR / 2)
    assert looks_again not in read(client, path), "The worker is down."
    Raffle.objects.update(entries_close_at=timezone.now())
    assert looks_again in read(client, path)
    rank_tickets(raffle.pk)
    assert looks_again in read(client, path)
    services.run_raffles()
    page = read(client, path)
    assert "One is held for you" in page
    assert looks_again not in page
    assert "Sign in to see your result" in read(Client(), path)


def test_an_entrant_who_unsubscribed_is_promised_no_mail(client, customer):
    raffle, path, small, _ = new_raffle()
    client.force_login(customer)
    enter(raffle, small, customer)
    services.unsubscribe(customer_id=customer.pk)
    assert "email you" not in read(client, path)
    assert "email you a link" in send(client, path, {"variant": small.pk})
    services.unsubscribe(customer_id=customer.pk)
    Raffle.objects.update(entries_close_at=timezone.now())
    rank_tickets(raffle.pk)
    for page in [read(client, path), read(client, "/entries/")]:
        assert "You have stopped our emails" in page
        assert "email you" not in page


def test_the_waitlist_of_an_unpublished_product_can_be_left(buyer, gone):
    variant, _, path = gone
    send(buyer, path, {"variant": variant.pk})
    Product.objects.update(status=Product.Status.DRAFT)
    leave = f"/waitlist/leave/{variant.pk}/"
    assert leave in read(buyer, "/entries/")
    assert "You are on no waitlist" in send(buyer, leave, on=path)


def test_a_raffle_that_was_called_off_names_no_loser(buyer):
    raffle, path, small, _ = new_raffle()
    send(buyer, path, {"variant": small.pk})
    services.call_off_raffle(raffle_id=raffle.pk)
    page = read(buyer, path)
    assert "called off" in page
    assert "did not win" not in page


def test_a_buyer_joins_a_waitlist_once_and_leaves(buyer, client, gone):
    variant, _, path = gone
    assert path in read(client, f"/products/{variant.product.handle}/")
    send(signed_in(), path, {"variant": variant.pk})
    for _ in range(2):
        assert "number 2 in line" in send(buyer, path, {"variant": variant.pk})
    assert "Join the waitlist" in send(buyer, f"/waitlist/leave/{variant.pk}/", on=path)
    assert Place.objects.filter(stage="waiting").count() == 1


def test_leaving_from_a_stale_page_keeps_the_offer(buyer, gone):
    variant, order, path = gone
    send(buyer, path, {"variant": variant.pk})
    cancel(order)
    services.serve_waitlists()
    offer = Place.objects.get().order
    assert f"/orders/{offer.pk}/" in send(buyer, f"/waitlist/leave/{variant.pk}/", on=path)
    assert fresh(offer).status == "pending"


def test_a_size_that_came_back_is_not_waited_for(buyer, gone):
    variant, order, path = gone
    cancel(order)
    assert "can be bought now" in send(buyer, path, {"variant": variant.pk})
    assert not Place.objects.exists()


def test_a_reminder_is_set_and_cancelled(buyer, client):
    product = make_variant(product=make_product(sale_starts_at=timezone.now() + HOUR)).product
    path = f"/reminders/{product.pk}/"
    assert path in read(client, f"/products/{product.handle}/")
    for _ in range(2):
        assert "Cancel the reminder" in send(buyer, path)
    assert Reminder.objects.count() == 1
    assert "Remind me" in send(buyer, path, {"forget": ""})
    assert not Reminder.objects.exists()


def test_a_reminder_that_was_sent_does_not_look_forgotten(buyer):
    product = make_product(sale_starts_at=timezone.now() + HOUR / 6)
    path = f"/reminders/{product.pk}/"
    send(buyer, path)
    services.send_reminders()
    assert "Cancel the reminder" in read(buyer, path)
    send_all_mail()
    assert "look in your inbox" in read(buyer, path)


def test_a_reminder_is_offered_only_before_the_opening(buyer):
    raffle, path, *_ = new_raffle(opens_in=HOUR)
    assert f"/reminders/{raffle.product_id}/" in read(buyer, path)
    page = send(buyer, f"/reminders/{make_variant().product_id}/")
    assert "has opened already" in page
    assert "is set" not in page


@pytest.mark.parametrize("start", ["raffles", "waitlist", "reminders"])
def test_an_unknown_id_is_not_found(buyer, start):
    assert buyer.get(f"/{start}/{10**30}/").status_code == 404


def test_a_product_links_the_result_of_its_raffle_once_that_is_over(client):
    raffle, path, *_ = new_raffle()
    product = f"/products/{raffle.product.handle}/"
    assert "See the result" not in read(client, product)
    draw()
    assert f'"{path}">See the result' in read(signed_in(), product)


def test_a_buyer_lists_their_own_entries_and_places(client, customer, gone):
    raffle, path, small, _ = new_raffle()
    assert client.get("/entries/").status_code == 302
    client.force_login(customer)
    enter(raffle, small, customer)
    join(gone[0], customer)
    for text in [path, "You are in the draw", gone[2], "number 1 in line"]:
        assert text in read(client, "/entries/")
    draw()
    assert "One is held for you" in read(client, "/entries/")
    order = pay(Entry.objects.get().order)
    for text in ["You have bought this", f"/orders/{order.pk}/"]:
        assert text in read(client, "/entries/")
    for text in ["entered no raffle", "on no waitlist"]:
        assert text in read(signed_in(), "/entries/")


@pytest.mark.parametrize("model", [Entry, Place])
def test_the_form_keeps_a_delivery_that_it_has_no_field_for(client, customer, gone, model):
    raffle, path, small, size = new_raffle()
    method = ShippingMethod.objects.create(name="Express", price=900)
    delivery = {"address": BERLIN, "shipping_method": method.pk}
    if model is Entry:
        enter(raffle, small, customer, **delivery)
    else:
        size, _, path = gone
        join(size, customer, **delivery)
    client.force_login(customer)
    stored = model.objects.values_list("variant", "address", "shipping_method_id")
    assert "no longer fits" not in send(client, path, {"variant": size.pk})
    assert stored.get() == (size.pk, BERLIN, method.pk)
    ShippingMethod.objects.create(name="Post", price=500)
    method.delete()
    assert "no longer fits" in send(client, path, {"variant": size.pk})
    assert stored.get() == (size.pk, None, None)

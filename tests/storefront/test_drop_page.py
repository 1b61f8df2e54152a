"""A drop's page, its one queue and its one reminder."""

import re
from datetime import timedelta

import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from catalog import demand
from catalog.early_access import set_early_access
from drops.models import Reminder
from drops.services import (
    add_reminder,
    create_drop,
    end_drop,
    send_reminders,
    update_drop,
)
from orders.models import Order
from shop.testing.factories import make_customer, make_product, make_staff, make_variant
from shop.testing.shopping import place
from tests.support.buyers import new_mails
from tests.support.candidates import open_raffle
from tests.support.database import statements
from tests.support.live_pages import polled, seen, tab_of
from tests.support.tabs import Tab

PATH = "/drops/autumn/"


@pytest.fixture(autouse=True)
def _no_lag(settings):
    settings.SHOP_CATALOG_CACHE_SECONDS = 0


@pytest.fixture
def sizes():
    """A coat in S and M, and a cap."""
    coat, fields = make_product(title="Coat", option_names=["Size"]), {"requires_shipping": False}
    return [
        *(make_variant(product=coat, stock=3, options={"Size": size}, **fields) for size in "SM"),
        make_variant(product=make_product(title="Cap"), stock=20, **fields),
    ]


def in_minutes(minutes):
    return timezone.now() + timedelta(minutes=minutes)


def autumn(sizes, opens_in=-1, **fields):
    products = list(dict.fromkeys(each.product_id for each in sizes))
    return create_drop(title="Autumn", products=products, starts_at=in_minutes(opens_in), **fields)


def named():
    return [note.variant for note in demand.oldest_waiting(99) if note.kind == "named"]


def test_the_crowd_shares_the_page_and_its_polls_with_no_sql(settings, sizes):
    settings.SHOP_CATALOG_CACHE_SECONDS = 600
    drop = autumn(sizes, admit_per_minute=1, limit_per_customer=2)
    for path in [PATH, f"/live/drops/{drop.pk}/"]:
        Client().get(path)
        with statements() as sql:
            answer = Client().get(path)
        assert (sql, answer["Cache-Control"], answer.cookies) == ([], "public, max-age=1", {})


def test_a_customer_who_waits_for_a_limited_drop_polls_the_shared_copy(settings, sizes, customer):
    settings.SHOP_CATALOG_CACHE_SECONDS = 600
    autumn(sizes, 60, admit_per_minute=1, limit_per_customer=2)
    tab = tab_of(customer).open(PATH).open(PATH)
    with statements() as sql:
        assert "data-without-cookies" in tab.open(PATH).answer.text
    assert len(sql) == 2  # Their session with their account, and their cart and likes.


def test_a_shared_link_shows_the_campaign_and_text_stays_text(client, sizes):
    picture = "https://cdn.example/autumn.jpg"
    drop = autumn(sizes, story="<p>Wool &amp; rain<script>x()</script></p>", picture_url=picture)
    update_drop(drop_id=drop.pk, title='"><b>Autumn', video_url="https://cdn.example/a.mp4")
    page = client.get(PATH)
    assert f'property="og:image" content="{picture}"' in page.text
    assert 'property="og:description" content="Wool &amp; rain"' in page.text
    assert ("<b>Autumn" in page.text, "x()" in page.text) == (False, False)
    assert '<video class="picture" src="https://cdn.example/a.mp4"' in page.text
    assert "media-src *" in page["Content-Security-Policy"]


def test_only_staff_see_it_before_it_is_announced(client, sizes):
    drop = autumn(sizes, 60, announced_at=in_minutes(30), admit_per_minute=1)
    preview = f"/preview/drops/{drop.pk}/"
    client.force_login(make_staff(["catalog.view_product"]))
    for path in [PATH, preview, f"/queue/drops/{drop.pk}/"]:
        assert client.get(path).status_code == 404
    assert PATH not in client.get("/sitemap.xml").text
    hidden, missing = (client.get(f"/live/drops/{pk}/").json() for pk in [drop.pk, 999999])
    assert hidden["parts"] == missing["parts"]
    assert "Autumn" not in client.post(f"/queue/drops/{drop.pk}/join/", follow=True).text
    assert "Join the queue" in client.get(f"/preview/{sizes[0].product_id}/").text

    staff = tab_of(make_staff(["catalog.view_drop"])).open(preview)
    assert all(words in staff.text for words in ["This is a preview", "Coat", "Opens in"])
    assert Client().get(PATH).status_code == 404
    with time_machine.travel(in_minutes(31)):
        assert PATH in client.get("/sitemap.xml").text
        assert staff.open(preview).path == PATH


def test_an_open_page_follows_the_sale(sizes):
    drop = autumn(sizes, 60)
    tab = Tab().open(PATH)
    assert ("Opens in" in polled(tab), "Add to cart" in polled(tab)) == (True, False)
    update_drop(drop_id=drop.pk, paused=True)
    assert ("Opens in" in polled(tab), "paused" in polled(tab)) == (False, True)
    update_drop(drop_id=drop.pk, paused=False, starts_at=in_minutes(-1))
    place((sizes[0], 3), sizes[1])
    assert all(words in polled(tab) for words in ["S all held", "M 2 left", "Add to cart"])
    end_drop(drop_id=drop.pk)
    assert ("Sale ended" in polled(tab), "Add to cart" in polled(tab)) == (True, False)


def test_one_turn_fills_one_cart_from_all_of_its_products(sizes, customer):
    drop = autumn(sizes, admit_per_minute=1, limit_per_customer=2)
    tab = tab_of(customer).open(f"/products/{sizes[2].product.handle}/").press("Join the queue")
    assert (tab.path, "It is your turn" in tab.text) == (PATH, True)
    tab.send("M")  # The first half of a double tap.
    tab.press("M").press("Add to cart")
    assert (tab.path, "Coat (M), Cap" in tab.text) == (PATH, True)
    assert "limited to 2 a customer" in tab.press("S").text
    tab.open("/checkout/").press("Place order")
    assert {line.variant for line in Order.objects.get().lines.all()} == set(sizes[1:])
    assert "Add to cart" not in tab.open(PATH).text
    assert f"limited to {drop.limit_per_customer} a customer" in tab.text


def test_every_product_leads_to_one_queue_page_where_sizes_can_be_named(sizes, customer):
    drop = autumn(sizes, 60, admit_per_minute=1)
    tab = tab_of(customer).open(PATH).press("Join the queue")
    for size in sizes:
        assert tab.open(f"/queue/{size.product_id}/").path == f"/queue/drops/{drop.pk}/"
    assert "The queue for Autumn" in tab.text
    tab.press("Save", variant=[sizes[1].pk, "", "x", sizes[2].pk])
    assert ("We have noted" in tab.text, "Your place 1" in seen(tab)) == (True, True)
    assert named() == [sizes[1].pk, sizes[2].pk]


def test_a_place_outlasts_the_product_through_which_it_was_taken(sizes, customer):
    drop = autumn(sizes, 60, admit_per_minute=1)
    tab = tab_of(customer).open(f"/products/{sizes[2].product.handle}/").press("Join the queue")
    update_drop(drop_id=drop.pk, products=[sizes[0].product_id])
    assert "Your place 1" in seen(tab.open(tab.url))
    update_drop(drop_id=drop.pk, announced_at=in_minutes(30))
    assert "no longer on sale" in seen(tab.open(tab.url))


def test_a_code_opens_the_drops_own_page_early(sizes, customer):
    drop = autumn(sizes, 60)
    set_early_access(drop_id=drop.pk, starts_at=timezone.now(), code="wool")
    tab = tab_of(customer).open(PATH)
    tab.open(re.search('href="(/early-access/.*?)"', tab.answer.text)[1])
    tab.press("Use the code", code="wool")
    assert (tab.path, "Add to cart" in polled(tab)) == (PATH, True)
    assert "Add to cart" not in tab_of(make_customer()).open(PATH).text


def test_a_drop_has_one_reminder_and_one_mail(sizes, customer):
    coat, cap = sizes[0].product_id, sizes[2].product_id
    drop = autumn(sizes, 60)
    tab = tab_of(customer).open(f"/reminders/{coat}/").press("Remind me", variant=sizes[1].pk)
    assert "Reminder for Autumn" in tab.text
    assert named() == [sizes[1].pk]
    tab.open(f"/reminders/{cap}/").press("Cancel the reminder")
    assert not Reminder.objects.exists()

    for product_id in [coat, cap]:
        add_reminder(customer=customer, product_id=product_id)
        Reminder.objects.create(customer=customer, product_id=product_id)  # From before the drop.
    update_drop(drop_id=drop.pk, starts_at=in_minutes(5), paused=True)
    send_reminders()
    assert new_mails() == []
    update_drop(drop_id=drop.pk, paused=False)
    send_reminders()
    [mail] = new_mails()
    assert (mail.subject.endswith("Autumn opens soon"), PATH in mail.body) == (True, True)
    assert not Reminder.objects.exists()


def test_a_reminder_that_had_to_wait_does_not_announce_a_paused_drop(sizes, customer):
    drop = autumn(sizes, 5)
    add_reminder(customer=customer, product_id=sizes[0].product_id)
    send_reminders()
    update_drop(drop_id=drop.pk, paused=True)
    assert new_mails() == []
    update_drop(drop_id=drop.pk, paused=False)
    send_reminders()
    [mail] = new_mails()
    assert mail.subject.endswith("Autumn opens soon")


def test_one_products_raffle_or_waitlist_does_not_speak_for_the_drop(sizes):
    drop = autumn(sizes, 600)
    open_raffle(sizes[2])
    words = Tab().open(PATH).text
    assert all(each in words for each in ["Next drop", "Opens in", "Go to the raffle"])

    gone = make_variant(stock=0, product=make_product(waitlist=True))
    products = [sizes[0].product_id, gone.product_id]
    update_drop(drop_id=drop.pk, starts_at=in_minutes(-1), products=products)
    place((sizes[0], 3), (sizes[1], 3))
    assert "Autumn All held, may come back" in Tab().open(PATH).text


def test_a_past_drop_stays_over_when_its_products_are_sold_again(sizes):
    end_drop(drop_id=autumn(sizes).pk)
    autumn(sizes, admit_per_minute=1)
    words = Tab().open(PATH).text
    assert ("Sale ended" in words, "Coat" in words, "Join" in words) == (True, True, False)

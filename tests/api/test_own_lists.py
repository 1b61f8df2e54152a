"""A buyer's entries, places and reminders, and the branding around them."""

import pytest
from django.core import mail
from django.db import connection
from django.test.utils import CaptureQueriesContext

from audience.models import Contact
from branding.models import Branding, HomeSection, MenuLink
from catalog.models import Collection, Product
from drops import services
from drops.models import Reminder
from drops.selectors import position_of
from shop.testing.factories import api_client, make_customer, make_product, make_variant
from shop.testing.shopping import cancel, post
from tests.support.candidates import all_held, enter, join, open_raffle, serve
from tests.support.drops import days, drop_of
from tests.support.early_access import upcoming_variant
from tests.support.guests import verified_customer
from tests.support.languages import offer_languages
from tests.support.mail import send_all_mail

API = "/api/v1/"


def rows(client, route):
    return client.get(API + route).json()["results"]


def add_entry(customer):
    variant = make_variant()
    enter(open_raffle(variant), variant, customer)
    return variant


def add_place(customer):
    variant, _hold = all_held()
    join(variant, customer)
    return variant


def add_reminder(customer):
    variant = make_variant()
    drop_of(variant, starts_at=days(1))
    services.add_reminder(customer=customer, product_id=variant.product_id)
    return variant


LISTS = [("entries/", add_entry), ("waitlist/", add_place), ("reminders/", add_reminder)]


@pytest.mark.parametrize(("route", "add"), LISTS)
def test_a_list_is_ones_own_and_paged_with_no_statement_for_a_row(api, customer, route, add):
    def statements():
        rows(api, route)
        with CaptureQueriesContext(connection) as seen:
            rows(api, route)
        return len(seen)

    add(make_customer())
    variants = [add(customer)]
    for_one = statements()
    variants += [add(customer), add(customer)]
    assert statements() == for_one
    first = api.get(f"{API}{route}?page_size=2").json()
    found = first["results"] + api.get(first["next"]).json()["results"]
    assert [row["product"] for row in found] == [each.product_id for each in variants[::-1]]


@pytest.mark.parametrize(("route", "add"), LISTS)
def test_a_list_does_not_name_a_product_that_is_a_draft_again(api, customer, route, add):
    add(customer)
    assert rows(api, route)[0]["title"]
    Product.objects.update(status="draft")
    assert rows(api, route)[0]["title"] is None


def test_a_place_has_its_position_and_then_its_offer(api, customer):
    variant, hold = all_held()
    ahead, own = join(variant), join(variant, customer)
    assert rows(api, "waitlist/")[0]["position"] == position_of(own) == 2
    services.leave_waitlist(customer=ahead.customer, variant_id=variant.pk)
    cancel(hold)
    serve()
    [place] = rows(api, "waitlist/")
    order = api.get(f"{API}orders/{place['order']}/").json()
    assert (place["status"], place["position"]) == ("offered", None)
    assert (place["pay_by"], place["needs_address"]) == (
        order["expires_at"],
        order["needs_address"],
    )


def test_any_product_of_a_drop_sets_and_cancels_its_one_reminder(api):
    one, other = make_variant(), make_variant()
    drop = drop_of(one, other, starts_at=days(1))
    for each in (one, other):
        answer = api.put(f"{API}reminders/{each.product_id}/", {"variants": [each.pk]})
        assert (answer.status_code, answer.json()["drop"]) == (200, drop.pk)
    [reminder] = rows(api, "reminders/")
    [shown] = rows(api, f"drops/?slug={drop.slug}")
    assert (reminder["title"], reminder["opens_at"]) == ("Summer", shown["starts_at"])
    assert rows(api, "drops/?slug=other") == []
    route = f"{API}reminders/{reminder['product']}/"
    assert [api.delete(route).status_code, api.get(route).status_code] == [204, 404]
    assert api.put(f"{API}reminders/{make_variant().product_id}/").json()["code"] == "wrong_state"


def test_a_reminder_by_address_is_listed_once_and_only_for_its_proven_owner():
    owner, unproven, product = verified_customer(), make_customer(), upcoming_variant().product
    for each in (owner, unproven):
        Reminder.objects.create(product=product, contact=Contact.objects.create(email=each.email))
    assert [len(rows(api_client(each), "reminders/")) for each in (owner, unproven)] == [1, 0]
    services.add_reminder(customer=owner, product_id=product.pk)
    assert len(rows(api_client(owner), "reminders/")) == 1


def test_a_stranger_is_mailed_a_link_before_a_reminder_is_set():
    route = f"reminders/{upcoming_variant().product_id}/by-email/"
    assert post(api_client(), route, {"email": "fan@example.com"}).status_code == 202
    send_all_mail()
    assert ([each.to for each in mail.outbox], Reminder.objects.count()) == (
        [["fan@example.com"]],
        0,
    )


def test_a_shop_with_no_branding_has_the_defaults_for_everyone(settings):
    answer = api_client().get(API + "branding/")
    shown = answer.json()
    assert answer["Cache-Control"].startswith("public")
    assert (shown["name"], shown["logo"], shown["menu"]) == (settings.SHOP_NAME, None, [])
    assert (shown["currency"], shown["currency_decimals"]) == ("USD", 2)
    assert shown["home"][0]["kind"] == "next_drop"


def test_branding_is_translated_and_gives_away_nothing_that_is_hidden(settings):
    offer_languages(settings, "en", "de")
    settings.SHOP_FRONTEND_URLS = {"home": "https://front.example/"}
    drop = drop_of(make_variant(), title="Secret", starts_at=days(2), announced_at=days(1))
    link = f"/drops/{drop.slug}/"
    row = Branding.objects.create(
        name="Kiln",
        colour="#14532d",
        logo=f"/uploads/{'a' * 32}-400x100.png",
        announcement="Secret",
        announcement_link=link,
        mail_words={"receipt": {"en": "Secret"}},
    )
    MenuLink.objects.create(branding=row, label="Secret", url=f"https://front.example{link}")
    MenuLink.objects.create(
        branding=row, label="All", url="/", translations={"label": {"de": "Alle"}}
    )
    unpublished = Collection.objects.create(title="Secret", slug="secret", published=False)
    HomeSection.objects.create(kind="campaign", heading="Secret", link=link)
    HomeSection.objects.create(kind="collection", collection=unpublished)
    HomeSection.objects.create(kind="text", heading="Secret", is_published=False)
    HomeSection.objects.create(kind="products", text="Secret", link=link)
    HomeSection.objects.create(kind="text", heading="Us", translations={"heading": {"de": "Wir"}})
    answer = api_client().get(API + "branding/", HTTP_ACCEPT_LANGUAGE="de")
    shown = answer.json()
    assert "secret" not in answer.text.lower()
    assert (shown["colours"]["accent"], shown["menu"]) == (
        "#14532d",
        [{"label": "Alle", "url": "/"}],
    )
    assert (shown["logo"]["url"], shown["logo"]["width"]) == (settings.SHOP_URL + row.logo, 400)
    assert [each["heading"] for each in shown["home"]] == ["", "Wir"]
    assert shown["languages"][1] == {"code": "de", "name": "Deutsch"}


@pytest.mark.parametrize(
    ("kind", "template", "link"),
    [
        ("drop", "https://front.example/d/{slug}", "https://front.example/d/{slug}/?utm_source=a"),
        ("drop", "https://front.example/d/{drop}/", "/d/{drop}"),
        ("drop", "https://front.example/#/d/{slug}", "https://front.example#/d/{slug}?a=b"),
        ("product", "https://front.example/p?h={handle}", "https://front.example/p?a=b&h={handle}"),
        ("product", "https://front.example/{handle}-{product}", "/{handle}-{product}#sizes"),
        ("early_access", "https://front.example/early/{product}", "/early/{product}"),
    ],
)
def test_a_link_to_the_front_ends_page_waits_for_the_announcement(settings, kind, template, link):
    settings.SHOP_FRONTEND_URLS = {kind: template}
    row = Branding.objects.create()
    for title, announced_at in [("Secret thing", days(1)), ("Known thing", days(-1))]:
        product = (variant := make_variant(product=make_product(title=title))).product
        drop = drop_of(variant, title=title, starts_at=days(2), announced_at=announced_at)
        url = link.format(slug=drop.slug, drop=drop.pk, handle=product.handle, product=product.pk)
        MenuLink.objects.create(branding=row, label=title, url=url)
        HomeSection.objects.create(kind="campaign", heading=title, link=url)
    shown = api_client().get(API + "branding/").json()
    assert [each["label"] for each in shown["menu"]] == ["Known thing"]
    assert [each["heading"] for each in shown["home"]] == ["Known thing"]


@pytest.mark.parametrize("link", ["/raffles/{}/", "https://front.example/r/{}"])
def test_a_link_to_a_raffle_waits_for_its_product(settings, link):
    settings.SHOP_FRONTEND_URLS = {"raffle": "https://front.example/r/{raffle}"}
    row = Branding.objects.create()
    for status in ["draft", "published", "archived"]:
        raffle = open_raffle(make_variant())
        Product.objects.filter(pk=raffle.product_id).update(status=status)
        MenuLink.objects.create(branding=row, label=status, url=link.format(raffle.pk))
    shown = api_client().get(API + "branding/").json()
    assert [each["label"] for each in shown["menu"]] == ["published", "archived"]


def test_a_banner_for_the_next_drop_does_not_give_the_heading_of_its_former_kind():
    HomeSection.objects.create(kind="next_drop", heading="Secret")
    assert api_client().get(API + "branding/").json()["home"][0]["heading"] == ""

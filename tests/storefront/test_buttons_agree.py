"""Walks combinations of a sale's rules, and holds each page's buttons against what then happens."""

import random
import re
from collections import Counter
from contextlib import suppress
from functools import partial
from types import SimpleNamespace
from uuid import uuid4

import pytest
from allauth.account.models import EmailAddress
from django.db import transaction
from django.test import Client

from accounts.guests import SESSION_KEY, create_guest
from accounts.models import User
from catalog.early_access import set_early_access
from catalog.models import EarlyAccess, Product
from catalog.services import update_product
from core.errors import ShopError
from drops import buyers, services
from shop.testing.factories import make_product, make_set, make_variant
from shop.testing.shopping import cancel, pay, place
from tests.support import candidates
from tests.support.drops import days, drop_of
from waiting_room import tasks
from waiting_room.services import join

SALES = 30
# A value that is repeated comes up more often, so that enough sales have something to buy.
RULES = {
    "in_drop": [False, True],
    "time": ["open", "open", "open", "upcoming", "upcoming", "upcoming", "ended"],
    "paused": [False, False, False, False, True],
    "room": [False, True],
    "raffle": [None] * 7 + ["upcoming", "open", "open", "closed"],
    "waitlist": [False, True],
    "early": [None, "ahead", "open", "open", "used up"],
    "limit": [None, "product", "person", "drop", "holds"],
    "buyers": ["", "", "anyone", "verified"],
    "supply": ["free", "free", "free", "held", "sold"],
    "other_size": ["free", "sold"],
}
KINDS = ["guest", "account", "invited", "waiting", "admitted", "ordered", "twin", "abandoner"]


def account(email, *, verified=True):
    user = User.objects.create(email=email)
    EmailAddress.objects.create(user=user, email=email, verified=verified, primary=True)
    return user


class Sale:
    """Its orders are placed while it has no rules. The rules then come, as a merchant's may."""

    def __init__(self, rules):
        self.rules, name = rules, uuid4().hex
        product = make_product(option_names=["Size"])
        self.size, other = (
            make_variant(product=product, stock=9, options={"Size": size}) for size in "SM"
        )
        self.drop = None
        if rules.in_drop:
            self.drop = drop_of(self.size, sibling := make_variant(), starts_at=days(-2))
        self.people = people = {
            kind: account(f"{kind}{name}@example.com", verified=kind != "account")
            for kind in KINDS[1:]
        }
        people["guest"] = create_guest()
        people["twin"] = account(f"ordered{name}+twin@example.com")
        bought = sibling if rules.in_drop and rules.limit == "drop" else other
        pay(place(bought, customer=people["ordered"]))
        cancel(place(other, customer=people["abandoner"]))
        if rules.room:
            self._set(admit_per_minute=1)
            self._join("admitted", "waiting")
            self._set(admit_per_minute=None)
        if rules.supply != "free":
            order = place((self.size, 9))
            if rules.supply == "sold":
                pay(order)
        if rules.other_size == "sold":
            other.stock.refresh_from_db()
            pay(place((other, other.stock.available)))
        self._set_limits()
        self._set_times()
        self._add_raffle()
        tasks.cache_rooms()

    def _set(self, **fields):
        if self.drop:
            fields = {name.removeprefix("sale_"): value for name, value in fields.items()}
            services.update_drop(drop_id=self.drop.pk, **fields)
        else:
            update_product(product_id=self.size.product_id, **fields)

    def _join(self, *kinds):
        for kind in kinds:
            join(customer_id=self.people[kind].pk, product_id=self.size.product_id)

    def _set_limits(self):
        rules = self.rules
        limits = {
            "product": {"limit_per_customer": 1},
            "person": {"limit_per_customer": 1, "limit_by": ["email"]},
            "holds": {"max_abandoned_holds": 1},
        }.get(rules.limit, {})
        update_product(
            product_id=self.size.product_id, waitlist=rules.waitlist, buyers=rules.buyers, **limits
        )
        if rules.limit == "drop":
            self._set(limit_per_customer=1)

    def _set_times(self):
        rules = self.rules
        self._set(admit_per_minute=1 if rules.room else None)
        if rules.time == "upcoming":
            self._set(sale_starts_at=days(2))
        if rules.time == "upcoming" and rules.early:
            owner = {"drop_id": self.drop.pk} if self.drop else {"product_id": self.size.product_id}
            access = set_early_access(
                **owner,
                starts_at=days(1 if rules.early == "ahead" else -1),
                emails=[self.people[kind].email for kind in ("invited", "admitted", "ordered")],
                units=1,
            )
            if rules.early == "used up":  # The orders above now count against the cap.
                EarlyAccess.objects.filter(pk=access.pk).update(created_at=days(-1))
        self._set(paused=rules.paused)

    def _add_raffle(self):
        rules, self.raffle = self.rules, None
        times = {"entries_open_at": days(0.5), "entries_close_at": days(1)}
        with suppress(ShopError):  # Not every sale can have one.
            if rules.raffle:
                times = times if rules.raffle == "upcoming" else {}
                self.raffle = candidates.open_raffle(self.size, **times)
        if self.raffle and rules.raffle == "closed":
            candidates.close(self.raffle)
        if rules.time == "ended":
            self._set(sale_ends_at=days(-1))

    def offered_to(self, person):
        """What the pages offer for the size, and whether they ask for a better account first."""
        client, size = Client(), self.size.pk
        if person.is_guest:
            session = client.session
            session[SESSION_KEY] = person.pk
            session.save()
        else:
            client.force_login(person)
        handle = Product.objects.get(pk=self.size.product_id).handle
        page = client.get(f"/products/{handle}/").text
        is_gone = "disabled" in re.search(f'<input[^>]*id="variant-{size}"[^>]*>', page)[0]
        offers = {
            "buy": "Buy now" in page and not is_gone,
            "queue": 'id="join"' in page,
            "enter": "Go to the raffle" in page and f'id="option-{size}" class="gone"' not in page,
            "wait": "Go to the waitlist" in page and is_gone,
        }
        if self.raffle and self.rules.supply == "held":  # A held unit may be the raffle's yet.
            offers["enter"] = "Go to the raffle" in page
        if self.drop:
            of_drop = client.get(f"/drops/{self.drop.slug}/").text
            assert (f'<button id="size-{size}"' in of_drop) == offers["buy"]
            assert 'id="join"' in of_drop or not offers["queue"]
        asks_for_account = bool(re.search("need an account|Confirm your email address", page))
        return {name for name, is_offered in offers.items() if is_offered}, asks_for_account

    def outcomes_for(self, person):
        email = "guest@example.com" if person.is_guest else ""
        tries = {
            "buy": partial(place, self.size, customer=person, email=email),
            "wait": partial(candidates.join, self.size, person),
        }
        if self.raffle:
            tries["enter"] = partial(candidates.enter, self.raffle, self.size, person)
        return {"enter": "no_raffle"} | {name: outcome(each) for name, each in tries.items()}


class SetSale(Sale):
    """The size is bought inside a set. The rules stay on the size's product."""

    def __init__(self, rules):
        super().__init__(SimpleNamespace(**vars(rules) | {"raffle": None}))
        card = make_variant(product=make_product(status="in_sets"))
        product = make_product(option_names=["Size"])
        if self.drop and rules.set_in_drop and rules.time != "ended":
            # With its two cards in the drop, the set would be over a drop's limit of one.
            for each in [product] if rules.limit == "drop" else [product, card.product]:
                services.add_to_drop(drop_id=self.drop.pk, product_id=each.pk)
        self._add_raffle_to_part(rules)
        self.drop = self.drop if rules.set_in_drop and rules.time != "ended" else None
        self.size = make_set(self.size, (card, 2), product=product, options={"Size": "S"})
        tasks.cache_rooms()

    def _add_raffle_to_part(self, rules):
        with suppress(ShopError):
            if rules.raffle:
                candidates.open_raffle(self.size)


def outcome(attempt):
    """It is undone, so that the next buyer meets the same sale."""
    with transaction.atomic():
        try:
            attempt()
        except ShopError as refusal:
            return refusal.code
        finally:
            transaction.set_rollback(True)
    return "ok"


def disagreements(sale, kind, seen):
    person = sale.people[kind]
    offers, asks_for_account = sale.offered_to(person)
    outcomes = sale.outcomes_for(person)
    seen.update([*offers, outcomes["buy"]])
    for action, result in outcomes.items():
        if result == "account_required":  # Such a button leads to signing in, and says so.
            if action == "buy" and offers & {"buy", "queue"} and not asks_for_account:
                yield "the page does not ask for an account"
        elif (action in offers) != (result == "ok"):
            yield f"the page offers {offers}, and {action} gives {result}"
    if asks_for_account and outcomes["buy"] != "account_required":
        yield "the page asks for an account that the order does not"
    if "queue" in offers and outcomes["buy"] == "ok":
        yield "the page has a queue that the order does not"
    could_buy = sale.rules.supply == "free" and not (sale.rules.limit and kind in KINDS[-3:])
    if outcomes["buy"] == "not_admitted" and could_buy and "queue" not in offers:
        yield "the order needs a turn, and the page has no way to one"


def walk(sales, seen, kind_of_sale=Sale):
    for rules in sales:
        sale = kind_of_sale(SimpleNamespace(**rules))
        for kind in KINDS:
            yield from (f"{kind}: {each}, in {rules}" for each in disagreements(sale, kind, seen))


@pytest.fixture(autouse=True)
def _no_lag(settings):
    settings.SHOP_CATALOG_CACHE_SECONDS = 0


@pytest.mark.timeout(180)
def test_the_button_always_agrees_with_the_outcome():
    chance, seen = random.Random(1), Counter()
    sales = [{name: chance.choice(RULES[name]) for name in RULES} for _ in range(SALES)]
    found = list(walk(sales, seen))
    assert not found, "\n".join(found)
    refusals = {"not_on_sale", "not_admitted", "out_of_stock", "limit_reached", "account_required"}
    assert seen.keys() >= {"buy", "queue", "enter", "wait", "ok", *refusals}


@pytest.mark.timeout(180)
def test_the_button_of_a_set_agrees_with_the_rules_of_its_parts():
    chance, seen, rules = random.Random(2), Counter(), RULES | {"set_in_drop": [False, True]}
    sales = [{name: chance.choice(rules[name]) for name in rules} for _ in range(SALES)]
    found = list(walk(sales, seen, SetSale))
    assert not found, "\n".join(found)
    refusals = {"not_on_sale", "not_admitted", "out_of_stock", "limit_reached", "account_required"}
    assert seen.keys() >= {"buy", "queue", "ok", *refusals}


def test_control_a_page_that_forgets_the_limits_is_caught(monkeypatch):
    monkeypatch.setattr(buyers, "_REASONS", {})
    rules = {name: values[0] for name, values in RULES.items()} | {"limit": "person"}
    assert [each.partition(":")[0] for each in walk([rules], Counter())] == ["ordered", "twin"]

"""Proof of work at each door that asks for it."""

import base64
import json
from functools import partial

import altcha
import pytest
from django.test import Client

from accounts.models import User
from core import proof_of_work
from drops.models import Entry, Place
from shop.testing.factories import api_client, make_customer, make_product, make_variant
from shop.testing.racing import race, tally
from tests.support.candidates import all_held, open_raffle

REQUIRED = "proof_of_work_required"
PASSWORD = "a long and odd phrase"


@pytest.fixture(autouse=True)
def guarded(settings):
    settings.SHOP_PROOF_OF_WORK = ["join", "enter", "signup"]
    settings.SHOP_PROOF_OF_WORK_COST = 1


@pytest.fixture
def room():
    return make_variant(stock=5, product=make_product(admit_per_minute=1)).product_id


def solved(action):
    challenge = altcha.Challenge.from_dict(Client().get(f"/api/v1/proof-of-work/{action}/").json())
    return altcha.Payload(challenge, altcha.solve_challenge(challenge)).to_base64()


def join(room, proof="", api=None):
    api = api or api_client(make_customer())
    return api.post(f"/api/v1/waiting-room/{room}/", headers={"Proof-Of-Work": proof})


def reason(response):
    assert (response.status_code, response.json()["code"]) == (403, REQUIRED)
    return response.json()["reason"]


def rewritten(proof, change):
    payload = json.loads(base64.b64decode(proof))
    change(payload)
    return base64.b64encode(json.dumps(payload, indent=1).encode()).decode()


def headless_sign_up(email, proof=""):
    body, headers = {"email": email, "password": PASSWORD}, {"Proof-Of-Work": proof}
    return Client().post("/_allauth/app/v1/auth/signup", body, "application/json", headers=headers)


def test_nothing_is_asked_when_it_is_off(settings, client, room):
    settings.SHOP_PROOF_OF_WORK = []
    assert join(room).status_code == 200
    assert client.get("/api/v1/proof-of-work/join/").status_code == 404
    assert "proof_of_work" not in client.get("/accounts/signup/").text


def test_each_challenge_is_new_and_never_cached(client):
    first, second = (client.get("/api/v1/proof-of-work/join/") for _ in range(2))
    assert "no-store" in first["Cache-Control"]
    assert first.json()["parameters"]["nonce"] != second.json()["parameters"]["nonce"]


def test_only_a_new_place_in_the_queue_needs_a_solution(api, room):
    for each in [api, api_client(make_customer())]:  # One has a turn, and one waits.
        assert reason(join(room, api=each)) == "missing"
        assert join(room, solved("join"), each).status_code == 200
        assert join(room, api=each).status_code == 200


def test_a_solution_works_once_however_it_is_spelled(room):
    proof = solved("join")
    assert join(room, proof).status_code == 200
    assert reason(join(room, proof)) == "used"
    assert reason(join(room, rewritten(proof, lambda it: it["solution"].update(time=1)))) == "used"


@pytest.mark.parametrize("remembers", [True, False], ids=["guarded", "control"])
def test_a_solution_works_once_in_parallel(room, monkeypatch, remembers):
    if not remembers:
        monkeypatch.setattr(proof_of_work, "try_redis", lambda work, otherwise: True)
    proof = solved("join")
    results = race(partial(join, room, proof, api_client(make_customer())) for _ in range(6))
    assert tally(results) == ({"ok": 1, REQUIRED: 5} if remembers else {"ok": 6})


def test_wrong_and_old_solutions_are_refused(room, monkeypatch):
    proof = solved("join")
    for wrong in [
        "?",
        "W10=",
        "A" * 4000,
        solved("enter"),
        rewritten(proof, lambda it: it["solution"].update(derivedKey="00" * 32)),
        rewritten(proof, lambda it: it["solution"].update(counter="x", derivedKey=None)),
        rewritten(proof, lambda it: it["challenge"].update(signature=[1])),
        rewritten(proof, lambda it: it["challenge"]["parameters"].update(keyPrefix="")),
    ]:
        assert reason(join(room, wrong)) == "invalid"
    monkeypatch.setattr(proof_of_work, "LIFETIME_SECONDS", -5)
    assert reason(join(room, solved("join"))) == "expired"


def test_without_redis_a_solution_is_still_needed_and_works_once(redis_down):
    proof = solved("signup")
    assert headless_sign_up("a@example.com").json()["errors"][0]["code"] == REQUIRED
    assert headless_sign_up("a@example.com", proof).status_code == 200
    assert headless_sign_up("b@example.com", proof).json()["errors"][0]["code"] == REQUIRED


def test_the_sign_up_form_says_why_and_keeps_the_address(client):
    form = {"email": "new@example.com", "password1": PASSWORD}
    assert "Switch on JavaScript" in client.get("/accounts/signup/").text
    page = client.post("/accounts/signup/", form).text
    assert "did not run" in page
    assert form["email"] in page
    assert not User.objects.exists()
    client.post("/accounts/signup/", {**form, "proof_of_work": solved("signup")})
    assert User.objects.get().email == form["email"]


def test_the_join_button_needs_a_solution(client, customer, room):
    client.force_login(customer)
    path = f"/queue/{room}/join/"
    assert "did not run" in client.post(path, follow=True).text
    assert client.post(path, {"proof_of_work": solved("join")}).url == f"/queue/{room}/"


def test_a_visitor_becomes_a_guest_only_with_a_solution(client):
    room = make_variant(product=make_product(admit_per_minute=1, buyers="anyone")).product_id
    path = f"/queue/{room}/join/"
    assert "did not run" in client.post(path, follow=True).text
    assert not User.objects.exists()
    assert client.post(path, {"proof_of_work": solved("join")}).url == f"/queue/{room}/"
    assert User.objects.get().is_guest


@pytest.mark.parametrize("model", [Entry, Place])
def test_the_storefront_asks_for_a_new_entry_or_place_only(client, customer, model):
    variant = make_variant(stock=1) if model is Entry else all_held()[0]
    path = f"/waitlist/{variant.product_id}/"
    if model is Entry:
        path = f"/raffles/{open_raffle(variant).pk}/"
    client.force_login(customer)
    form = {"variant": variant.pk}
    assert "did not run" in client.post(path, form, follow=True).text
    assert not model.objects.exists()
    client.post(path, {**form, "proof_of_work": solved("enter")}, follow=True)
    assert model.objects.count() == 1
    assert "did not run" not in client.post(path, form, follow=True).text


@pytest.mark.parametrize("model", [Entry, Place])
def test_the_api_asks_for_a_new_entry_or_place_only(api, model):
    variant = make_variant(stock=1) if model is Entry else all_held()[0]
    path, body = f"/api/v1/waitlist/{variant.pk}/", {}
    if model is Entry:
        path, body = f"/api/v1/raffles/{open_raffle(variant).pk}/entry/", {"variant": variant.pk}
    assert reason(api.put(path, body)) == "missing"
    assert not model.objects.exists()
    assert api.put(path, body, headers={"Proof-Of-Work": solved("enter")}).status_code == 200
    assert api.put(path, body).status_code == 200
    api.delete(path)
    assert reason(api.put(path, body)) == "missing"

from datetime import timedelta
from hashlib import sha256

import pytest
from django.utils import timezone

from drops import services
from drops.models import Raffle
from shop.testing.factories import api_client, make_customers, make_product, make_variant
from shop.testing.shopping import audit, cancel, place, post
from tests.support.addresses import NEW_YORK

API = "/api/v1/"
TIMES = {"entries_close_at": "2040-01-01T10:00:00Z", "pay_within_seconds": 60}


def draw_now():
    now = timezone.now()
    Raffle.objects.update(entries_open_at=now - timedelta(hours=1), entries_close_at=now)
    services.run_raffles()


def refusal(answer):
    return answer.status_code, answer.json()["code"]


@pytest.fixture
def variant():
    return make_variant(stock=1)


@pytest.fixture
def raffle(staff_api, variant):
    made = post(staff_api, "staff/raffles/", {"product": variant.product_id, **TIMES})
    assert (made.status_code, made.json()["status"]) == (201, "open")
    return f"raffles/{made.json()['id']}/"


def test_anyone_can_check_a_draw_and_the_best_ticket_is_offered(raffle, variant):
    entrants, public = [api_client(each) for each in make_customers(5)], api_client()
    for entrant in entrants:
        entry = entrant.put(f"{API}{raffle}entry/", {"variant": variant.pk}).json()
        assert (entry["status"], entry["rank"], entry["order"]) == ("waiting", None, None)
    before = public.get(API + raffle).json()
    assert refusal(public.get(f"{API}{raffle}tickets/")) == (409, "wrong_state")
    draw_now()
    seed = public.get(API + raffle).json()["seed"]
    assert (before["entries"], before["commitment"]) == (5, sha256(seed.encode()).hexdigest())
    tickets, url = [], f"{API}{raffle}tickets/?page_size=2"
    while url:
        page = public.get(url).json()
        tickets, url = tickets + [row["ticket"] for row in page["results"]], page["next"]
    assert tickets == sorted(tickets, key=lambda t: sha256(f"{seed}:{t}".encode()).hexdigest())
    entries = [entrant.get(f"{API}{raffle}entry/").json() for entrant in entrants]
    entries.sort(key=lambda entry: entry["rank"])
    assert [entry["ticket"] for entry in entries] == tickets
    assert [entry["status"] for entry in entries] == ["offered", *["waiting"] * 4]
    assert entries[0]["order"]
    assert audit() == []


def test_no_route_shows_the_seed_without_a_draw(staff_api, raffle):
    reads = ["raffles/", raffle, "staff/raffles/", f"staff/{raffle}"]
    answers = [post(staff_api, f"staff/{raffle}call-off/")]
    answers += [staff_api.get(API + path) for path in reads]
    for answer in answers:
        assert '"seed":null' in answer.text
        assert Raffle.objects.get().secret_seed not in answer.text


def test_an_entry_keeps_its_ticket_and_is_fixed_at_the_close(api, raffle, variant):
    url, body = f"{API}{raffle}entry/", {"variant": variant.pk, "address": NEW_YORK}
    assert "variant" in api.put(url, {"variant": make_variant().pk}).json()["errors"]
    ticket = api.put(url, body).json()["ticket"]
    assert [api.delete(url).status_code for _ in range(2)] == [204, 204]
    assert (api.get(url).status_code, api.get(API + raffle).json()["entries"]) == (404, 0)
    assert api.put(url, body).json()["ticket"] == ticket
    draw_now()
    assert refusal(api.put(url, body)) == refusal(api.delete(url)) == (409, "wrong_state")


def test_staff_move_a_raffle_only_before_the_draw(api, staff_api, raffle, variant):
    url, later = f"{API}staff/{raffle}", {"entries_close_at": "2041-01-01T10:00:00Z"}
    assert staff_api.patch(url, later).json().items() >= {**TIMES, **later}.items()
    assert staff_api.patch(url, {"entries_close_at": "2001-01-01T10:00:00Z"}).status_code == 400
    api.put(f"{API}{raffle}entry/", {"variant": variant.pk})
    draw_now()
    assert refusal(staff_api.patch(url, later)) == (409, "wrong_state")
    assert refusal(post(staff_api, f"staff/{raffle}call-off/")) == (409, "wrong_state")


def test_calling_off_can_be_repeated_and_puts_the_product_on_sale(staff_api, raffle, variant):
    for _ in range(2):
        answer = post(staff_api, f"staff/{raffle}call-off/").json()
        assert (answer["status"], answer["called_off"]) == ("finished", True)
    assert place(variant).status == "pending"


def test_only_staff_see_the_raffle_of_a_draft(api, staff_api, raffle):
    draft = make_product(status="draft")
    hidden = services.create_raffle(product_id=draft.pk, **TIMES)
    assert api.get(f"{API}raffles/{hidden.pk}/").status_code == 404
    assert len(api.get(f"{API}raffles/").json()["results"]) == 1
    listed = staff_api.get(f"{API}staff/raffles/", {"product": draft.pk}).json()["results"]
    assert [each["id"] for each in listed] == [hidden.pk]
    assert api.get(f"{API}raffles/", {"product": "x"}).status_code == 400


def test_a_waitlist_is_joined_once_the_size_is_gone_and_served_in_order():
    variant = make_variant(stock=1, product=make_product(waitlist=True))
    url = f"{API}waitlist/{variant.pk}/"
    first, second = map(api_client, make_customers(2))
    assert refusal(first.put(url, {})) == (409, "wrong_state")
    held = place(variant)
    assert [each.put(url).json()["position"] for each in [first, second, first]] == [1, 2, 1]
    cancel(held)
    services.serve_waitlists()
    offer = first.get(url).json()
    assert (offer["status"], offer["position"]) == ("offered", None)
    assert first.get(f"{API}orders/{offer['order']}/").json()["status"] == "pending"
    assert (first.delete(url).status_code, first.get(url).status_code) == (204, 404)
    services.serve_waitlists()
    assert second.get(url).json()["status"] == "offered"
    assert audit() == []

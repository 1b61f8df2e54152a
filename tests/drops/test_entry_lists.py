"""Counting a raffle's entries for the public, and listing them for staff."""

from drops import demand
from shop.testing.factories import api_client, make_variant
from shop.testing.shopping import post
from tests.support.candidates import close, enter, open_raffle, run


def test_only_a_large_count_may_lag_and_not_past_the_draw(client, monkeypatch):
    monkeypatch.setattr(demand, "CACHED_FROM", 2)
    monkeypatch.setattr(demand, "_CACHED_SECONDS", 600)
    variant, api = make_variant(), api_client()
    raffle = open_raffle(variant)

    def counts():
        return {
            api.get(f"/api/v1/raffles/{raffle.pk}/").json()["entries"],
            api.get("/api/v1/raffles/").json()["results"][0]["entries"],
        }

    for shown in [0, 1, 2, 2]:
        assert counts() == {shown}
        enter(raffle, variant)
    assert client.get(f"/raffles/{raffle.pk}/").context["entries"] == 2
    close(raffle)
    run(raffle)
    assert counts() == {4}


def test_staff_list_entries_and_remove_one_until_the_draw(staff_api):
    variant = make_variant()
    raffle, other = open_raffle(variant), open_raffle(make_variant())
    bot, fan = enter(raffle, variant), enter(raffle, variant)

    def remove(entry, reason, of=raffle):
        route = f"staff/raffles/{of.pk}/entries/{entry.pk}/remove/"
        return post(staff_api, route, {"reason": reason})

    assert (remove(bot, " ").status_code, remove(bot, "Bot", other).status_code) == (400, 404)
    assert [remove(bot, reason).json()["reason"] for reason in ["Bot", "Other"]] == ["Bot"] * 2
    close(raffle)
    run(raffle)
    assert remove(fan, "Late").json()["code"] == "wrong_state"
    listed = staff_api.get(f"/api/v1/staff/raffles/{raffle.pk}/entries/").json()["results"]
    assert [(each["email"], each["stage"], each["rank"]) for each in listed] == [
        (bot.customer.email, "removed", None),
        (fan.customer.email, "offered", 1),
    ]

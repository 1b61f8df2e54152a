"""A draw cannot be undone, so the admin asks before it runs one early."""

from datetime import timedelta

import pytest
from django.utils import timezone

from drops import services
from shop.testing.factories import make_variant
from shop.testing.shopping import audit
from tests.backoffice.test_roles import member_of
from tests.support.admin import said, submit
from tests.support.candidates import HOUR, enter, open_raffle, run, statuses


@pytest.fixture
def raffle():
    variant = make_variant()
    return enter(open_raffle(variant), variant).raffle


def page_of(raffle, view="change"):
    return f"/admin/drops/raffle/{raffle.pk}/{view}/"


def test_a_close_that_is_moved_into_the_past_is_refused(admin_client, raffle):
    past = timezone.localtime() - timedelta(minutes=5)
    typed = {"entries_close_at_0": f"{past:%Y-%m-%d}", "entries_close_at_1": f"{past:%H:%M}"}
    page = submit(admin_client, page_of(raffle), **typed)
    assert (run(raffle), raffle.status) == ([], "open")
    assert "That time has passed" in page.text


def test_draw_now_asks_first_and_draws_once(admin_client, raffle):
    url = page_of(raffle, "draw")
    assert url in admin_client.get(page_of(raffle)).text
    assert "cannot be undone" in admin_client.get(url).text
    assert run(raffle) == []
    assert "is drawn" in said(admin_client.post(url))[-1]
    assert "drawn already" in said(admin_client.post(url))[-1]
    assert (statuses(run(raffle)), audit()) == (["offered"], [])
    assert url not in admin_client.get(page_of(raffle)).text


def test_a_raffle_that_is_not_open_is_not_drawn(admin_client, raffle):
    upcoming = open_raffle(make_variant(), entries_open_at=timezone.now() + HOUR / 2)
    services.call_off_raffle(raffle_id=raffle.pk)
    for each, words in [(upcoming, "not opened"), (raffle, "called off")]:
        assert words in said(admin_client.post(page_of(each, "draw")))[-1]
        assert (run(each), each.drawn_at) == ([], None)


def test_only_those_who_may_change_a_raffle_may_draw_it(client, raffle):
    client.force_login(member_of("Support"))
    assert page_of(raffle, "draw") not in client.get(page_of(raffle)).text
    assert client.post(page_of(raffle, "draw")).status_code == 403


def test_a_program_still_draws_by_moving_the_close(staff_api, raffle):
    now = {"entries_close_at": timezone.now().isoformat()}
    assert (
        staff_api.patch(f"/api/v1/staff/raffles/{raffle.pk}/", now, format="json").status_code
        == 200
    )
    assert statuses(run(raffle)) == ["offered"]

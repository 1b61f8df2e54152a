import re

import pytest

from catalog.models import Product
from drops import services
from drops.models import Entry, Place, Raffle
from shop.testing.factories import make_customers, make_product, make_variant
from shop.testing.shopping import audit, cancel, place
from tests.api.test_drops import TIMES, draw_now
from tests.backoffice.test_roles import member_of
from tests.support.admin import form_on, open_form, said, submit
from tests.support.candidates import all_held, join, serve, statuses

RAFFLES, ENTRIES, PLACES = (f"/admin/drops/{name}/" for name in ["raffle", "entry", "place"])
CLOSE = {"entries_close_at_0": "2040-01-01", "entries_close_at_1": "10:00"}


@pytest.fixture
def entry(customer):
    variant = make_variant()
    raffle = services.create_raffle(product_id=variant.product_id, **TIMES)
    return services.enter_raffle(customer=customer, raffle_id=raffle.pk, variant_id=variant.pk)


def page_of(entry):
    return f"{RAFFLES}{entry.raffle_id}/change/"


def asked(client, url, action, pk):
    """The form of the page that asks before the action is done."""
    form = form_on(client.post(url, {"action": action, "_selected_action": pk, "index": 0}))
    assert form["action"] == action
    return form


def test_a_merchandiser_makes_a_raffle_after_a_mistake_and_only_one(client):
    client.force_login(member_of("Merchandiser"))
    url = f"{RAFFLES}add/"
    typed = {"product": make_variant().product_id, "pay_within_seconds": "60", **CLOSE}
    refused = submit(client, url, **{**typed, "entries_close_at_0": "2001-01-01"})
    assert "That time has passed" in refused.text
    assert "Times are in UTC" in refused.text
    later = {"entries_open_at_0": "2041-01-01", "entries_open_at_1": "10:00"}
    assert "must close after they open" in submit(client, url, **typed, **later).text
    assert submit(client, url, form_on(refused), **CLOSE).status_code == 302
    assert "a raffle that is not finished" in submit(client, url, **typed).text
    raffle = Raffle.objects.get()
    assert (raffle.status, raffle.product.in_raffle) == ("open", True)


def test_a_tab_from_before_the_draw_is_told_that_the_times_are_fixed(admin_client, entry):
    url = page_of(entry)
    submit(admin_client, url, entries_close_at_0="2041-01-01")
    assert Raffle.objects.get().entries_close_at.year == 2041
    stale = open_form(admin_client, url)
    draw_now()
    assert "its times cannot change" in submit(admin_client, url, stale, **CLOSE).text
    assert "entries_close_at_0" not in open_form(admin_client, url)
    submit(admin_client, url, pay_within_seconds="90")
    assert Raffle.objects.get().pay_within_seconds == 90


def test_the_seed_is_neither_shown_nor_a_filter_before_the_draw(admin_client, entry):
    seed = Raffle.objects.get().secret_seed
    for url in ["/admin/", RAFFLES, ENTRIES, page_of(entry), f"{ENTRIES}{entry.pk}/change/"]:
        page = admin_client.get(url)
        assert (page.status_code, seed in page.text) == (200, False)
    for url, column in [
        (RAFFLES, "secret_seed"),
        (ENTRIES, "raffle__secret_seed"),
        ("/admin/catalog/product/", "raffles__secret_seed"),
    ]:
        assert admin_client.get(url, {f"{column}__startswith": "a"}).status_code == 400
    draw_now()
    assert seed in admin_client.get(page_of(entry)).text


def test_a_raffle_is_called_off_once_and_only_after_a_confirmation(admin_client, entry):
    form = asked(admin_client, RAFFLES, "call_off", entry.raffle_id)
    assert Raffle.objects.get().status == "open"
    assert said(admin_client.post(RAFFLES, form)) == ["Called off: 1."]
    assert "called off already" in said(admin_client.post(RAFFLES, form))[-1]
    assert (Entry.objects.get().status, audit()) == ("lost", [])


def test_confirmations_from_before_the_draw_change_nothing(admin_client, entry):
    calling_off = asked(admin_client, RAFFLES, "call_off", entry.raffle_id)
    removing = asked(admin_client, ENTRIES, "remove", entry.pk)
    draw_now()
    assert "cannot be called off" in said(admin_client.post(RAFFLES, calling_off))[-1]
    assert "only before the draw" in said(submit(admin_client, ENTRIES, removing, reason="Bot"))[-1]
    assert Entry.objects.get().status == "offered"


def test_support_removes_an_entry_and_the_first_reason_is_kept(client, entry):
    client.force_login(user := member_of("Support"))
    url = re.search(rf'{ENTRIES}\?[^"]+', client.get(page_of(entry)).text)[0]
    refused = submit(client, url, asked(client, url, "remove", entry.pk), reason=" ")
    assert "Nothing was removed" in refused.text
    form = form_on(refused)
    assert said(submit(client, url, form, reason="<b>Bot</b>")) == ["Removed: 1."]
    assert "removed already" in said(submit(client, url, form, reason="Other"))[-1]
    assert "&lt;b&gt;Bot" in client.get(url).text
    assert (Entry.objects.get().stage, Entry.objects.get().removed_by) == ("removed", user.email)


def test_too_many_entries_at_once_are_all_left_alone(admin_client, entry, monkeypatch):
    monkeypatch.setattr("backoffice.drops.candidates.MOST_REMOVED", 0)
    form = {"action": "remove", "_selected_action": entry.pk, "reason": "Bot"}
    assert "Nothing was removed" in said(admin_client.post(ENTRIES, form))[-1]
    assert Entry.objects.get().stage == "waiting"


def test_staff_see_the_demand_for_each_size(admin_client, entry):
    gone = make_variant(stock=1, product=make_product(waitlist=True))
    place(gone)
    for waiter in make_customers(3):
        services.join_waitlist(customer=waiter, variant_id=gone.pk)
    services.leave_waitlist(customer=waiter, variant_id=gone.pk)
    row = r'{}</td>\s*<td class="number">{}</td>\s*<td class="number">{}<'
    assert re.search(row.format(gone, 2, 0), admin_client.get(PLACES).text)
    assert re.search(row.format(entry.variant, 1, 10), admin_client.get(page_of(entry)).text)
    assert admin_client.get(f"{PLACES}{Place.objects.first().pk}/change/").status_code == 200
    dashboard = admin_client.get("/admin/").text
    assert "<b>1 entry</b>" in dashboard
    assert "<b>2 waiting</b>" in dashboard


def test_support_takes_someone_off_a_waitlist_but_not_out_of_an_offer(client):
    client.force_login(user := member_of("Support"))
    variant, order = all_held()
    line = [join(variant) for _ in "AB"]
    first, second = (asked(client, PLACES, "remove", each.pk) for each in line)
    assert said(submit(client, PLACES, first, reason="Asked by phone")) == ["Removed: 1."]
    cancel(order)
    serve()
    for form in [first, second]:
        assert "no longer waiting" in said(submit(client, PLACES, form, reason="Again"))[-1]
    assert (statuses(line), audit()) == (["lost", "offered"], [])
    assert (line[0].reason, line[0].removed_by) == ("Asked by phone", user.email)


def test_a_merchandiser_lists_the_entries_without_their_orders(client, entry):
    draw_now()
    client.force_login(member_of("Merchandiser"))
    page = client.get(re.search(rf'{ENTRIES}\?[^"]+', client.get(page_of(entry)).text)[0]).text
    assert (entry.ticket in page, "/admin/orders/" in page) == (True, False)


@pytest.mark.parametrize("has_entries", [True, False])
def test_a_product_that_has_a_raffle_is_not_deleted(admin_client, entry, has_entries):
    if not has_entries:
        entry.delete()
    products, pk = "/admin/catalog/product/", entry.variant.product_id
    alone = admin_client.post(f"{products}{pk}/delete/", {"post": "yes"})
    if has_entries:
        assert entry.ticket in "".join(alone.context["protected"])
    else:
        assert alone.status_code == 403
    admin_client.post(products, {"action": "delete_selected", "_selected_action": pk, "post": "y"})
    assert (Product.objects.get().raffles.count(), audit()) == (1, [])

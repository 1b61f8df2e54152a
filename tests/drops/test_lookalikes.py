import pytest

from accounts.models import User
from drops.models import Entry
from shop.testing.factories import make_customer, make_staff, make_variant
from shop.testing.shopping import audit, cancel, fresh, pay, place
from tests.backoffice.test_roles import member_of
from tests.support.addresses import BERLIN, NEW_YORK
from tests.support.admin import form_on, said, submit
from tests.support.candidates import close, enter, open_raffle, run


def kim():
    return User.objects.create_user(f"kim+{User.objects.count()}@example.com")


def page_of(variant, query=""):
    return f"/admin/drops/entry/alike/{variant.product_id}/{query}"


@pytest.fixture
def variant():
    return make_variant()


@pytest.fixture
def support(client):
    client.force_login(member_of("Support"))
    return client


def test_staff_review_the_live_orders_that_look_alike(admin_client, variant):
    regular = make_customer()
    alike = [place((variant, units), customer=kim(), address=BERLIN) for units in (1, 2)]
    cancel(place(variant, customer=kim()))
    place(make_variant(), customer=kim())
    for _ in range(2):
        place(variant, customer=regular, address=NEW_YORK)
    url = page_of(variant)
    assert url in admin_client.get(f"/admin/catalog/product/{variant.product_id}/change/").text
    page = admin_client.get(url)
    [group] = page.context["page"]
    assert [(each, each.units) for each in group.members] == [(alike[0], 1), (alike[1], 2)]
    assert "In common: Mailbox, Address" in page.text
    assert f"/admin/orders/order/{alike[0].pk}/change/" in page.text


def test_support_cancels_one_after_a_confirmation_and_comes_back(support, variant):
    kept, extra = (pay(place(variant, customer=kim())) for _ in range(2))
    url = page_of(variant)
    assert "Tick some first" in support.post(url, {"_selected_action": "x"}, follow=True).text
    form = form_on(support.post(url, {"_selected_action": extra.pk}))
    assert fresh(extra).status == "paid"
    done = support.post(url, form)
    assert (done.url, said(done)) == (url, ["Cancelled: 1."])
    assert "cancelled already" in said(support.post(url, form))[-1]
    assert (fresh(kept).status, fresh(extra).refunded, audit()) == ("paid", 1000, [])
    assert "No two customers" in support.get(url).text


def test_support_removes_an_entry_until_the_draw(support, variant):
    raffle, url = open_raffle(variant), page_of(variant, "?show=entries")
    same_mailbox = [enter(raffle, variant, kim()) for _ in range(3)]
    same_door = [enter(raffle, variant, address=BERLIN) for _ in range(2)]
    enter(raffle, variant)
    groups = support.get(url).context["page"]
    assert list(groups) == [(["Mailbox"], same_mailbox), (["Address"], same_door)]
    form = form_on(support.post(url, {"_selected_action": same_door[1].pk}))
    assert said(submit(support, url, form, reason="Same door")) == ["Removed: 1."]
    assert Entry.objects.get(stage="removed").reason == "Same door"
    assert len(support.get(url).context["page"]) == 1


def test_after_the_draw_entries_are_shown_but_cannot_be_ticked(support):
    variant = make_variant(stock=1)
    raffle = open_raffle(variant)
    for _ in range(3):
        enter(raffle, variant, kim())
    close(raffle)
    run(raffle)
    page = support.get(page_of(variant, "?show=entries")).text
    assert ("no entry can be removed" in page, "_selected_action" in page) == (True, False)


@pytest.mark.parametrize(
    ("role", "tabs"),
    [("Packer", ["orders"]), ("Accountant", ["orders"]), ("Merchandiser", ["entries"])],
)
def test_other_roles_see_only_their_own_part_and_change_nothing(client, variant, role, tabs):
    order = place(variant, customer=kim())
    place(variant, customer=kim())
    client.force_login(member_of(role))
    page = client.get(page_of(variant))
    assert (list(page.context["tabs"]), "_selected_action" in page.text) == (tabs, False)
    for name in ["orders", "entries"]:
        url = page_of(variant, f"?show={name}")
        assert client.get(url).status_code == (200 if name in tabs else 403)
        assert client.post(url, {"_selected_action": order.pk}).status_code == 403


def test_the_page_needs_a_permission_and_a_product(client, admin_client, variant):
    assert admin_client.get("/admin/drops/entry/alike/0/").status_code == 404
    client.force_login(make_staff(["catalog.change_product"]))
    assert client.get(page_of(variant)).status_code == 403

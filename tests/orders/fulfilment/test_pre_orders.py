from datetime import date, timedelta
from functools import partial

import pytest
import time_machine
from django.contrib.auth.models import Group
from django.db import IntegrityError
from django.utils import timezone

from backoffice.roles import create_roles
from catalog.models import Product
from core.errors import IdempotencyKeyReused, Invalid
from core.models import Event
from orders import services, tasks
from orders.fulfilment import ship_dates
from orders.models import MovedOrder, OrderLine, ShipDateChange, TimelineEntry
from shop.testing.factories import api_client, make_staff, make_variant
from shop.testing.shopping import audit, cancel, fresh, pay, place, post, ship
from tests.support.admin import form_on, open_form, said, submit
from tests.support.buyers import make_tees, new_mails, tab_on
from tests.support.database import other_connection
from tests.support.racing import queue_behind
from tests.support.tabs import Tab

MARCH, MAY = date(2040, 3, 1), date(2040, 5, 1)
IN_MARCH = "Pre-order: expected to ship on 1 March 2040"


@pytest.fixture
def tee():
    return make_tees(ships_on=MARCH)[0]


def move(tee, ships_on=MAY, key="k", **terms):
    return services.move_ship_date(
        product_id=tee.product_id, request_id=key, ships_on=ships_on, actor="staff", **terms
    )


def dates(*orders):
    return [fresh(order).items[0].ships_on for order in orders]


def page_of(tee):
    return f"/admin/orders/order/ship-date/{tee.product_id}/"


def test_the_date_is_shown_all_the_way_to_the_mail(tee, customer):
    tab = Tab()
    tab.client.force_login(customer)
    services.set_cart_line(customer=customer, variant_id=tee.pk, quantity=1)
    for path in [f"/products/{tee.product.handle}/", "/cart/", "/checkout/"]:
        assert IN_MARCH in tab.open(path).text, path
    order = pay(place(tee))
    assert IN_MARCH in tab_on(order).text
    assert IN_MARCH in new_mails()[0].body
    assert IN_MARCH not in tab_on(ship(order)).text


def test_from_its_day_on_a_product_is_no_pre_order():
    [tee, *_others] = make_tees(ships_on=timezone.localdate())
    assert "Pre-order" not in Tab().open(f"/products/{tee.product.handle}/").text
    assert dates(place(tee)) == [None]


def test_a_move_reaches_those_who_wait_and_mails_those_who_paid(tee):
    paid, unpaid = pay(place(tee, make_variant())), place(tee)
    others = ship(pay(place(tee))), cancel(pay(place(tee)))
    new_mails()
    made = queue_behind(tee.product, *[partial(move, tee, notify=True, message="Mill & dye")] * 2)
    assert [is_new for _change, is_new in made] == [True, False]
    tasks.finish_ship_date_changes()

    assert dates(paid, unpaid, *others) == [MAY, MAY, MARCH, MARCH]
    assert (fresh(paid).items[1].ships_on, Product.objects.get(title="Tee").ships_on) == (None, MAY)
    assert fresh(paid).updated_at > paid.updated_at
    assert TimelineEntry.objects.filter(text="Set the ship date of Tee to 1 May 2040.").count() == 2
    assert Event.objects.filter(payload__change="ship_date").count() == 2
    [told] = new_mails()
    assert told.to == [paid.email]
    assert "1 May 2040:\n\n1 x Tee (M)\n\nMill & dye" in told.body
    assert audit() == []


def test_control_without_the_products_lock_the_repeat_runs_into_the_constraint(tee, monkeypatch):
    monkeypatch.setattr(ship_dates, "lock_product", lambda pk: Product.objects.get(pk=pk))
    with pytest.raises(IntegrityError, match="one_ship_date_per_request"):
        queue_behind(tee.product, *[partial(move, tee)] * 2)


def test_a_silent_move_can_be_announced_afterwards(tee):
    order, today = pay(place(tee)), timezone.localdate()
    new_mails()
    move(tee, today)
    assert (dates(order), new_mails()) == ([today], [])
    later = pay(place(tee))
    assert move(tee, today, key="again", notify=True)[0].order_count == 2
    assert [each.to for each in new_mails() if "ship date" in each.subject] == [
        [order.email],
        [later.email],
    ]


def test_orders_placed_after_a_missed_date_are_moved_too(tee):
    Product.objects.update(ships_on=None)
    from_stock = pay(place(tee))
    Product.objects.update(ships_on=MARCH)
    with time_machine.travel(MARCH + timedelta(days=2)):
        late = pay(place(tee))
        move(tee)
    assert dates(from_stock, late) == [None, MAY]


def test_a_crowd_is_moved_at_once_and_mailed_as_there_is_room(tee, monkeypatch):
    orders = [pay(place(tee)) for _ in range(5)]
    new_mails()
    monkeypatch.setattr(ship_dates, "BATCH", 2)
    monkeypatch.setattr(ship_dates, "CROWD_EVENTS_A_SWEEP", 3)
    move(tee, notify=True)
    assert dates(*orders) == [MAY] * 5
    with time_machine.travel(timezone.now() + timedelta(minutes=5)):
        for expected in [3, 2, 0]:
            assert len(new_mails()) == expected
            tasks.finish_ship_date_changes()
    assert ShipDateChange.objects.get().finished_at
    assert not MovedOrder.objects.exists()


def test_the_sweep_moves_a_busy_order_and_one_that_read_the_old_date(tee):
    busy = pay(place(tee))
    with other_connection() as colleague:
        colleague.execute("SELECT 1 FROM orders_order FOR NO KEY UPDATE")
        move(tee)
    straggler, informed = place(tee), place(tee)
    OrderLine.objects.filter(order=straggler).update(ships_on=MARCH)
    assert dates(busy) == [MARCH]
    tasks.finish_ship_date_changes()
    assert (dates(busy, straggler), informed.timeline.count()) == ([MAY, MAY], 0)


@pytest.mark.parametrize("room", [0, 250])
def test_mail_that_was_asked_for_and_has_not_gone_tells_of_a_silent_correction(
    tee, monkeypatch, room
):
    pay(place(tee))
    new_mails()
    with monkeypatch.context() as patch:
        patch.setattr(ship_dates, "CROWD_EVENTS_A_SWEEP", room)
        move(tee, date(2041, 5, 1), key="typo", notify=True)
    move(tee)
    [told] = new_mails()
    assert "1 May 2040" in told.body
    move(tee, MARCH, key="quietly")
    assert new_mails() == []


def test_a_corrected_date_overtakes_mail_that_has_not_gone(tee):
    order = pay(place(tee))
    new_mails()
    move(tee, date(2041, 5, 1), key="typo", notify=True)
    move(tee, notify=True)
    assert move(tee, date(2041, 5, 1), key="typo", notify=True)[1] is False
    tasks.finish_ship_date_changes()
    [told] = new_mails()
    assert ("1 May 2040" in told.body, dates(order)) == (True, [MAY])


@pytest.mark.parametrize(
    "terms",
    [
        {"ships_on": date(2020, 1, 1)},
        {"ships_on": None},
        {"message": "To nobody"},
        {"notify": True, "message": "\0"},
    ],
)
def test_bad_input_moves_nothing(tee, terms):
    with pytest.raises(Invalid):
        move(tee, **terms)
    assert Product.objects.get().ships_on == MARCH


def test_a_key_is_for_one_move(tee):
    move(tee)
    with pytest.raises(IdempotencyKeyReused):
        move(tee, MARCH)


def test_the_api_sets_the_date_for_new_orders_or_for_all(tee, staff):
    order, client, product = pay(place(tee)), api_client(staff), f"products/{tee.product_id}/"
    client.patch(f"/api/v1/staff/{product}", {"ships_on": "2040-04-01"})
    assert api_client().get(f"/api/v1/{product}").json()["ships_on"] == "2040-04-01"
    assert dates(order) == [MARCH]
    for status in [201, 200]:
        answer = post(client, f"staff/{product}ship-date/", {"ships_on": "2040-05-01"}, key="k")
        assert (answer.status_code, answer.json()["order_count"]) == (status, 1)
    assert dates(order) == [MAY]


@pytest.mark.parametrize("role", ["Packer", "Support", "Merchandiser", "Accountant"])
def test_only_those_who_edit_products_move_the_date(admin_client, tee, role):
    client, body = admin_client, {"ships_on": "2040-05-01"}
    form = open_form(client, page_of(tee)) | body
    create_roles()
    user, allowed = make_staff([]), role == "Merchandiser"
    user.groups.add(Group.objects.get(name=role))
    client.force_login(user)
    assert client.post(page_of(tee), form).status_code == (302 if allowed else 403)
    answer = post(api_client(user), f"staff/products/{tee.product_id}/ship-date/", body, key="j")
    assert answer.status_code == (201 if allowed else 403)


def test_the_product_form_says_that_orders_keep_their_date(admin_client, tee):
    order, products = pay(place(tee)), "/admin/catalog/product/"
    saved = submit(admin_client, f"{products}{tee.product_id}/change/", ships_on="2040-05-01")
    assert any("keep theirs" in text and page_of(tee) in text for text in said(saved))
    assert (Product.objects.get().ships_on, dates(order)) == (MAY, [MARCH])
    chosen = {"action": "move_ship_date", "_selected_action": [tee.product_id]}
    page = admin_client.post(products, chosen, follow=True)
    assert "1 order waits for 1 March 2040." in page.text


def test_the_admin_page_takes_an_error_a_second_press_and_a_stale_tab(admin_client, tee):
    order, url = pay(place(tee)), page_of(tee)
    new_mails()
    stale = open_form(admin_client, url)
    refused = submit(admin_client, url, ships_on="2020-01-01", message="Sorry")
    assert "Use today or a later day." in refused.text
    for word in ["and 1 order.", "sent twice"]:
        answer = submit(admin_client, url, form_on(refused), ships_on="2040-05-01")
        assert word in " ".join(said(answer))
    assert ["Sorry" in each.body for each in new_mails()] == [True]
    changed = submit(admin_client, url, form_on(refused), ships_on="2040-06-01")
    assert "sent once already" in changed.text

    warned = submit(admin_client, url, stale, ships_on="2040-03-01")
    assert ("since you opened the page" in warned.text, dates(order)) == (True, [MAY])
    submit(admin_client, url, form_on(warned))
    assert dates(order) == [MARCH]

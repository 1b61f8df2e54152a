from functools import partial

import pytest
from allauth.account.models import EmailAddress

from accounts.models import User
from loyalty.handlers import recount, update_points
from loyalty.models import Award
from loyalty.tasks import recount_recent
from orders import services
from payments.gateways import sandbox_dashboard
from shop.testing.factories import make_customer, make_product, make_set, make_staff, make_variant
from shop.testing.racing import race
from shop.testing.shopping import cancel, pay, place, ship


def test_a_refund_takes_points_back(run_outbox):
    order = pay(place(make_variant(price=2500)))
    services.refund_order(order_id=order.pk, request_id="1", amount=500, reason="Late", actor="me")
    run_outbox()
    assert Award.objects.get().points == 20


def points():
    return list(Award.objects.filter(points__gt=0).values_list("order", "points"))


def send_back(order, *, exchange_for=None):
    line = order.ordered_lines[0]
    asked, _created = services.request_return(
        customer=order.customer,
        order_id=order.pk,
        request_id=f"return-{order.pk}",
        lines=[services.LineUnits(line.pk, 1)],
        exchanges=exchange_for and {line.pk: exchange_for.pk},
    )
    services.approve_return(return_id=asked.pk, restock=True, actor="me")


def test_events_may_come_twice_and_in_any_order(run_outbox):
    kept, cancelled = (pay(place(make_variant(price=2500))) for _ in range(2))
    cancel(cancelled)
    events = [each for each in run_outbox() if each.topic in {"order.paid", "order.refunded"}]
    assert len(events) == 3
    Award.objects.all().delete()
    for event in [*reversed(events), *events]:
        update_points(event)
    assert points() == [(kept.pk, 25)]


@pytest.mark.parametrize("has_award", [False, True])
def test_workers_that_count_at_once_award_and_announce_once(run_outbox, has_award):
    order = pay(place(make_variant(price=2500)))
    if has_award:
        Award.objects.create(order=order)
    race([partial(recount, order.pk)] * 8)
    announced = [each.payload for each in run_outbox() if each.topic == "loyalty.changed"]
    assert (points(), announced) == ([(order.pk, 25)], [{"order": order.pk, "points": 25}])


def test_a_set_counts_at_its_own_price(run_outbox):
    bundle = make_set(make_variant(price=2000), (make_variant(price=2000), 2), price=3000)
    order = ship(pay(place((bundle, 2))))
    run_outbox()
    assert points() == [(order.pk, 60)]
    send_back(order)
    run_outbox()
    assert points() == [(order.pk, 30)]


def test_an_exchange_earns_nothing_more_and_its_return_takes_the_points_back(run_outbox):
    shirt = make_product(option_names=["Size"])
    small, large = (make_variant(product=shirt, options={"Size": size}) for size in "SL")
    order = ship(pay(place((small, 2))))
    send_back(order, exchange_for=large)
    run_outbox()
    assert points() == [(order.pk, 20)]
    send_back(ship(order.replacements.get().new_order))
    run_outbox()
    assert points() == [(order.pk, 10)]


def test_the_hourly_task_counts_a_dispute(run_outbox, client):
    order = pay(place(make_variant(price=2500)))
    run_outbox()
    charge_id = order.payments[0].pk
    sandbox_dashboard.open_dispute(charge_id, 1000)
    client.post("/webhooks/sandbox/", {"charge": str(charge_id)}, "application/json")
    run_outbox()
    assert points() == [(order.pk, 25)]
    recount_recent.delay()
    assert points() == [(order.pk, 15)]


def test_a_guests_points_follow_them_into_their_account(run_outbox, client, customer):
    guest = User.objects.create(email=None)
    pay(place(make_variant(price=2500), customer=guest, email=customer.email))
    run_outbox()
    EmailAddress.objects.create(user=customer, email=customer.email, verified=True, primary=True)
    client.force_login(customer)
    assert "Your points: 25" in client.get("/points/").text


def test_the_page_is_the_customers_own(run_outbox, client):
    order = pay(place(make_variant(price=2500)))
    run_outbox()
    assert client.get("/points/").status_code == 302
    for visitor, balance in [(order.customer, 25), (make_customer(), 0)]:
        client.force_login(visitor)
        page = client.get("/points/")
        assert f"Your points: {balance}" in page.text
        assert "private" in page["Cache-Control"]


@pytest.mark.parametrize(("role", "may_see"), [("Support", True), ("Packer", False)])
def test_support_finds_the_points_in_the_menu(run_outbox, client, role, may_see):
    order = pay(place(make_variant()))
    run_outbox()
    client.force_login(make_staff(role=role))
    assert ("/admin/loyalty/award/" in client.get("/admin/", follow=True).text) == may_see
    found = client.get("/admin/loyalty/award/", {"q": order.email})
    assert (f"Order {order.pk}" in found.text) == may_see

"""Run by tests/own_apps/test_plugin.py, with `by_hand_settings`."""

from club.models import Visit
from django.core.management import call_command

from orders.models import Order
from shop.testing.factories import make_variant
from shop.testing.shopping import pay, place


def note_visit(event):
    Visit.objects.create(visitor=Order.objects.get(pk=event.payload["order"]).customer)


def test_its_handler_runs_beside_the_shops(run_outbox, mailoutbox):
    order = pay(place(make_variant()))
    run_outbox()
    assert (Visit.objects.get().visitor, len(mailoutbox)) == (order.customer, 1)


def test_its_pages_are_only_where_it_put_them(admin_client):
    call_command("check", fail_level="WARNING")
    statuses = [admin_client.get(path).status_code for path in ["/club/hello/", "/hello/", "/"]]
    assert statuses == [200, 404, 200]
    assert "/admin/club/card/" in admin_client.get("/admin/club/visit/").text

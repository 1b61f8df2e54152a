"""Migrations bring a release's rows into today's form, so that no code has to know another."""

import pytest
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType

from branding.models import Branding
from core.models import Event, WebhookEndpoint
from orders.emails import tell_customer
from orders.models import Order, ShippingMethod
from spreadsheets.models import FileImport
from tests.releases import small_shop as shop
from tests.support.database import all_rows
from tests.support.migrating import migrated_back_to

pytestmark = [pytest.mark.usefixtures("upgraded_shop"), pytest.mark.direct_connection]


def test_only_imports_change_their_app(upgrade):
    moved = [
        (row["app_label"], now.app_label, now.model)
        for row in upgrade.rows_before["django_content_type"]
        if (now := ContentType.objects.get(pk=row["id"])).app_label != row["app_label"]
    ]
    assert moved == [("shop", "spreadsheets", "fileimport")]


def test_imports_keep_their_history_and_permissions():
    job, ann = FileImport.objects.earliest("pk"), shop.user(shop.ANN)
    with migrated_back_to(("shop", "0003_import_language")):
        kind = ContentType.objects.get(app_label="shop", model="fileimport")
        entry = LogEntry.objects.create(
            user=ann, content_type=kind, object_id=job.pk, action_flag=CHANGE
        )
        permission = Permission.objects.create(content_type=kind, codename="review")
        ann.user_permissions.add(permission)
        ann.groups.add(group := Group.objects.create(name="Reviewers"))
        group.permissions.add(permission)
    assert LogEntry.objects.get(pk=entry.pk).get_edited_object() == job
    assert ann.get_user_permissions() == ann.get_group_permissions() == {"spreadsheets.review"}


def test_what_was_empty_is_filled_in_and_nothing_else_changes(upgrade):
    after = all_rows()
    assert [name for name in after for row in after[name] if row.get("language") == ""] == []
    methods = dict(ShippingMethod.objects.values_list("name", "pk"))
    assert shop.order("shipped").shipping_method_id in methods.values()
    for row in upgrade.rows_before["orders_order"]:
        order, by_name = Order.objects.get(pk=row["id"]), methods.get(row["shipping_method_name"])
        assert order.language == (row.get("language") or "en")
        assert order.shipping_method_id == (row.get("shipping_method_id") or by_name)
    for row in upgrade.rows_before["core_event"]:
        assert row["payload"].items() <= Event.objects.get(pk=row["id"]).payload.items()


def test_stored_events_have_the_facts_that_their_mails_need(mailoutbox):
    def mail_about(topic, order):
        tell_customer(Event.objects.filter(topic=topic, payload__order=order.pk).earliest("pk"))
        return mailoutbox.pop().body

    assert "TRACK-1" in mail_about("order.shipped", shop.order("shipped"))
    paid = Order.objects.filter(status="cancelled", paid_at__isnull=False).earliest("pk")
    assert f"We will refund ${paid.total / 100:.2f}" in mail_about("order.cancelled", paid)


def test_an_order_that_stayed_at_a_former_address_follows_its_account():
    order, others = shop.order("shipped"), Order.objects.exclude(request_id="shipped")
    before = list(others.order_by("pk").values_list("email", "updated_at"))
    with migrated_back_to(("orders", "0024_drop_purchase_limit")) as apps:
        apps.get_model("orders", "Order").objects.filter(pk=order.pk).update(email="was@x.example")
    assert shop.order("shipped").email == shop.ANN
    entry = order.timeline.last()
    assert str(entry) == entry.text == f"E-mail address changed from was@x.example to {shop.ANN}."
    assert list(others.order_by("pk").values_list("email", "updated_at")) == before


def test_an_endpoint_without_topics_goes_on_getting_those_of_orders_and_returns(settings):
    with migrated_back_to(("core", "0008_expiring_value")) as apps:
        plain = apps.get_model("core", "WebhookEndpoint").objects.create(url="https://x.invalid/")
    wanted = {
        each for each in settings.SHOP_EVENT_HANDLERS if each.startswith(("order.", "return."))
    }
    assert set(WebhookEndpoint.objects.get(pk=plain.pk).topics) == wanted
    assert WebhookEndpoint.objects.get(url="https://erp.invalid/").topics == ["order.paid"]


def test_a_shop_that_was_light_for_its_own_templates_stays_light(settings, tmp_path, upgrade):
    chosen = [row["theme"] for row in upgrade.rows_before.get("branding_branding", [])]
    assert [each.theme for each in Branding.objects.all()] == chosen
    with migrated_back_to(("branding", "0003_sanitised_copies")):
        settings.TEMPLATES = [{**settings.TEMPLATES[0], "DIRS": [tmp_path]}]
    assert [each.theme for each in Branding.objects.all()] == (chosen or ["light"])

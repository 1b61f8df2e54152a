"""Migrations bring a release's rows into today's form, so that no code has to know another."""

import pytest
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Group, Permission
from django.contrib.contenttypes.models import ContentType

from spreadsheets.models import FileImport
from tests.releases import small_shop as shop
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

"""A live shop and a copy of it keep their photos in one bucket."""

from datetime import timedelta

import pytest
import time_machine
from django.core.files.storage import default_storage
from django.utils import timezone

from catalog.models import ProductImage
from catalog.photos import upload_photo
from core.models import TrackedUpload
from operations.backups.archives import restore_uploads, with_uploads
from operations.unused_photos import prune_photos
from shop.testing.factories import make_product
from tests.support.pictures import picture_file

LIVE, STAGING = "https://shop.example", "https://staging.example"
FILES = 3  # The picture and two copies.


@pytest.fixture(autouse=True)
def shops(settings):
    """Both have this one database, so each test puts its rows as the next shop would have them."""
    bucket = {"BACKEND": "django.core.files.storage.InMemoryStorage"}
    settings.STORAGES = {**settings.STORAGES, "default": bucket}
    settings.SHOP_URL = LIVE


def upload():
    return upload_photo(product_id=make_product().pk, file=picture_file())


def files_after_removal():
    ProductImage.objects.all().delete()
    for night in [0, 8]:
        with time_machine.travel(timezone.now() + timedelta(days=night)):
            prune_photos()
    return len(default_storage.listdir("")[1])


def test_a_copy_deletes_no_photo_of_the_live_shop(settings):
    upload()
    settings.SHOP_URL = STAGING
    assert files_after_removal() == FILES


def test_a_photo_that_both_uploaded_goes_when_neither_uses_it(settings):
    upload()
    settings.SHOP_URL = STAGING
    path = upload().upload.path
    assert files_after_removal() == FILES
    settings.SHOP_URL = LIVE
    TrackedUpload.objects.create(path=path)
    assert files_after_removal() == 0


def test_a_photo_that_the_live_shop_took_over_by_its_address_stays(settings):
    settings.SHOP_URL = STAGING
    path = upload().upload.path
    settings.SHOP_URL = LIVE
    TrackedUpload.objects.all().delete()
    prune_photos()
    settings.SHOP_URL = STAGING
    TrackedUpload.objects.create(path=path)
    assert files_after_removal() == FILES


def test_a_photo_of_unknown_origin_stays_even_if_it_is_uploaded_again(settings, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("core.uploads.storing.claim_upload", lambda name: None, raising=False)
        upload()
    settings.SHOP_URL = STAGING
    upload()
    prune_photos()
    assert files_after_removal() == FILES


def test_photos_that_a_restore_put_in_the_bucket_are_the_shops_own(settings, tmp_path):
    upload()
    (dump := tmp_path / "backup").touch()
    backup = with_uploads(dump)
    settings.STORAGES = {**settings.STORAGES}  # A new and empty bucket.
    restore_uploads(backup)
    assert len(default_storage.listdir("")[1]) == FILES
    assert files_after_removal() == 0

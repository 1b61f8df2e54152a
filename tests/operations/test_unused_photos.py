"""When the files of a removed photo are deleted, and when they are kept."""

from datetime import timedelta
from zipfile import ZipFile

import pytest
import time_machine
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from branding.models import Branding, HomeSection, Page, SizeGuide, TermsVersion
from catalog import services
from catalog.copies import duplicate_product
from catalog.models import Collection, Drop, Product, Variant
from catalog.photos import upload_photo
from core.models import TrackedUpload
from core.uploads import store_picture, storing
from operations import unused_photos
from operations.backups.archives import with_uploads
from operations.tasks import prune
from shop.testing.factories import make_product, make_variant
from shop.testing.racing import in_background
from tests.spreadsheets.samples import send
from tests.support.admin import submit
from tests.support.pictures import picture_file
from tests.support.racing import lock_waiters, wait_until

FILES = 3  # The picture and two copies.


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "uploads"


@pytest.fixture
def photo():
    product = make_variant(product=make_product(handle="tee")).product
    return upload_photo(product_id=product.pk, file=picture_file())


def remove(photo):
    services.delete_image(product_id=photo.product_id, image_id=photo.pk)


def files_after(*nights):
    for night in nights:
        with time_machine.travel(timezone.now() + timedelta(days=night)):
            prune()
    return len(default_storage.listdir("")[1])


def test_the_files_go_a_week_after_the_photo_was_first_missed(photo):
    assert files_after(-30, -20) == FILES
    remove(photo)
    assert files_after(0, 6) == FILES
    assert (files_after(8), TrackedUpload.objects.count()) == (0, 0)


def test_a_photo_that_only_the_shops_own_template_shows_is_kept(photo, settings, tmp_path):
    theme = tmp_path / "theme"
    (theme / "storefront").mkdir(parents=True)
    (theme / "storefront" / "banner.html").write_text(f'<img src="{photo.url}">')
    settings.TEMPLATES = [settings.TEMPLATES[0] | {"DIRS": [theme]}]
    remove(photo)
    assert files_after(0, 8) == FILES


@pytest.mark.parametrize("way", ["admin", "new list", "import", "deleted product"])
def test_every_way_to_remove_a_photo_counts(photo, admin_client, way):
    if way == "admin":
        page = f"/admin/catalog/product/{photo.product_id}/change/"
        submit(admin_client, page, **{"images-0-DELETE": "on"})
    elif way == "new list":
        services.update_product(product_id=photo.product_id, images=[])
    elif way == "import":
        send("Handle,Title,Image Src\ntee,Tee,https://example.com/a.jpg\n")
    else:
        services.delete_product(product_id=photo.product_id)
    assert files_after(0, 8) == 0


def test_a_photo_whose_form_was_never_saved_goes_but_other_uploads_stay(admin_client):
    admin_client.post("/admin/catalog/product/photos/", {"file": picture_file("blue")})
    former_logo = store_picture(picture_file())
    assert (files_after(0), files_after(8)) == (2 * FILES, FILES)
    assert default_storage.exists(former_logo.name)


def test_a_removal_that_is_rolled_back_deletes_nothing(photo):
    with transaction.atomic():
        remove(photo)
        transaction.set_rollback(True)
    assert files_after(0, 8) == FILES


def test_a_duplicate_keeps_the_files_until_it_goes_too(photo):
    copy = duplicate_product(product_id=photo.product_id, title="Copy", actor="ann")
    remove(photo)
    assert files_after(0, 8) == FILES
    services.delete_product(product_id=copy.pk)
    assert files_after(9, 17) == 0


USES = {
    "variant": lambda picture: Variant.objects.update(image_url=picture.path),
    "description": lambda picture: Product.objects.update(
        description=f'<img src="/uploads/{"0" * 32}-1x1.jpg"><img src="{picture.copy_url(1)}">'
    ),
    "JSON": lambda picture: Variant.objects.update(options={"Print": picture.path}),
    "collection": lambda picture: Collection.objects.create(description=picture.absolute_url),
    "page": lambda picture: Page.objects.create(body=f"https://cdn.example/{picture.name}"),
    "old terms": lambda picture: TermsVersion.objects.create(number=1, body=picture.path),
    "logo": lambda picture: Branding.objects.create(logo=picture.path),
    "drop": lambda picture: Drop.objects.create(starts_at=timezone.now(), picture_url=picture.path),
    "story": lambda picture: Drop.objects.create(starts_at=timezone.now(), story=picture.path),
    "section": lambda picture: HomeSection.objects.create(picture=picture.path),
    "size guide": lambda picture: SizeGuide.objects.create(text=picture.path),
}


@pytest.mark.parametrize("use", USES)
def test_anything_that_names_the_photo_keeps_it(photo, use):
    USES[use](photo.upload)
    remove(photo)
    assert files_after(0, 8) == FILES


def test_a_photo_that_came_back_gets_a_whole_week_again(photo):
    remove(photo)
    files_after(0)
    again = services.save_image(product_id=photo.product_id, url=photo.url)
    files_after(1)
    remove(again)
    assert files_after(8) == FILES


def test_a_storage_that_fails_is_tried_again_the_next_night(photo, monkeypatch, caplog):
    def refuse(name):
        raise PermissionError("Read-only")

    remove(photo)
    with monkeypatch.context() as patch:
        patch.setattr(default_storage, "delete", refuse)
        assert files_after(0, 8) == FILES
    assert "could not be deleted: Read-only" in caplog.text
    assert files_after(9) == 0


def test_an_upload_of_the_same_file_during_the_search_keeps_it(photo, monkeypatch):
    def search_and_miss_an_upload():
        upload_photo(product_id=photo.product_id, file=picture_file())
        return set()

    remove(photo)
    files_after(-8)
    monkeypatch.setattr(unused_photos, "_keys_in_use", search_and_miss_an_upload)
    assert files_after(0) == FILES


@pytest.mark.parametrize("guarded", [True, False], ids=["held", "control"])
def test_an_upload_of_the_same_file_during_its_deletion_is_whole(photo, monkeypatch, guarded):
    delete, uploads = default_storage.delete, []

    def delete_during_an_upload(name):
        if not uploads:
            uploads.append(in_background(lambda: store_picture(picture_file())))
            wait_until(lambda: lock_waiters() or uploads[0].done(), seconds=60)
        delete(name)

    remove(photo)
    files_after(-8)
    if not guarded:
        monkeypatch.setattr(storing, "_put_off_deletion", lambda picture: None)
    monkeypatch.setattr(default_storage, "delete", delete_during_an_upload)
    prune()
    uploads[0].result(60)
    assert files_after() == (FILES if guarded else 0)


def test_a_backup_passes_over_a_file_that_is_deleted_meanwhile(photo, tmp_path, monkeypatch):
    write = ZipFile.write

    def write_during_the_deletion(archive, *args):
        default_storage.delete(photo.upload.name)
        write(archive, *args)

    monkeypatch.setattr(ZipFile, "write", write_during_the_deletion)
    (dump := tmp_path / "backup").touch()
    with ZipFile(with_uploads(dump)) as archive:
        assert len(archive.namelist()) == 1 + FILES - 1

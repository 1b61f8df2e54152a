"""Pictures of unusual shape, and many of them at once."""

import asyncio
import subprocess
import threading

import pytest
from django.db import connection
from PIL import ExifTags, Image

from catalog.photos import upload_photo
from core.errors import Crowded, Invalid
from core.uploads import Picture, store_picture, storing
from server.priorities import Priority, priority_of
from shop.testing.factories import make_product
from tests.core.test_uploads import folder, store  # noqa: F401
from tests.server.test_priorities import Process
from tests.support.pictures import encoded, picture_file, stored


@pytest.mark.parametrize(
    ("size", "kept"),
    [((860, 12_000), (860, 12_000)), ((2048, 8000), (1024, 4000)), ((3000, 4000), (1536, 2048))],
)
def test_a_tall_picture_keeps_a_readable_width(size, kept, client):
    picture = store_picture(picture_file(size=size))
    assert stored(picture.name).size == stored(picture.copy_name(kept[0])).size == kept
    assert Picture.at(picture.path) == picture
    assert client.get(picture.url).status_code == 200


def test_a_tall_picture_that_lies_on_its_side_keeps_its_width_too():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    picture = store(encoded(Image.new("RGB", (9000, 600)), exif=exif))
    assert (picture.width, picture.height) == (600, 9000)


@pytest.mark.parametrize("size", [(1, 500_000), (500_000, 1), (860, 16_001)])
def test_a_picture_of_absurd_shape_is_refused(size):
    with pytest.raises(Invalid, match="too long"):
        store(encoded(Image.new("1", size), "PNG"))


def test_no_connection_is_held_while_a_picture_is_converted_or_stored(monkeypatch):
    held = []

    def watch(owner, name):
        slow = getattr(owner, name)

        def watched(*args, **kwargs):
            held.append(connection.connection is not None)
            return slow(*args, **kwargs)

        monkeypatch.setattr(owner, name, watched)

    watch(subprocess, "run")
    watch(storing, "store_file")
    upload_photo(product_id=make_product().pk, file=picture_file())
    assert held == [False] * 4


def test_only_a_few_uploads_wait_for_their_conversion(monkeypatch):
    monkeypatch.setattr(storing, "_waiting", threading.Semaphore(0))
    with pytest.raises(Crowded):
        store_picture(picture_file())


@pytest.mark.parametrize(
    "path",
    [
        "/api/v1/staff/products/7/images/",
        "/admin/catalog/product/photos/",
        "/admin/branding/branding/",
    ],
)
def test_waiting_uploads_take_no_threads_from_buyers_or_staff(path, monkeypatch):
    uploading = priority_of("POST", path)
    assert uploading != Priority.STAFF
    monkeypatch.setattr(Priority.ORDERING, "patience", 0.05)

    async def scene():
        process = Process()
        uploads = process.send(uploading, 56)
        await asyncio.sleep(0.6)  # Until they count as behind.
        orders = process.send(Priority.ORDERING, 40)
        await process.until_begun_or_shed(Priority.ORDERING, 40)
        assert (await process.finish(uploads, orders))[1] == 0

    asyncio.run(scene())

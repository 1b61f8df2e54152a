import struct
import zlib

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image, ImageCms

from core.errors import Invalid, TooLarge, Unavailable
from core.uploads import Picture, store_picture
from tests.support.pictures import encoded, picture_file, stored


@pytest.fixture(autouse=True)
def folder(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return tmp_path


def store(content):
    return store_picture(SimpleUploadedFile("photo.jpg", content))


def png_that_claims(side):
    content = bytearray(encoded(Image.new("1", (8, 8)), "PNG"))
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    return bytes(content)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "HEIF"])
def test_a_phones_photo_is_turned_upright_and_loses_its_location(kind, folder):
    sideways = Image.new("RGB", (400, 200), "blue")
    sideways.paste("red", (0, 0, 200, 200))
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSAreaInformation: b"Seongsu"}
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    content = encoded(sideways, kind, exif=exif.tobytes(), xmp=b"Seongsu", icc_profile=profile)
    assert b"Seongsu" in content

    picture = store(content)

    upright = stored(picture.name)
    assert upright.size == (picture.width, picture.height) == (200, 400)
    assert upright.getpixel((100, 50)) == pytest.approx((255, 0, 0), abs=12)
    assert len(list(folder.iterdir())) == 3
    for file in folder.iterdir():
        assert b"Seongsu" not in file.read_bytes()
        assert not stored(file.name).getexif()


def test_every_copy_in_the_srcset_is_served_for_a_year(client):
    picture = store_picture(picture_file(size=(3000, 1500)))
    assert (picture.width, picture.height) == (2048, 1024)
    assert Picture.at(picture.path) == picture
    assert client.get(picture.url)["Content-Type"] == "image/jpeg"
    for url, width in map(str.split, picture.srcset.split(", ")):
        response = client.get(url)
        assert response["Content-Type"] == "image/webp"
        assert response["Cache-Control"] == "public, max-age=31536000, immutable"
        assert "Vary" not in response
        assert f"{stored(url.rpartition('/')[2]).width}w" == width


@pytest.mark.parametrize("mode", ["RGBA", "LA", "P"])
def test_transparency_survives(mode):
    logo = Image.new("RGBA", (200, 100), (0, 0, 0, 0))
    logo.paste("black", (100, 0, 200, 100))
    picture = store(encoded(logo.convert(mode), "PNG"))
    for name in [picture.name, picture.copy_name(160)]:
        assert [stored(name).getpixel((x, 40))[3] for x in (10, 150)] == [0, 255]


@pytest.mark.parametrize(
    ("mode", "grey", "kind"), [("I;16", 2**15, "PNG"), ("CMYK", (0, 0, 0, 127), "JPEG")]
)
def test_a_studios_file_keeps_its_tones(mode, grey, kind):
    picture = store_picture(picture_file(grey, kind=kind, mode=mode))
    assert stored(picture.name).getpixel((5, 5)) == pytest.approx((128, 128, 128), abs=3)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "not a JPEG"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a JPEG"),
        (encoded(Image.new("P", (8, 8)), "GIF"), "not a JPEG"),
        (encoded(Image.effect_noise((200, 200), 50))[:2000], "damaged"),
        (png_that_claims(9_000), "too many pixels"),
        (png_that_claims(100_000), "too many pixels"),
    ],
    ids=["empty", "svg", "gif", "cut short", "large", "absurd"],
)
def test_other_files_are_refused(content, reason, folder):
    with pytest.raises(Invalid, match=reason):
        store(content)
    assert not list(folder.iterdir())


def test_a_file_over_25_megabytes_is_refused():
    with pytest.raises(TooLarge, match="25 MB"):
        store(picture_file().read().ljust(25 * 2**20 + 1))


def test_the_same_file_is_stored_once_and_mends_a_copy_that_was_cut_short(folder):
    first = store_picture(picture_file())
    files = {file: file.read_bytes() for file in folder.iterdir()}
    (folder / first.name).write_bytes(b"")
    assert store_picture(picture_file()) == first
    assert {file: file.read_bytes() for file in folder.iterdir()} == files


def test_a_storage_that_fails_is_reported(settings, folder):
    settings.MEDIA_ROOT = folder / "file"
    settings.MEDIA_ROOT.touch()
    with pytest.raises(Unavailable, match="could not be stored"):
        store_picture(picture_file())


def test_nothing_but_the_shops_own_pictures_is_served(client):
    default_storage.save("page.html", SimpleUploadedFile("page.html", b"<p>Hello"))
    assert client.get("/uploads/page.html").status_code == 404
    assert client.get(Picture("0" * 32, 1, 1, "jpg").url).status_code == 404

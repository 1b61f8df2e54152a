from io import BytesIO

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image
from pillow_heif import register_heif_opener

register_heif_opener()


def encoded(image, kind="JPEG", **options):
    image.save(content := BytesIO(), kind, **options)
    return content.getvalue()


def picture_file(colour="red", size=(300, 400), kind="JPEG", mode="RGB"):
    content = encoded(Image.new(mode, size, colour), kind)
    return SimpleUploadedFile(f"photo.{kind.lower()}", content)


def stored(name):
    with default_storage.open(name) as file:
        return Image.open(BytesIO(file.read()))

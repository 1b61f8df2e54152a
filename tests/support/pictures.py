import random
from io import BytesIO

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image, ImageChops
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


def camera_photo(seed):
    """A JPEG of 12 megapixels with detail at every scale, as foliage has, taken upright."""
    dice, photo = random.Random(seed), Image.new("RGB", (4, 3), "grey")
    for width in [8, 31, 125, 500, 1000, 2000]:
        size = (width, width * 3 // 4)
        mode = "RGB" if width < 200 else "L"
        detail = Image.frombytes(mode, size, dice.randbytes(size[0] * size[1] * len(mode)))
        detail = detail.convert("RGB").point(lambda value: value // 3)
        photo = ImageChops.add(photo.resize(size, Image.Resampling.BICUBIC), detail, offset=-42)
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return encoded(photo.resize((4000, 3000), Image.Resampling.BILINEAR), quality=92, exif=exif)

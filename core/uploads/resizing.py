"""A program that turns an uploaded file into clean copies: `resizing.py FOLDER WIDTH...`.

It reads FOLDER/upload, writes FOLDER/picture and FOLDER/WIDTH.webp, and prints the outcome as JSON.
In a process of its own, a decoder can neither crash the web process nor leave it larger.
"""

import json
import sys
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import Image, ImageCms, ImageOps
from pillow_heif import register_heif_opener

LONGEST_SIDE = 2048
# A tall picture, such as a long sheet of details, is not made narrower than this to fit that.
READABLE_WIDTH = 1024
TALLEST = 16_000  # WebP can hold little more.
# Decoding and resizing need memory for each row and column, however few pixels these have.
LONGEST_UPLOADED_SIDE = 32_000
MOST_PIXELS = 65_000_000
# A JPEG is decoded at a fraction of its size, so a 108-megapixel camera costs little.
MOST_JPEG_PIXELS = 110_000_000
# The copies that phones load lose quality until they fit, so that foliage or knitwear stays light.
PHONE_WIDTHS = range(481, 961)
PHONE_BITS_PER_PIXEL = 1.1
QUALITIES = (80, 60, 40, 20, 10)


def convert(folder: Path, widths: list[int]) -> dict[str, Any]:
    try:
        upload = Image.open(folder / "upload", formats=["JPEG", "PNG", "WEBP", "HEIF"])
        is_jpeg = upload.format in {"JPEG", "MPO"}
        if upload.width * upload.height > (MOST_JPEG_PIXELS if is_jpeg else MOST_PIXELS):
            return {"refused": "too_many_pixels"}
        if max(upload.size) > LONGEST_UPLOADED_SIDE or (picture := _clean(upload)).height > TALLEST:
            return {"refused": "too_long"}
    except Exception:  # Each decoder has errors of its own for a damaged file.
        return {"refused": "unreadable"}
    if picture.mode == "RGBA":
        picture.save(folder / "picture", "PNG")
    else:
        picture.save(folder / "picture", "JPEG", quality=85, optimize=True)
    for width in [*(each for each in widths if each < picture.width), picture.width]:
        (folder / f"{width}.webp").write_bytes(_copy(picture, width))
    extension = "png" if picture.mode == "RGBA" else "jpg"
    return {"width": picture.width, "height": picture.height, "extension": extension}


def _clean(image: Image.Image) -> Image.Image:
    """Upright, in sRGB, no larger than a screen needs, and with nothing but its pixels."""
    # It may yet be turned upright, so its shorter side counts as the width.
    image.draft(None, _scaled(image, width=min(image.size)))
    image.load()
    profile = image.info.get("icc_profile")
    with suppress(Exception):  # Damaged EXIF data does not spoil the picture.
        ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):  # Converting 16-bit grey would clip it to white.
        image = image.point(lambda value: value / 256).convert("L")
    if image.has_transparency_data and image.mode != "RGBA":
        image = image.convert("RGBA")
    elif image.mode in {"1", "P"}:
        image = image.convert("RGB")
    image = image.resize(
        _scaled(image, width=image.width), Image.Resampling.LANCZOS, reducing_gap=2
    )
    is_transparent = image.mode == "RGBA" and image.getchannel("A").getextrema() != (255, 255)
    mode = "RGBA" if is_transparent else "RGB"
    if profile:
        with suppress(ImageCms.PyCMSError, OSError):
            source, srgb = BytesIO(profile), ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, source, srgb, outputMode=mode) or image
    return Image.frombytes(mode, image.size, image.convert(mode).tobytes())


def _scaled(image: Image.Image, *, width: int) -> tuple[int, int]:
    scale = min(max(LONGEST_SIDE / max(image.size), READABLE_WIDTH / width), 1)
    return max(round(image.width * scale), 1), max(round(image.height * scale), 1)


def _copy(picture: Image.Image, width: int) -> bytes:
    height = max(round(picture.height * width / picture.width), 1)
    copy = picture.resize((width, height), Image.Resampling.LANCZOS)
    for quality in QUALITIES:
        copy.save(encoded := BytesIO(), "WEBP", quality=quality, method=3)
        if width not in PHONE_WIDTHS or encoded.tell() * 8 <= width * height * PHONE_BITS_PER_PIXEL:
            break
    return encoded.getvalue()


if __name__ == "__main__":
    Image.MAX_IMAGE_PIXELS = None  # `convert` has limits of its own.
    register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
    print(json.dumps(convert(Path(sys.argv[1]), [int(width) for width in sys.argv[2:]])))

import hashlib
import json
import logging
import re
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from core.db import release_connection
from core.errors import Crowded, Invalid, TooLarge, Unavailable
from core.models import TrackedUpload
from core.uploads.claims import claim_upload
from core.uploads.pictures import CONTENT_TYPES, WIDTHS, Picture

logger = logging.getLogger(__name__)

MAX_BYTES = 25 * 2**20
# For the `accept` attribute of a file input.
ACCEPTED_TYPES = "image/jpeg,image/png,image/webp,image/heic,image/heif,.heic,.heif"
TOO_LARGE = gettext_lazy("This file is larger than 25 MB.")

_SIGNATURES = re.compile(rb"\xff\xd8\xff|\x89PNG|RIFF....WEBP|....ftyp(hei|hev|mif1|msf1)", re.S)
_PROGRAM = Path(__file__).with_name("resizing.py")
_LONGEST_SECONDS = 60
# Decoding a large photo takes a core and hundreds of megabytes.
_converting = threading.Semaphore(1)
# Each upload that waits holds a thread. The shop's own server lets fewer than this get here.
_waiting = threading.Semaphore(4)


def store_picture(upload: File, *, delete_when_unused: bool = False) -> Picture:
    """Takes a second or two, so call it outside a transaction. The same file is stored once.

    Raises `Invalid`, `TooLarge` or `Unavailable`, with words for the person who chose the file.
    """
    if upload.size > MAX_BYTES:
        raise TooLarge(str(TOO_LARGE))
    upload.seek(0)
    if not _SIGNATURES.match(upload.read(16)):
        raise _invalid(_("This is not a JPEG, PNG, WebP or HEIC picture."))
    with tempfile.TemporaryDirectory(prefix="rushcart-upload-") as name:
        folder, digest = Path(name), hashlib.sha256()
        with (folder / "upload").open("wb") as copy:
            for chunk in upload.chunks():
                copy.write(chunk)
                digest.update(chunk)
        picture = Picture(key=digest.hexdigest()[:32], **_convert(folder))
        _put_off_deletion(picture)
        claim_picture(picture)
        if delete_when_unused:
            TrackedUpload.objects.get_or_create(path=picture.path)
        _free_connection()
        files = {picture.copy_name(width): f"{width}.webp" for width in picture.widths}
        # The picture itself goes last, so that its copies are there whenever it is.
        for stored_name, made in {**files, picture.name: "picture"}.items():
            store_file(stored_name, (folder / made).read_bytes())
    return picture


def _put_off_deletion(picture: Picture) -> None:
    """This waits for a deletion of the same picture that has begun, so call it before storing."""
    TrackedUpload.objects.filter(path=picture.path).update(unused_since=None)


def _free_connection() -> None:
    """Buyers need it meanwhile. A caller's own transaction has to keep it."""
    if not connection.in_atomic_block:
        release_connection()


def _convert(folder: Path) -> dict[str, Any]:
    command = [sys.executable, "-P", str(_PROGRAM), str(folder), *map(str, WIDTHS)]
    _free_connection()
    if not _waiting.acquire(blocking=False):
        raise Crowded
    try:
        with _converting:
            finished = subprocess.run(
                command, capture_output=True, check=True, timeout=_LONGEST_SECONDS
            )
    except (subprocess.CalledProcessError, subprocess.TimeoutExpired) as error:
        logger.error("A picture could not be converted: %s %s", error, error.stderr)
        raise Unavailable(_("The picture could not be converted. Try again.")) from None
    finally:
        _waiting.release()
    outcome: dict[str, Any] = json.loads(finished.stdout)
    if outcome.get("refused") == "too_many_pixels":
        raise _invalid(_("This picture has too many pixels. Save it at 64 megapixels or fewer."))
    if outcome.get("refused") == "too_long":
        raise _invalid(_("This picture is too long. Cut it into parts of up to 16,000 pixels."))
    if "refused" in outcome:
        raise _invalid(_("This picture is damaged or incomplete. Save it again."))
    return outcome


def claim_picture(picture: Picture) -> None:
    with _using_storage():
        claim_upload(picture)


def store_file(name: str, content: bytes) -> None:
    file = SimpleUploadedFile(name, content, CONTENT_TYPES[name.rpartition(".")[2]])
    with _using_storage():
        # The size tells a whole file from one that a crash or a full disk cut short.
        if not default_storage.exists(name) or default_storage.size(name) != len(content):
            default_storage.save(name, file)


@contextmanager
def _using_storage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Each kind of storage has errors of its own.
        logger.error("An upload could not be stored: %s", error)
        raise Unavailable(_("The picture could not be stored. Try again.")) from error


def _invalid(message: str) -> Invalid:
    return Invalid(message, errors={"file": [message]})

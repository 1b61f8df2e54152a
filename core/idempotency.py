"""A request id makes one record, however often it is sent. Its digest says what was asked for."""

import hashlib
import json
from typing import TypeVar

from django.db.models import Manager, Model, QuerySet
from django.utils.translation import gettext as _

from core.errors import IdempotencyKeyReused, Invalid
from core.validation import is_text

MAX_REQUEST_ID_LENGTH = 255

Record = TypeVar("Record", bound=Model)


def fingerprint(*request: object) -> str:
    """A digest that tells a retry from another request under the same key."""
    canonical = json.dumps(request, sort_keys=True, separators=(",", ":"))
    return hashlib.blake2b(canonical.encode(), digest_size=16).hexdigest()


def made_before(
    records: Manager[Record] | QuerySet[Record], request_id: str, digest: str
) -> Record | None:
    """The one of these that this request has made already. Ask under the lock that guards them."""
    require_request_id(request_id)
    if earlier := records.filter(request_id=request_id).first():
        require_same_request(earlier.serializable_value("request_digest"), digest)
    return earlier


def require_same_request(earlier: object, repeated: object, detail: str = "") -> None:
    """For a request id that has been used: only what was asked for then may be asked for again."""
    if earlier != repeated:
        raise IdempotencyKeyReused(detail)


def require_request_id(request_id: str, *, may_be_blank: bool = False) -> None:
    if not is_text(request_id) or len(request_id) > MAX_REQUEST_ID_LENGTH:
        message = _("Use up to %(most)d printable characters.") % {"most": MAX_REQUEST_ID_LENGTH}
        raise Invalid.field("request_id", message)
    if not (may_be_blank or request_id.strip()):
        raise Invalid.field("request_id", _("This field is required."))

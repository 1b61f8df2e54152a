"""The `Idempotency-Key` header."""

import re

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request

from core.errors import Invalid
from core.idempotency import MAX_REQUEST_ID_LENGTH
from core.validation import is_text

HEADER = "Idempotency-Key"

IDEMPOTENCY_KEY = OpenApiParameter(
    HEADER,
    {"type": "string", "minLength": 1, "maxLength": MAX_REQUEST_ID_LENGTH + 2},
    location=OpenApiParameter.HEADER,
    required=True,
    description="Up to 255 characters, bare or quoted. Send the same key when you retry.",
)


def idempotency_key(request: Request) -> str:
    key: str = request.META.get("HTTP_IDEMPOTENCY_KEY", "").strip()
    if len(key) >= 2 and key[0] == key[-1] == '"':
        key = re.sub(r'\\(["\\])', r"\1", key[1:-1])
    if not key:
        raise Invalid.field(HEADER, _("This header is required."))
    if len(key) > MAX_REQUEST_ID_LENGTH or not is_text(key):
        raise Invalid.field(
            HEADER, _("Use up to %(most)s printable characters.") % {"most": MAX_REQUEST_ID_LENGTH}
        )
    return key

"""The id that ties an HTTP request to its log lines. It makes nothing idempotent."""

import re
from collections.abc import Mapping
from random import getrandbits
from typing import Any

HEADER = "X-Request-ID"

_USABLE = re.compile(r"[\w-]{1,64}", re.ASCII)


def trace_id_for(meta: Mapping[str, Any]) -> str:
    """The id for logs that the client or a proxy sent, or else a new one."""
    given: str = meta.get("HTTP_X_REQUEST_ID", "")
    return given if _USABLE.fullmatch(given) else f"{getrandbits(64):016x}"

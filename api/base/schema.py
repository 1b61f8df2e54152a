"""Adds to the OpenAPI schema what all routes share."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension

from accounts.authentication import BearerAuthentication
from core.problems import CONTENT_TYPE

_TEXT, _NUMBER = {"type": "string"}, {"type": "integer"}
_SHORT_LINE = {
    "type": "object",
    "properties": {"variant": _NUMBER, "requested": _NUMBER, "available": _NUMBER},
}
_PROBLEM = {
    "type": "object",
    "description": "RFC 9457. Branch on `code`, and tolerate new codes and members.",
    "required": ["type", "title", "status", "code", "detail"],
    "properties": {
        **dict.fromkeys(["type", "title", "code", "detail"], _TEXT),
        "status": _NUMBER,
        "errors": {
            "type": "object",
            "description": "With `invalid`: messages by field.",
            "additionalProperties": {"type": "array", "items": _TEXT},
        },
        "lines": {"type": "array", "description": "With `out_of_stock`.", "items": _SHORT_LINE},
        "total": {**_NUMBER, "description": "With `price_changed`."},
    },
}


class BearerScheme(OpenApiAuthenticationExtension):
    target_class = BearerAuthentication
    name = "bearer"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "An access token or API key."}


def add_problems(result: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
    result["components"]["schemas"]["Problem"] = _PROBLEM
    result["components"]["responses"] = {
        "Problem": {
            "description": "A refusal.",
            "content": {CONTENT_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
        }
    }
    for operations in result["paths"].values():
        for operation in operations.values():
            for status in ["4XX", "503"]:
                operation["responses"][status] = {"$ref": "#/components/responses/Problem"}
    return result

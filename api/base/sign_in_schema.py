"""Adds the sign-in routes to the OpenAPI schema, from allauth's own description of them."""

import json
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from django.http import HttpRequest
from django.urls import resolve, reverse

# allauth's components get a prefix, because some have the same names as the shop's.
_PREFIX = "Auth"
_REFERENCE = re.compile(r"#/components/(\w+)/(\w+)")

_TEXT = {"type": "string"}
_REFUSAL = {
    "description": "Such as `sign_in_refused`, `throttled` or `mail_not_sent`.",
    "content": {
        "application/json": {
            "schema": {
                "type": "object",
                "required": ["status"],
                "properties": {
                    "status": {"type": "integer"},
                    "errors": {
                        "type": "array",
                        "items": {
                            "type": "object",
                            "properties": {"code": _TEXT, "message": _TEXT},
                        },
                    },
                },
            }
        }
    },
}


def add_sign_in_routes(result: dict[str, Any], **kwargs: Any) -> dict[str, Any]:
    spec = json.loads(_allauth_specification(), object_hook=_without_examples)
    components = spec["components"]
    components["responses"]["Refusal"] = _REFUSAL
    # Every sign-in gives one, but allauth describes it only for `tokens/refresh`.
    meta = components["schemas"]["BaseAuthenticationMeta"]["properties"]
    meta["refresh_token"] = {"$ref": "#/components/schemas/RefreshToken"}
    # allauth routes these whatever the settings say, but no account here has a phone number.
    paths = {path: each for path, each in spec["paths"].items() if "/phone" not in path}
    for path, operations in paths.items():
        for method, operation in operations.items():
            _complete(operation, method, path)

    result["paths"] |= _prefixed(paths)
    for kind, name in _used_by(paths, components, set()):
        of_kind = result["components"].setdefault(kind, {})
        of_kind[_PREFIX + name] = _prefixed(components[kind][name])
    result["components"]["securitySchemes"] |= components["securitySchemes"]
    return result


@cache
def _allauth_specification() -> bytes:
    """It has only the routes that the shop's settings switch on."""
    request = HttpRequest()
    request.method = "GET"
    content: bytes = resolve(reverse("headless:openapi_json")).func(request).content
    return content


def _without_examples(node: dict[str, Any]) -> dict[str, Any]:
    """They show usernames, phones and providers that the shop does not have."""
    return {key: value for key, value in node.items() if key not in {"example", "examples"}}


def _complete(operation: dict[str, Any], method: str, path: str) -> None:
    route = path.partition("/v1/")[2]
    operation["operationId"] = re.sub(r"\W", "_", f"allauth_{route}_{method}")
    operation["tags"] = ["sign-in"]
    for status in ["4XX", "503"]:
        operation["responses"][status] = {"$ref": "#/components/responses/Refusal"}


def _prefixed(node: Any) -> Any:
    return json.loads(_REFERENCE.sub(rf"#/components/\1/{_PREFIX}\2", json.dumps(node)))


def _used_by(
    node: Any, components: dict[str, Any], seen: set[tuple[str, str]]
) -> Iterator[tuple[str, str]]:
    for kind, name in _REFERENCE.findall(json.dumps(node)):
        if (kind, name) not in seen:
            seen.add((kind, name))
            yield kind, name
            yield from _used_by(components[kind][name], components, seen)

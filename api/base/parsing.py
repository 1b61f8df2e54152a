from typing import Any

from django.utils.translation import gettext as _
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.request import Request
from rest_framework.utils import json

from core.errors import TooLarge

MAX_BYTES = 2**20  # An order of 2,000 lines is about 100 kB.
MAX_DEPTH = 10


class BoundedJSONParser(BaseParser):
    """UTF-8 JSON, within limits on size and nesting."""

    media_type = "application/json"

    def parse(self, stream: Any, media_type: Any = None, parser_context: Any = None) -> Any:
        body = parser_context["request"].body
        if len(body) > MAX_BYTES:
            raise TooLarge
        try:
            data = json.loads(body)
        except ValueError as error:
            raise ParseError(
                _("The body is not valid JSON: %(error)s") % {"error": error}
            ) from None
        except RecursionError:
            raise _too_deep() from None
        _require_shallow(data)
        return data


def _require_shallow(data: Any) -> None:
    level = [data]
    for _level in range(MAX_DEPTH + 1):
        containers = [each for each in level if isinstance(each, dict | list)]
        if not containers:
            return
        level = [x for each in containers for x in (each.values() if type(each) is dict else each)]
    raise _too_deep()


def _too_deep() -> ParseError:
    return ParseError(_("The body is nested more than %(most)s levels deep.") % {"most": MAX_DEPTH})


class OnlyRenderer(DefaultContentNegotiation):
    """With one format to offer, reading the Accept header would only cost time."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        if len(renderers) == 1:
            return renderers[0], renderers[0].media_type
        return super().select_renderer(request, renderers, format_suffix)

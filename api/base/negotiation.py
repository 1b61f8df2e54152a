from typing import Any

from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request


class OnlyRenderer(DefaultContentNegotiation):
    """With one format to offer, reading the Accept header would only cost time."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        if len(renderers) == 1:
            return renderers[0], renderers[0].media_type
        return super().select_renderer(request, renderers, format_suffix)

"""Finds the fields of a body that its route neither takes nor gives out, as the schema has them."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice
from typing import Any

from rest_framework.fields import Field
from rest_framework.serializers import BaseSerializer, Serializer
from rest_framework.views import APIView

_MOST_NAMED = 20
_LONGEST_NAME = 100


def unknown_fields(view: APIView, body: Any) -> list[str]:
    """Each with its place, such as "variants.0.weight"."""
    method = str(view.request.method)
    schema = getattr(view, method.lower()).kwargs["schema"]()
    schema.view, schema.method = view, method
    answers = schema.get_response_serializers()
    answers = list(answers.values()) if isinstance(answers, dict) else [answers]
    taken = _built(schema.get_request_serializer()) or Serializer()
    return list(islice(_unknown(body, taken, [_built(each) for each in answers]), _MOST_NAMED))


def _built(shape: Any) -> Any:
    is_class = isinstance(shape, type) and issubclass(shape, BaseSerializer)
    return _shared(shape) if is_class else shape


@cache
def _shared(shape: type[Serializer]) -> Serializer:
    return shape()


def _unknown(value: Any, taken: Field, given: list[Any], place: str = "") -> Iterator[str]:
    if isinstance(value, list) and isinstance(child := getattr(taken, "child", None), Serializer):
        children = [getattr(each, "child", None) for each in given]
        for index, item in enumerate(value):
            yield from _unknown(item, child, children, f"{place}{index}.")
    elif isinstance(value, Mapping) and isinstance(taken, Serializer):
        for name in value:
            same = [each.fields[name] for each in given if name in getattr(each, "fields", ())]
            if name in taken.fields:
                yield from _unknown(value[name], taken.fields[name], same, f"{place}{name}.")
            elif not same:
                yield place + name[:_LONGEST_NAME]

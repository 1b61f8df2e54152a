from datetime import datetime
from functools import cache
from typing import Any

from django.forms.utils import from_current_timezone
from django.utils.timezone import is_aware
from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.request import Request

from core.money import MAX_AMOUNT
from core.safe_html import with_whole_addresses
from core.validation import MAX_ID


class IdField(serializers.IntegerField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(min_value=1, max_value=MAX_ID, **kwargs)


class AmountField(serializers.IntegerField):
    """Money in minor units."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(min_value=0, max_value=MAX_AMOUNT, **kwargs)


class SanitisedHtmlField(serializers.CharField):
    """Its uploaded pictures get whole addresses, since another site will show it."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(help_text="Sanitised HTML.", **kwargs)

    def to_representation(self, value: str) -> str:
        return with_whole_addresses(value)


def validated(shape: type[serializers.Serializer], request: Request, **kwargs: Any) -> Any:
    if not kwargs and request.data is not None:
        return _shared(shape).run_validation(request.data)
    serializer = shape(data=request.data, **kwargs)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data


def represent(shape: type[serializers.Serializer], instance: Any) -> Any:
    return _shared(shape).to_representation(instance)


@cache
def _shared(shape: type[serializers.Serializer]) -> serializers.Serializer:
    """Building a serializer's fields costs more than using them, and using them changes nothing."""
    return shape()


class MomentField(serializers.DateTimeField):
    """With no offset a time is the shop's, and refused if a clock change skips or repeats it."""

    def enforce_timezone(self, value: datetime) -> datetime:
        if not 1970 <= value.year <= 9000:
            raise serializers.ValidationError(_("Use a year from 1970 to 9000."))
        return super().enforce_timezone(value if is_aware(value) else from_current_timezone(value))

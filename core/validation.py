"""Checks for services, whose callers may have no form or serializer in front of them."""

import re
from collections.abc import Collection, Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import Model
from django.forms.utils import from_current_timezone
from django.utils.timezone import is_naive
from django.utils.translation import gettext as _

from core.errors import Invalid
from core.money import MAX_AMOUNT

MAX_ID = 2**63 - 1

_UNSTORABLE = re.compile(r"[\x00\ud800-\udfff]")


def clean_fields(
    model: type[Model],
    given: Mapping[str, Any],
    *,
    required: Collection[str] = (),
    also: Collection[str] = (),
    prefix: str = "",
) -> dict[str, Any]:
    """Values fit for `model`'s editable columns and those in `also`. Refuses any other name."""
    writable = {
        field.name: field
        for field in model._meta.concrete_fields
        if field.name in also
        or (field.editable and not field.primary_key and not field.is_relation)
    }
    errors = {name: [_("This field is required.")] for name in required if name not in given}
    cleaned = {}
    for name, value in given.items():
        if name not in writable:
            errors[name] = [_("This is not a field that can be set.")]
            continue
        try:
            cleaned[name] = _clean(writable[name], value)
        except ValidationError as error:
            errors[name] = error.messages
        except (TypeError, ValueError, ArithmeticError):
            errors[name] = [_("This is not a usable value.")]
    if errors:
        raise Invalid.fields({f"{prefix}{name}": texts for name, texts in errors.items()})
    return cleaned


def clean_id(name: str, value: Any) -> int:
    try:
        return int(value)
    except (TypeError, ValueError, OverflowError):
        raise Invalid.field(name, _("This is not an id.")) from None


def is_text(value: object) -> bool:
    """Whether this is a string that PostgreSQL can store: no NUL, and no half of a character."""
    return isinstance(value, str) and not _UNSTORABLE.search(value)


def searchable(typed: str) -> str:
    """For a look-up. PostgreSQL refuses even to compare what `is_text` refuses."""
    return _UNSTORABLE.sub(" ", typed)


def _clean(field: models.Field, given: Any) -> Any:
    if hasattr(given, "resolve_expression"):
        return given  # Such as F("price") + 100, which only the database can judge.
    if given is None:
        if not field.null:
            raise ValidationError(field.error_messages["null"])
        return None
    # By way of its text, 33.3 stays 33.3.
    value = field.clean(Decimal(str(given)) if isinstance(given, float) else given, None)
    if isinstance(field, models.IntegerField) and (
        isinstance(given, bool) or value != Decimal(given)
    ):
        raise ValidationError(_("Use a whole number."))
    if isinstance(field, models.BigIntegerField):  # Those that can be set all hold money.
        MinValueValidator(0)(value)
        MaxValueValidator(MAX_AMOUNT)(value)
    if isinstance(field, models.CharField | models.TextField) and (
        isinstance(given, bytes | dict | list | set | tuple) or not is_text(value)
    ):
        raise ValidationError(_("Use plain text."))
    if isinstance(value, datetime) and is_naive(value):
        return from_current_timezone(value)
    return value


def require_valid(instance: Model) -> None:
    """Check unique fields and constraints before the database does, for a better message."""
    try:
        instance.validate_unique()
        instance.validate_constraints()
    except ValidationError as error:
        errors = error.message_dict.items()
        named = {field.replace(NON_FIELD_ERRORS, "body"): texts for field, texts in errors}
        raise Invalid.fields(named) from None

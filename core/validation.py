from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import Model

from core.errors import Invalid


def require_valid(instance: Model) -> None:
    """Check unique fields and constraints before the database does, for a better message."""
    try:
        instance.validate_unique()
        instance.validate_constraints()
    except ValidationError as error:
        errors = error.message_dict.items()
        named = {field.replace(NON_FIELD_ERRORS, "body"): texts for field, texts in errors}
        raise Invalid.fields(named) from None

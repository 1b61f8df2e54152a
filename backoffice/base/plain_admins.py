"""Gives the theme to pages that were written for Django's own admin.

Without it their inputs have no style, and their list's actions have no button.
"""

from typing import Any

from django.apps import apps
from django.contrib import admin
from django.contrib.contenttypes import admin as generic
from django.db.models import ForeignKey
from unfold import admin as unfold

_THEMED = {
    admin.ModelAdmin: unfold.ModelAdmin,
    admin.TabularInline: unfold.TabularInline,
    admin.StackedInline: unfold.StackedInline,
    generic.GenericTabularInline: unfold.GenericTabularInline,
    generic.GenericStackedInline: unfold.GenericStackedInline,
}
_LONG_TABLES = {"accounts.User", "orders.Order"}


def theme_plain_admins() -> None:
    for model in filter(admin.site.is_registered, apps.get_models()):
        written = type(admin.site.get_model_admin(model))
        if (themed := _themed(written, model)) is not written:
            admin.site.unregister(model)
            admin.site.register(model, themed)
        page: Any = admin.site.get_model_admin(model)
        inlines = [_themed(each, each.model) for each in page.inlines]
        if inlines != list(page.inlines):
            page.inlines = inlines


def _themed(written: Any, model: Any) -> Any:
    for plain, themed in _THEMED.items():
        if issubclass(written, plain) and not issubclass(written, themed):
            bases = (themed,) if written is plain else (written, themed)
            by_id = [*written.raw_id_fields, *_keys_to_long_tables(written, plain, model)]
            body = {"__module__": written.__module__, "raw_id_fields": by_id}
            return type(written.__name__, bases, body)
    return written


def _keys_to_long_tables(written: Any, plain: Any, model: Any) -> list[str]:
    """A drop-down of every customer or order is too long to open, unless the page narrows it."""
    may_narrow = ["form", "formfield_for_foreignkey"]
    if any(getattr(written, name) is not getattr(plain, name) for name in may_narrow):
        return []
    chosen = {*written.raw_id_fields, *written.autocomplete_fields, *written.radio_fields}
    return [
        field.name
        for field in model._meta.get_fields()
        if isinstance(field, ForeignKey)
        and field.remote_field.model._meta.label in _LONG_TABLES
        and not (field.name in chosen or field.remote_field.limit_choices_to)
    ]

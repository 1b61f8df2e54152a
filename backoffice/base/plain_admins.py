"""Gives the theme to pages that were written for Django's own admin.

Without it their inputs have no style, and their list's actions have no button.
"""

from typing import Any

from django.apps import apps
from django.contrib import admin
from django.contrib.contenttypes import admin as generic
from unfold import admin as unfold

_THEMED = {
    admin.ModelAdmin: unfold.ModelAdmin,
    admin.TabularInline: unfold.TabularInline,
    admin.StackedInline: unfold.StackedInline,
    generic.GenericTabularInline: unfold.GenericTabularInline,
    generic.GenericStackedInline: unfold.GenericStackedInline,
}


def theme_plain_admins() -> None:
    for model in filter(admin.site.is_registered, apps.get_models()):
        written = type(admin.site.get_model_admin(model))
        if (themed := _themed(written)) is not written:
            admin.site.unregister(model)
            admin.site.register(model, themed)
        page: Any = admin.site.get_model_admin(model)
        if (inlines := [_themed(each) for each in page.inlines]) != list(page.inlines):
            page.inlines = inlines


def _themed(written: Any) -> Any:
    for plain, themed in _THEMED.items():
        if written is plain:
            return themed
        if issubclass(written, plain) and not issubclass(written, themed):
            return type(written.__name__, (written, themed), {"__module__": written.__module__})
    return written

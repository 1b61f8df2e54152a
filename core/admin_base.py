"""What the shop's admin pages share."""

from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import messages
from django.db import IntegrityError
from django.db.models import Field, QuerySet
from django.forms import ModelForm
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from unfold.admin import ModelAdmin
from unfold.paginator import InfinitePaginator

from core.currency import fix_currency
from core.db import bounded_transaction
from core.errors import ShopError
from core.forms import MoneyField

_COLLIDED = "Nothing was saved: it clashes with a change made a moment ago. Look again."


class ShopFieldsMixin:
    """Edits `money_fields` as 12.50, though they hold 1250."""

    money_fields: Iterable[str] = ()

    def formfield_for_dbfield(self, db_field: Field, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name in self.money_fields:
            described = {"help_text": db_field.help_text} if db_field.help_text else {}
            label = str(db_field.verbose_name).capitalize()
            field = MoneyField(label=label, required=not db_field.blank, **described)
        else:
            field = super().formfield_for_dbfield(db_field, request, **kwargs)  # type: ignore[misc]
        if field and not db_field.many_to_many:
            # "Edited" then means against what the page showed, not against what a colleague saved.
            field.show_hidden_initial = True
        return field


class ShopAdmin(ShopFieldsMixin, ModelAdmin):
    """Bounds its waits, shows refusals as messages, and writes only the fields that were edited."""

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._bounded(super().changeform_view, request, *args, **kwargs)

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return self._bounded(super().delete_view, request, *args, **kwargs)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> None:
        with bounded_transaction():
            super().delete_queryset(request, queryset)

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if self.money_fields:
            fix_currency()
        # Writing every column would put back counters that moved since the row was read.
        obj.save(update_fields=edited_fields(form) if change else None)

    def _bounded(
        self, view: Callable[..., HttpResponse], request: HttpRequest, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if request.method != "POST":
            return view(request, *args, **kwargs)
        try:
            with bounded_transaction():
                return view(request, *args, **kwargs)
        except ShopError as refusal:
            messages.error(request, refusal.detail)
        except IntegrityError:
            messages.error(request, _COLLIDED)
        return HttpResponseRedirect(request.get_full_path())


class ReadOnlyMixin:
    """For records that only services write."""

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class LongListMixin:
    """Never counts the rows, which takes longer the more there are."""

    paginator: Any = InfinitePaginator
    show_full_result_count: Any = False


def edited_fields(form: ModelForm) -> list[str]:
    columns = {field.name for field in form.instance._meta.concrete_fields}
    return [name for name in form.changed_data if name in columns]


def act_on_each(
    request: HttpRequest, records: Iterable[Any], act: Callable[[Any], object], *, done: str
) -> None:
    """Each record has a transaction of its own, so a refusal stops only that one."""
    count = 0
    for record in records:
        try:
            act(record)
            count += 1
        except ShopError as refusal:
            messages.error(request, refusal.detail)
    if count:
        messages.success(request, f"{done}: {count}.")

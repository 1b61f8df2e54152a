"""What a deletion would take with it, counted by the database.

Django's own confirmation loads and names every row, which takes as long as there are rows.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.contrib.admin import AdminSite
from django.db import models
from django.db.models import Model, QuerySet
from django.http import HttpRequest
from django.urls import NoReverseMatch, reverse
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import gettext as _

NAMED = 20

_FOLLOWED = (models.CASCADE, models.PROTECT, models.RESTRICT)


class Consequences(NamedTuple):
    """In the order of `ModelAdmin.get_deleted_objects`."""

    named: list[str]
    counts: dict[Any, int]
    forbidden: set[Any]
    protected: list[str]


def consequences(site: AdminSite, request: HttpRequest, records: list[Model]) -> Consequences:
    found = Consequences([], {}, set(), [])
    if not records:
        return found
    chosen = type(records[0])._base_manager.filter(pk__in=[each.pk for each in records])
    reached: dict[Any, dict[Any, QuerySet[Any]]] = {rule: {} for rule in _FOLLOWED}
    for rule, rows in [(models.CASCADE, chosen), *_dependants(chosen)]:
        earlier = reached[rule].get(rows.model)
        reached[rule][rows.model] = rows if earlier is None else earlier | rows
    going = reached[models.CASCADE]
    for model, rows in going.items():
        found.counts[model._meta.verbose_name_plural] = count = rows.count()
        some = records if model is chosen.model else _first(rows)
        found.named.extend(_names(site, some, count))
        if site.is_registered(model):
            may_delete = site.get_model_admin(model).has_delete_permission
            if not all(may_delete(request, each) for each in some):
                found.forbidden.add(model._meta.verbose_name)
    for rule in (models.PROTECT, models.RESTRICT):
        for model, rows in reached[rule].items():
            is_excused = rule is models.RESTRICT and model in going
            staying = rows.exclude(pk__in=going[model]) if is_excused else rows
            found.protected.extend(_names(site, _first(staying), staying.count()))
    return found


def _dependants(rows: QuerySet[Any]) -> Iterator[tuple[Any, QuerySet[Any]]]:
    """The rows that point at these or at what goes with them, each with its `on_delete`."""
    relations: Any = rows.model._meta.get_fields(include_hidden=True)
    for relation in relations:
        if (rule := getattr(relation, "on_delete", None)) not in _FOLLOWED:
            continue
        pointing = {f"{relation.field.name}__in": rows}
        others = relation.related_model._base_manager.filter(**pointing)
        if others.exists():
            yield rule, others
            if rule is models.CASCADE:
                yield from _dependants(others)


def _first(rows: QuerySet[Any]) -> list[Model]:
    """With the records that their names may be made of."""
    parents = [field.name for field in rows.model._meta.concrete_fields if field.is_relation]
    return list(rows.order_by("pk").prefetch_related(*parents)[:NAMED])


def _names(site: AdminSite, records: list[Model], count: int) -> list[str]:
    names = [_name(site, each) for each in records[:NAMED]]
    if count > len(names):
        names.append(_("And %(count)d more.") % {"count": count - len(names)})
    return names


def _name(site: AdminSite, record: Model) -> str:
    opts = record._meta
    kind = capfirst(opts.verbose_name)
    try:
        url = reverse(f"{site.name}:{opts.app_label}_{opts.model_name}_change", args=[record.pk])
    except NoReverseMatch:
        return f"{kind}: {record}"
    return format_html('{}: <a href="{}">{}</a>', kind, url, record)

"""The rows that a shop's own apps keep about a user, when that user goes."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from django.apps import apps
from django.db import IntegrityError, models, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from accounts.models import FormerGuest, User
from core.own_apps import own_apps

_FORBIDDING = (models.PROTECT, models.RESTRICT, models.DO_NOTHING)

# A foreign key to the user, and some rows that have it.
_Rows = tuple[Any, QuerySet[Any]]


def move_own_rows(*, guest_id: int, account_id: int) -> None:
    """A row that clashes with one of the account's stays with the guest, who is kept for it."""
    if not _move(_rows_of(guest_id), to=account_id):
        FormerGuest.objects.update_or_create(guest_id=guest_id, defaults={"account_id": account_id})


def move_rows_of_orders(order_ids: Collection[int], *, guest_id: int, account_id: int) -> None:
    _move(_rows_of_orders(order_ids, guest_id), to=account_id)


def erase_rows_of_orders(order_ids: Collection[int], *, guest_id: int) -> None:
    """For a guest who stays. Their rows about these orders fare as if the guest had gone."""
    if found := list(_rows_of_orders(order_ids, guest_id)):
        stand_in = User.objects.create(email=None, is_active=False)
        _move(found, to=stand_in.pk)
        detach_protected_rows([stand_in.pk])
        stand_in.delete()


def _rows_of(user_id: int) -> Iterator[_Rows]:
    for key in _own_keys_to(User):
        yield key, key.model._base_manager.filter(**{key.attname: user_id})


def _rows_of_orders(order_ids: Collection[int], user_id: int) -> Iterator[_Rows]:
    for key, rows in _rows_of(user_id):
        for to_order in _own_keys_to(apps.get_model("orders.Order")):
            if issubclass(key.model, to_order.model):
                yield key, rows.filter(**{f"{to_order.attname}__in": order_ids})


def _move(found: Iterable[_Rows], *, to: int) -> bool:
    """Whether all of them could."""
    has_moved_all = True
    for key, rows in found:
        for pk in list(rows.values_list("pk", flat=True)):
            try:
                with transaction.atomic():
                    rows.filter(pk=pk).update(**{key.attname: to})
            except IntegrityError:
                has_moved_all = False
    return has_moved_all


def detach_protected_rows(user_ids: Collection[int]) -> None:
    """Rows that may not be deleted pass to a user who names nobody and cannot sign in."""
    for user_id in list(_protected(User.objects.filter(pk__in=user_ids))):
        nobody = User.objects.create(email=None, is_active=False)
        for key in _own_keys_to(User):
            _staying(key).filter(**{key.attname: user_id}).update(**{key.attname: nobody.pk})


def without_protected(users: QuerySet[User]) -> QuerySet[User]:
    return users.exclude(_is_protected(User)).exclude(pk__in=FormerGuest.objects.values("guest"))


def _protected(users: QuerySet[User]) -> QuerySet[User, Any]:
    return users.filter(_is_protected(User)).values_list("pk", flat=True)


def _is_protected(model: Any, seen: tuple[Any, ...] = ()) -> Q:
    found = Q(pk__in=[])
    for key in _own_keys_to(model):
        if key not in seen:
            pointing = {key.attname: OuterRef(key.target_field.attname)}
            found |= Q(Exists(_staying(key, seen).filter(**pointing)))
    return found


def _staying(key: Any, seen: tuple[Any, ...] = ()) -> QuerySet[Any]:
    """The rows with this foreign key that would stop the deletion of what they point at."""
    rows: QuerySet[Any] = key.model._base_manager.all()
    if key.remote_field.on_delete is models.CASCADE:
        return rows.filter(_is_protected(key.model, (*seen, key)))
    return rows if key.remote_field.on_delete in _FORBIDDING else rows.none()


def _own_keys_to(model: Any) -> Iterator[Any]:
    for app in own_apps():
        for each in app.get_models(include_auto_created=True):
            for field in each._meta.get_fields(include_parents=False):
                target: Any = isinstance(field, models.ForeignKey) and field.related_model
                if target and target._meta.concrete_model is model and not each._meta.proxy:
                    yield field

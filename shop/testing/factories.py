"""Rows for a test to start from. Prices are in minor units."""

import shop.testing.needs_django  # noqa: F401

# isort: split
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

from django.contrib.auth.models import Group, Permission
from django.db import transaction
from rest_framework.test import APIClient

from accounts.models import User
from accounts.tokens import access_token_for
from backoffice.roles import create_roles
from catalog.listing import refresh_listing
from catalog.models import Product, SetPart, Variant
from coupons.models import Claim, Coupon
from inventory.models import Stock
from inventory.services import create_stock

Wanted = Variant | tuple[Variant, int]

_numbers = count(1)


def make_customers(how_many: int) -> list[User]:
    return User.objects.bulk_create(
        User(email=f"customer{next(_numbers)}@example.com") for _ in range(how_many)
    )


def make_customer() -> User:
    return make_customers(1)[0]


def make_staff(permissions: Iterable[str] | None = None, *, role: str = "") -> User:
    """A superuser, or staff with only a role or permissions such as "catalog.view_product"."""
    is_owner = permissions is None and not role
    user = User.objects.create(
        email=f"staff{next(_numbers)}@example.com", is_staff=True, is_superuser=is_owner
    )
    if role:
        create_roles()
        user.groups.add(Group.objects.get(name=role))
    for permission in permissions or []:
        app, name = permission.split(".")
        user.user_permissions.add(
            Permission.objects.get(content_type__app_label=app, codename=name)
        )
    return user


def api_client(user: User | None = None) -> APIClient:
    client = APIClient()
    if user:
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {access_token_for(user)}")
    return client


def make_product(**fields: Any) -> Product:
    number = next(_numbers)
    return Product.objects.create(
        **{"handle": f"item-{number}", "title": f"Item {number}", **fields}
    )


def make_variant(
    *,
    stock: Stock | int | None = 10,
    price: int = 1000,
    product: Product | None = None,
    **fields: Any,
) -> Variant:
    """`stock` is a number of units, an existing row to share, or None for not counted."""
    product = product or make_product()
    with transaction.atomic():
        if isinstance(stock, int):
            [stock] = create_stock([stock], cause="test", actor="test", reason="Opening stock")
        variant = Variant.objects.create(product=product, price=price, stock=stock, **fields)
        refresh_listing([product.pk])
    return variant


def make_set(*parts: Wanted, price: int = 3000, **fields: Any) -> Variant:
    """`parts` are variants, or (variant, quantity) pairs."""
    variant = make_variant(stock=None, price=price, is_set=True, **fields)
    pairs = (each if isinstance(each, tuple) else (each, 1) for each in parts)
    SetPart.objects.bulk_create(SetPart(set=variant, variant=v, quantity=n) for v, n in pairs)
    return variant


def make_coupon(*, claimed_by: Sequence[User] = (), **fields: Any) -> Coupon:
    if "percent_off" not in fields:
        fields.setdefault("amount_off", 500)
    fields.setdefault("code", f"SAVE{next(_numbers)}")
    coupon = Coupon.objects.create(issued=len(claimed_by), **fields)
    Claim.objects.bulk_create(Claim(customer=customer, coupon=coupon) for customer in claimed_by)
    return coupon


def counters(variant: Variant) -> tuple[int, int, int, int]:
    """(total, reserved, sold, shipped) as the database has them now."""
    assert variant.stock, "Its stock is not counted."
    variant.stock.refresh_from_db()
    return (variant.stock.total, variant.stock.reserved, variant.stock.sold, variant.stock.shipped)

"""The staff groups that every shop has. `migrate` makes them, and grants what is added here."""

from typing import Any

from django.apps import apps as installed_apps
from django.contrib.auth import get_permission_codename
from django.contrib.auth.management import create_permissions
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction


def _view(*models: str) -> list[str]:
    return [model.replace(".", ".view_") for model in models]


def _manage(*models: str) -> list[str]:
    verbs = ["view", "add", "change", "delete"]
    return [model.replace(".", f".{verb}_") for model in models for verb in verbs]


_CATALOGUE = ["catalog.product", "catalog.variant", "catalog.productimage"]
_SALES = [
    "orders.order",
    "orders.return",
    "payments.payment",
    "payments.refund",
    "invoices.invoice",
]

ROLES = {
    # Without `orders.view_order`, which shows amounts and revenue.
    "Packer": ["orders.fulfil_order", *_view("inventory.stock")],
    "Support": [
        *("orders.change_order", "orders.fulfil_order", "orders.change_return"),
        *_view(*_SALES, *_CATALOGUE, "inventory.stock"),
        *_view("accounts.user", "coupons.coupon", "coupons.claim"),
        *_view("catalog.promotion"),
        *_view("catalog.drop", "drops.raffle", "drops.entry", "drops.place"),
        *("drops.change_entry", "drops.change_place"),
        *("audience.view_contact", "audience.change_contact"),
    ],
    "Merchandiser": [
        "inventory.change_stock",
        *_manage(*_CATALOGUE, "catalog.brand", "coupons.coupon"),
        *_manage("catalog.promotion"),
        *_manage("drops.raffle", "catalog.collection", "branding.page"),
        *_manage("branding.homesection", "branding.sizeguide", "branding.redirect"),
        *_view("drops.entry", "drops.place"),
        *_manage("catalog.drop", "catalog.earlyaccess"),
        *("audience.view_contact", "audience.add_contact", "audience.change_contact"),
        *_manage("newsletter.announcement"),
        *("branding.view_mailwords", "branding.change_mailwords"),
        *_view("inventory.stock", "inventory.ledgerentry", "coupons.claim", "likes.like"),
    ],
    "Accountant": [
        *_view(*_SALES, "payments.moneyentry", "orders.taxrate", "orders.shippingmethod"),
        *_view("inventory.stock", "inventory.ledgerentry", "coupons.coupon", "coupons.claim"),
    ],
}


def grant(role: str, *permissions: str) -> None:
    """For `AppConfig.ready` of a shop's own app. The next `migrate` gives them to the role."""
    if role not in ROLES:
        raise ImproperlyConfigured(f"{role!r} is none of the roles: {', '.join(ROLES)}.")
    known = {name for model in installed_apps.get_models() for name in _permissions_of(model)}
    for permission in permissions:
        if permission not in known:
            raise ImproperlyConfigured(f"No model has the permission {permission!r}.")
        if permission not in ROLES[role]:
            ROLES[role].append(permission)


def _permissions_of(model: Any) -> list[str]:
    meta = model._meta
    usual = [get_permission_codename(action, meta) for action in meta.default_permissions]
    return [f"{meta.app_label}.{name}" for name in [*usual, *dict(meta.permissions)]]


def create_roles(*, apps: Any = installed_apps, **kwargs: Any) -> None:
    """Each permission is granted once, so one that the merchant took away stays away."""
    try:
        role_model = apps.get_model("backoffice", "StaffRole")
    except LookupError:
        return  # The database was migrated to a point before there were roles.
    for app in installed_apps.get_app_configs():
        create_permissions(app, verbosity=0, apps=apps)  # Django makes them only after this runs.
    stored = apps.get_model("auth", "Permission").objects.select_related("content_type")
    permissions = {f"{each.content_type.app_label}.{each.codename}": each for each in stored}
    with transaction.atomic():
        for name, wanted in ROLES.items():
            if not (role := role_model.objects.filter(name=name).first()):
                group, created = apps.get_model("auth", "Group").objects.get_or_create(name=name)
                if not created:
                    continue  # The merchant's own group.
                role = role_model(name=name, group=group)
            new = [each for each in wanted if each in permissions and each not in role.granted]
            role.group.permissions.add(*(permissions[each] for each in new))
            role.granted += new
            role.save()

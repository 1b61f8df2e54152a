"""The admin's sidebar, in a merchant's words. Each entry shows only to staff who may open it."""

from typing import Any

from django.apps import apps
from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from spreadsheets.admin.downloads import downloads_open_to
from spreadsheets.kinds import kinds_open_to

# Title, icon and model.
_SECTIONS: dict[Any, list[tuple[Any, str, str]]] = {
    "Sales": [
        ("Orders", "receipt_long", "orders.order"),
        ("Returns", "assignment_return", "orders.return"),
        ("Payments", "credit_card", "payments.payment"),
        ("Refunds", "undo", "payments.refund"),
        ("Coupons", "sell", "coupons.coupon"),
        ("Raffles", "casino", "drops.raffle"),
        ("Raffle entries", "confirmation_number", "drops.entry"),
        ("Waitlists", "hourglass_top", "drops.place"),
    ],
    "Catalogue": [
        ("Products", "apparel", "catalog.product"),
        (_("Collections"), "collections_bookmark", "catalog.collection"),
        ("Stock", "inventory_2", "catalog.variant"),
        ("Stock ledger", "history", "inventory.ledgerentry"),
        ("Early access", "key", "catalog.earlyaccess"),
        ("Brands", "verified", "catalog.brand"),
        ("Likes", "favorite", "likes.like"),
    ],
    "Settings": [
        ("Branding", "palette", "branding.branding"),
        (_("Pages"), "article", "branding.page"),
        ("Shipping", "local_shipping", "orders.shippingmethod"),
        ("Tax", "percent", "orders.taxrate"),
        ("Accounts", "person", "accounts.user"),
        (_("Personal data"), "shield_person", "privacy.erasure"),
        ("Staff groups", "group", "auth.group"),
        ("API keys", "key", "accounts.apikey"),
        ("Webhooks", "webhook", "core.webhookendpoint"),
        ("Deliveries", "outbox", "core.delivery"),
    ],
}


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    home = [{"title": "Dashboard", "icon": "monitoring", "link": reverse("admin:index")}]
    sections: list[dict[str, Any]] = [{"items": home}]
    for heading, entries in _SECTIONS.items():
        items = [
            {"title": title, "icon": icon, "link": _list_of(model)}
            for title, icon, model in entries
            if admin.site.get_model_admin(apps.get_model(model)).has_view_permission(request)
        ]
        sections += [{"title": heading, "items": items}] if items else []
    if files := _file_pages(request):
        sections.insert(3, {"title": "Files", "items": files})
    return sections


def _file_pages(request: HttpRequest) -> list[dict[str, Any]]:
    pages = [
        ("Import", "upload", _list_of("shop.fileimport"), kinds_open_to(request)),
        ("Export", "download", reverse("admin:shop_exports"), downloads_open_to(request)),
    ]
    # The exports' address starts with the imports', so the theme would light both.
    here = max((link for _, _, link, _ in pages if request.path.startswith(link)), default="")
    return [
        {"title": title, "icon": icon, "link": link, "active": link == here}
        for title, icon, link, allowed in pages
        if allowed
    ]


def _list_of(model: str) -> str:
    return reverse(f"admin:{model.replace('.', '_')}_changelist")

"""The admin's sidebar, in a merchant's words. Each entry shows only to staff who may open it."""

from typing import Any

from django.apps import apps
from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from backoffice.files.downloads import downloads_open_to
from core.own_apps import own_apps
from spreadsheets.kinds import kinds_open_to

# Title, icon and model.
_SECTIONS: dict[Any, list[tuple[Any, str, str]]] = {
    _("Sales"): [
        (_("Drops"), "bolt", "catalog.drop"),
        (_("Orders"), "receipt_long", "orders.order"),
        (_("Returns"), "assignment_return", "orders.return"),
        (_("Payments"), "credit_card", "payments.payment"),
        (_("Refunds"), "undo", "payments.refund"),
        (_("Invoices"), "description", "invoices.invoice"),
        (_("Promotions"), "timer", "catalog.promotion"),
        (_("Coupons"), "sell", "coupons.coupon"),
        (_("Raffles"), "casino", "drops.raffle"),
        (_("Raffle entries"), "confirmation_number", "drops.entry"),
        (_("Waitlists"), "hourglass_top", "drops.place"),
    ],
    _("Catalogue"): [
        (_("Products"), "apparel", "catalog.product"),
        (_("Collections"), "collections_bookmark", "catalog.collection"),
        (_("Size guides"), "straighten", "branding.sizeguide"),
        (_("Stock"), "inventory_2", "catalog.variant"),
        (_("Stock ledger"), "history", "inventory.ledgerentry"),
        (_("Early access"), "key", "catalog.earlyaccess"),
        (_("Brands"), "verified", "catalog.brand"),
        (_("Likes"), "favorite", "likes.like"),
    ],
    _("Audience"): [
        (_("Customers"), "groups", "audience.contact"),
        (_("Announcements"), "campaign", "newsletter.announcement"),
    ],
    _("Settings"): [
        (_("Branding"), "palette", "branding.branding"),
        (_("Home page"), "home", "branding.homesection"),
        (_("Pages"), "article", "branding.page"),
        (_("Your words in mails"), "mail", "branding.mailwords"),
        (_("Redirects"), "alt_route", "branding.redirect"),
        (_("Shipping"), "local_shipping", "orders.shippingmethod"),
        (_("Courier layouts"), "table_view", "spreadsheets.courierlayout"),
        (_("Tax"), "percent", "orders.taxrate"),
        (_("Accounts"), "person", "accounts.user"),
        (_("Personal data"), "shield_person", "privacy.erasure"),
        (_("Staff groups"), "group", "auth.group"),
        (_("API keys"), "key", "accounts.apikey"),
        (_("Webhooks"), "webhook", "core.webhookendpoint"),
        (_("Deliveries"), "outbox", "core.delivery"),
    ],
}


def navigation(request: HttpRequest) -> list[dict[str, Any]]:
    home = [{"title": _("Dashboard"), "icon": "monitoring", "link": reverse("admin:index")}]
    sections: list[dict[str, Any]] = [{"items": home}]
    for heading, entries in _SECTIONS.items():
        items = [
            {"title": title, "icon": icon, "link": _list_of(model)}
            for title, icon, model in entries
            if admin.site.get_model_admin(apps.get_model(model)).has_view_permission(request)
        ]
        sections += [{"title": heading, "items": items}] if items else []
    if files := _file_pages(request):
        sections.insert(4, {"title": _("Files"), "items": files})
    return sections + _own_sections(request)


def _own_sections(request: HttpRequest) -> list[dict[str, Any]]:
    """One for each of the shop's own apps, with what Django's index page would list."""
    sections = []
    for app in own_apps():
        items = [
            {"title": page["name"], "icon": _icon_of(page["model"]), "link": link}
            for listed in admin.site.get_app_list(request, app.label)
            for page in listed["models"]
            if (link := page["admin_url"] or page["add_url"])
        ]
        sections += [{"title": app.verbose_name, "items": items}] if items else []
    return sections


def _icon_of(model: Any) -> str:
    return getattr(admin.site.get_model_admin(model), "menu_icon", "extension")


def _file_pages(request: HttpRequest) -> list[dict[str, Any]]:
    pages = [
        (_("Import"), "upload", _list_of("spreadsheets.fileimport"), kinds_open_to(request)),
        (_("Export"), "download", reverse("admin:shop_exports"), downloads_open_to(request)),
    ]
    # The exports' address starts with the imports', so the theme would light both.
    here = max(
        (link for _title, _icon, link, _allowed in pages if request.path.startswith(link)),
        default="",
    )
    return [
        {"title": title, "icon": icon, "link": link, "active": link == here}
        for title, icon, link, allowed in pages
        if allowed
    ]


def _list_of(model: str) -> str:
    return reverse(f"admin:{model.replace('.', '_')}_changelist")

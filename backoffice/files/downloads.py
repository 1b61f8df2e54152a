"""The page of exports, each behind the permission to see what is in it."""

from collections.abc import Callable
from contextlib import ExitStack
from io import BytesIO
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from typing import Any, NamedTuple

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import FileResponse, HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.utils import timezone
from django.utils.text import format_lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from backoffice.base.submissions import form_token
from core.db import release_connection
from core.errors import Invalid, WrongState
from core.permissions import has_any_perm
from invoices.selectors import VIEW_INVOICES
from orders.permissions import SEE_AMOUNTS
from spreadsheets.catalog import export_products, export_stock
from spreadsheets.couriers.layouts import layout_names
from spreadsheets.couriers.sheets import courier_sheet
from spreadsheets.customers import export_customers
from spreadsheets.invoices import export_invoices
from spreadsheets.orders import export_money, export_orders, pick_list
from spreadsheets.orders.packing_slips import open_pick_lists, orders_being_packed, packing_slips
from spreadsheets.redirects import export_redirects
from spreadsheets.tables import Rows, csv_chunks
from spreadsheets.tables.writer import local_time

# Orders are moved while the browser waits, so a longer queue is taken in several lists.
PICK_LIST_ORDERS = 2000
MOST_WARNINGS = 50


class Document(NamedTuple):
    """A download that is not one of the shop's own CSV files."""

    name: str
    content: bytes
    extension: str


class Choice(NamedTuple):
    """A list to choose from, beside the button."""

    name: str
    label: StrOrPromise
    options: Callable[[], list[tuple[object, str]]]


class Download(NamedTuple):
    title: StrOrPromise
    about: StrOrPromise
    permission: str
    rows: Callable[[HttpRequest], StreamingHttpResponse | Rows | Document]
    button: StrOrPromise = gettext_lazy("Download")
    month: str = ""  # "required" or "optional", if it asks for one.
    or_permission: str = ""  # A narrower one that is also enough.
    choice: Choice | None = None


def _month(request: HttpRequest) -> str:
    return request.POST.get("month", "").strip()


def _pick_list(request: HttpRequest, **options: Any) -> Rows | Document:
    options["actor"] = request.user.get_username()
    if layout := request.POST.get("layout"):
        return _courier_sheet(request, layout, options)
    picked = pick_list(**options)
    _tell_left_out(request, picked.left_out)
    rows = iter(picked.rows)
    start = list(islice(rows, 2))
    _require_orders(len(start) > 1, options)
    return chain(start, rows)


def _courier_sheet(request: HttpRequest, layout: str, options: dict[str, Any]) -> Document:
    with_amounts = has_any_perm(request.user, SEE_AMOUNTS)
    sheet = courier_sheet(layout=layout, with_amounts=with_amounts, **options)
    _tell_left_out(request, sheet.left_out)
    for warning in sheet.warnings[:MOST_WARNINGS]:
        messages.warning(request, warning)
    _require_orders(sheet.parcels > 0, options)
    return Document(layout, sheet.content, sheet.extension)


def _tell_left_out(request: HttpRequest, reasons: list[str]) -> None:
    for reason in reasons:
        messages.warning(request, _("Left off the pick list: %(reason)s") % {"reason": reason})


def _require_orders(has_any: bool, options: dict[str, Any]) -> None:
    if not (has_any or options.get("dry_run") or options.get("reprint")):
        raise WrongState(
            _("No paid order is waiting. The reprint lists the orders that are being packed.")
        )


def _start_packing(request: HttpRequest) -> Rows | Document:
    return _pick_list(request, limit=PICK_LIST_ORDERS, request_id=form_token(request))


def _layouts() -> list[tuple[object, str]]:
    sheets = [(name, _("Courier sheet: %(name)s") % {"name": name}) for name in layout_names()]
    return [("", _("A row for each line")), *sheets]


def slips_document(
    request: HttpRequest, order_ids: list[int], pick_list: int | None = None
) -> Document:
    if len(order_ids) > PICK_LIST_ORDERS:
        text = _("Print up to %(most)d packing slips at a time.")
        raise Invalid(text % {"most": PICK_LIST_ORDERS})
    slips = packing_slips(order_ids, pick_list=pick_list)
    for reason in slips.left_out[:MOST_WARNINGS]:
        messages.warning(request, _("No packing slip: %(reason)s") % {"reason": reason})
    return Document("packing-slips", slips.content, "pdf")


def _slips_of_a_list(request: HttpRequest) -> Document:
    chosen = request.POST.get("pick_list", "")
    if chosen and not (chosen.isdecimal() and len(chosen) < 19):
        raise Invalid(_("There is no such export."))
    number = int(chosen) if chosen else None
    return slips_document(request, orders_being_packed(number), number)


def _pick_lists() -> list[tuple[object, str]]:
    text = _("Pick list of %(time)s (orders: %(count)d)")
    lists = [
        (each.id, text % {"time": local_time(each.made_at), "count": each.orders})
        for each in open_pick_lists()
    ]
    return [("", _("Everything that is being packed")), *lists]


_LAYOUT = Choice("layout", gettext_lazy("Courier layout"), _layouts)


def _invoices(request: HttpRequest) -> StreamingHttpResponse:
    chunks = export_invoices(month=_month(request))
    headers = {"Content-Disposition": f'attachment; filename="invoices-{_month(request)}.zip"'}
    return StreamingHttpResponse(chunks, content_type="application/zip", headers=headers)


DOWNLOADS = {
    "products": Download(
        gettext_lazy("Products"),
        gettext_lazy("The catalogue in Shopify's format. Edit it, and import it again."),
        "catalog.view_product",
        lambda request: export_products(),
    ),
    "count-sheet": Download(
        gettext_lazy("Count sheet"),
        gettext_lazy("What should be on the shelf. Fill in the counted column, and import it."),
        "inventory.view_stock",
        lambda request: export_stock(),
    ),
    "pick-list-preview": Download(
        gettext_lazy("Pick list: preview"),
        gettext_lazy("The paid orders that the next pick list would take. Moves nothing."),
        "orders.view_order",
        lambda request: _pick_list(request, limit=PICK_LIST_ORDERS, dry_run=True),
        or_permission="orders.fulfil_order",
        choice=_LAYOUT,
    ),
    "pick-list": Download(
        gettext_lazy("Pick list"),
        format_lazy(
            gettext_lazy(
                "Moves the oldest {count:,} paid orders to packing, after which "
                "customers cannot cancel them. Fill in the tracking numbers, and import it. "
                "Reload this page for the next list."
            ),
            count=PICK_LIST_ORDERS,
        ),
        "orders.change_order",
        _start_packing,
        button=gettext_lazy("Start packing and download"),
        or_permission="orders.fulfil_order",
        choice=_LAYOUT,
    ),
    "pick-list-reprint": Download(
        gettext_lazy("Pick list: reprint"),
        gettext_lazy("Everything that is being packed, with any change since it was picked."),
        "orders.view_order",
        lambda request: _pick_list(request, reprint=True),
        or_permission="orders.fulfil_order",
        choice=_LAYOUT,
    ),
    "packing-slips": Download(
        gettext_lazy("Packing slips"),
        gettext_lazy("A page for each parcel, in its buyer's language and without prices."),
        "orders.view_order",
        _slips_of_a_list,
        or_permission="orders.fulfil_order",
        choice=Choice("pick_list", gettext_lazy("Pick list"), _pick_lists),
    ),
    "orders": Download(
        gettext_lazy("Orders"),
        gettext_lazy("One row for each order line. Leave the month empty for all of them."),
        "orders.view_order",
        lambda request: export_orders(month=_month(request)),
        month="optional",
    ),
    "money": Download(
        gettext_lazy("Money"),
        gettext_lazy("A month's charges and refunds, with their tax and the gateway's references."),
        "payments.view_moneyentry",
        lambda request: export_money(month=_month(request)),
        month="required",
    ),
    "invoices": Download(
        gettext_lazy("Invoices"),
        gettext_lazy("A month's invoices and credit notes, with their tax by country and rate."),
        VIEW_INVOICES,
        _invoices,
        month="required",
    ),
    "customers": Download(
        gettext_lazy("Customers"),
        gettext_lazy("Everyone whom the shop knows, with their consent and tags."),
        "audience.view_contact",
        lambda request: export_customers(with_amounts=has_any_perm(request.user, SEE_AMOUNTS)),
    ),
    "redirects": Download(
        gettext_lazy("Redirects"),
        gettext_lazy("Old addresses and where they lead, in Shopify's format."),
        "branding.view_redirect",
        lambda request: export_redirects(),
    ),
}


def downloads_open_to(request: HttpRequest) -> dict[str, Download]:
    return {
        name: d
        for name, d in DOWNLOADS.items()
        if has_any_perm(request.user, [d.permission, d.or_permission or d.permission])
    }


def send_download(request: HttpRequest, name: str) -> HttpResponseBase:
    if name not in DOWNLOADS:
        raise Invalid(_("There is no such export."))
    if name not in downloads_open_to(request):
        raise PermissionDenied
    download = DOWNLOADS[name]
    rows = download.rows(request)
    if isinstance(rows, StreamingHttpResponse):
        return rows
    if isinstance(rows, Document):
        return document_response(rows)
    period = (download.month and _month(request)) or timezone.localdate()
    return csv_response(rows, f"{name}-{period}")


def document_response(document: Document) -> FileResponse:
    name = f"{document.name}-{timezone.localdate()}.{document.extension}"
    release_connection()
    return FileResponse(BytesIO(document.content), as_attachment=True, filename=name)


def csv_response(rows: Rows, name: str) -> FileResponse:
    """Written whole before it is sent, since a stream that broke off would look complete."""
    with ExitStack() as on_failure:
        file = on_failure.enter_context(SpooledTemporaryFile(2**20))
        for chunk in csv_chunks(rows):
            release_connection()  # A long export must not keep a connection from buyers.
            file.write(chunk.encode())
        on_failure.pop_all()
    file.seek(0)
    response = FileResponse(
        file, as_attachment=True, filename=f"{name}.csv", content_type="text/csv; charset=utf-8"
    )
    response.block_size = 2**16
    return response

"""The report's page, which follows the sale, and its download."""

from typing import Any

from django.contrib import admin
from django.core.cache import cache
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import path
from django.utils.translation import gettext as _

from backoffice.files.downloads import csv_response
from backoffice.reports import charts
from backoffice.reports.sheets import figure_rows, size_rows
from catalog.models import Drop, Product
from reports.permissions import may_see_reports, may_see_revenue
from reports.sales import Sale
from reports.selectors import Report, earlier_drops, report_of

# An open page asks every few seconds, and a large report would take that time from the buyers.
CACHED_FROM_PEOPLE, _CACHED_SECONDS = 1000, 15


def drop_report(request: HttpRequest, pk: int) -> HttpResponseBase:
    _require_permission(request)
    return _answer(request, Sale.of_drop(get_object_or_404(Drop, pk=pk)), f"drop-{pk}")


def product_report(request: HttpRequest, pk: int) -> HttpResponseBase:
    _require_permission(request)
    return _answer(request, Sale.of_product(get_object_or_404(Product, pk=pk)), f"product-{pk}")


def _require_permission(request: HttpRequest) -> None:
    if not may_see_reports(request.user):
        raise PermissionDenied


def _answer(request: HttpRequest, sale: Sale, name: str) -> HttpResponseBase:
    with_revenue = may_see_revenue(request.user)
    if request.GET.get("csv") == "sizes":
        return csv_response(size_rows(report_of(sale)), f"{name}-sizes")
    if request.GET.get("csv") == "figures":
        rows = figure_rows(report_of(sale), with_revenue=with_revenue)
        return csv_response(rows, f"{name}-figures")
    report, earlier = _recent_report(sale, name), earlier_drops(sale)
    context: dict[str, Any] = {
        **admin.site.each_context(request),
        "title": _("Report: %(title)s") % {"title": sale.title},
        "sale": sale,
        "report": report,
        "with_revenue": with_revenue,
        "products": charts.by_product(report),
        "funnel": charts.funnel(report),
        "buyers": charts.buyers(report),
        "countries": charts.countries(report),
        "sources": charts.sources(report),
        "drops": [report.summary(sale.drop), *earlier] if sale.drop and earlier else earlier,
    }
    return render(request, "admin/reports/report.html", context)


def _recent_report(sale: Sale, name: str) -> Report:
    report: Report | None = cache.get(key := f"report:{name}")
    if report is None:
        report = report_of(sale)
        if max(report.unmet, *report.funnel) >= CACHED_FROM_PEOPLE:
            cache.set(key, report, _CACHED_SECONDS)
    return report


app_name = "reports"
urlpatterns = [
    path("drops/<int:pk>/", admin.site.admin_view(drop_report), name="drop"),
    path("products/<int:pk>/", admin.site.admin_view(product_report), name="product"),
]

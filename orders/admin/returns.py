from functools import partial
from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from core.admin_base import LongListMixin, ReadOnlyMixin, ShopAdmin, act_on_each
from core.money import format_money
from orders import services
from orders.admin.orders import order_link, status_badge
from orders.models import Return


@admin.register(Return)
class ReturnAdmin(ReadOnlyMixin, LongListMixin, ShopAdmin):
    list_display = ["__str__", "of", "items", "refund", "reason", "state", "restocked"]
    list_display_links = None
    list_filter = ["status"]
    ordering = ["-id"]
    actions = ["approve_and_restock", "approve", "reject"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Return]:
        return super().get_queryset(request).prefetch_related("lines__line")

    @admin.display(description="Order")
    def of(self, return_: Return) -> str:
        return order_link(return_.order_id)

    @admin.display(description="Status")
    def state(self, return_: Return) -> str:
        return status_badge(return_)

    def items(self, return_: Return) -> str:
        return ", ".join(f"{each.quantity} x {each.line}" for each in return_.lines.all())

    def refund(self, return_: Return) -> str:
        return format_money(return_.amount)

    def has_decide_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("orders.change_return")

    @admin.action(description="Approve, refund and restock", permissions=["decide"])
    def approve_and_restock(self, request: HttpRequest, returns: QuerySet[Return]) -> None:
        _decide(request, returns, partial(services.approve_return, restock=True), "Approved")

    @admin.action(description="Approve and refund, without restocking", permissions=["decide"])
    def approve(self, request: HttpRequest, returns: QuerySet[Return]) -> None:
        _decide(request, returns, partial(services.approve_return, restock=False), "Approved")

    @admin.action(description="Reject", permissions=["decide"])
    def reject(self, request: HttpRequest, returns: QuerySet[Return]) -> None:
        _decide(request, returns, services.reject_return, "Rejected")


def _decide(request: HttpRequest, returns: QuerySet[Return], service: Any, done: str) -> None:
    actor = str(request.user)
    act_on_each(request, returns, lambda each: service(return_id=each.pk, actor=actor), done=done)

import json
from typing import Any

from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.timezone import localtime
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from backoffice.base.model_admin import LongListMixin, ReadOnlyMixin, ShopAdmin
from core.models import Delivery, WebhookEndpoint
from core.outbox.dispatching import resend


class EndpointForm(forms.ModelForm):
    topics = forms.MultipleChoiceField(
        label=gettext_lazy("Topics"),
        choices=lambda: [(topic, topic) for topic in settings.SHOP_EVENT_HANDLERS],
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
    )


@admin.register(WebhookEndpoint)
class WebhookEndpointAdmin(ShopAdmin):
    form = EndpointForm
    list_display = ["url", "topics", "active"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["secret"] if obj and self.has_change_permission(request) else []


@admin.register(Delivery)
class DeliveryAdmin(ReadOnlyMixin, LongListMixin, ShopAdmin):
    list_display = ["__str__", "event", "receiver", "status", "failures", "due_at"]
    list_filter = ["status", "endpoint"]
    list_select_related = ["event", "endpoint"]
    fields = ["event", "payload", "receiver", "message_id", "status", "due_at", "log"]
    actions = ["send_again"]
    most_deleted_at_once = 2000

    @admin.display(description=gettext_lazy("Receiver"))
    def receiver(self, delivery: Delivery) -> str:
        return str(delivery.endpoint or delivery.handler)

    @admin.display(description=gettext_lazy("Payload"))
    def payload(self, delivery: Delivery) -> str:
        return json.dumps(delivery.event.payload)

    @admin.display(description=gettext_lazy("Log"))
    def log(self, delivery: Delivery) -> str:
        attempts = delivery.attempts.all()
        rows = ((f"{localtime(each.created_at):%F %T}", each.result) for each in attempts)
        return format_html_join("", "<p>{} {}</p>", rows)

    def has_resend_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("core.change_delivery")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("core.delete_delivery")

    @admin.action(description=gettext_lazy("Send again"), permissions=["resend"])
    def send_again(self, request: HttpRequest, deliveries: QuerySet[Delivery]) -> None:
        # One that is queued may be on its way now, and queueing it again would send it twice.
        if count := resend(deliveries.exclude(status=Delivery.Status.PENDING, failures=0)):
            messages.success(request, _("Queued again: %(count)d.") % {"count": count})
        else:
            messages.warning(request, _("Nothing was changed: they are queued already."))

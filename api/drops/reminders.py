"""Asking for a mail shortly before a sale opens."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import signed_in_user
from api.audience.subscribing import RETRY_AFTER, NewSubscriberSerializer
from api.base.fields import IdField, represent, validated
from catalog.models import Product
from catalog.selectors import one_of, published_products
from catalog.services import MAX_VARIANTS
from core.errors import NotFound, Throttled
from drops import services
from drops.models import Reminder
from drops.next_steps import Sale, next_step
from drops.services.reminders import own_reminders, reminders_of, title_of_opening
from newsletter.confirmation_limits import network_limit
from newsletter.subscribing import ask_for_reminder


class ReminderSerializer(serializers.Serializer[Any]):
    product = serializers.IntegerField(
        allow_null=True, help_text="What to cancel it by. For a drop, one of its products."
    )
    drop = serializers.IntegerField(allow_null=True)
    title = serializers.CharField(allow_null=True, help_text="Null while it is not on show.")
    opens_at = serializers.DateTimeField(
        allow_null=True, help_text="Null while it is paused or not on show."
    )
    created_at = serializers.DateTimeField()


class NewReminderSerializer(serializers.Serializer[Any]):
    variants = serializers.ListField(
        child=IdField(),
        source="variant_ids",
        required=False,
        max_length=MAX_VARIANTS,
        help_text="The sizes that they are after, for the drop's report.",
    )


def _shown_products() -> QuerySet[Product]:
    return published_products().select_related("drop")


def _facts(reminder: Reminder, product_id: int | None, shown: Product | None) -> dict[str, Any]:
    return {
        "product": product_id,
        "drop": reminder.drop_id,
        "title": shown and title_of_opening(shown),
        "opens_at": shown and next_step(Sale.of(shown)).opens_at,
        "created_at": reminder.created_at,
    }


class ReminderList(ListAPIView[Any]):
    """Yours, the newest first. Each goes once its mail is sent."""

    queryset = Reminder.objects.none()
    serializer_class = ReminderSerializer

    def get_queryset(self) -> Any:
        return reminders_of(signed_in_user(self.request))

    def paginate_queryset(self, queryset: Any) -> Any:
        page: Any = super().paginate_queryset(queryset) or []
        shown = _shown_products().in_bulk({each.named_by for each in page} - {None})
        return [_facts(each, each.named_by, shown.get(each.named_by)) for each in page]


class OwnReminder(APIView):
    @extend_schema(responses=ReminderSerializer)
    def get(self, request: Request, product: int) -> Response:
        shown = one_of(_shown_products(), pk=product)
        if (reminder := own_reminders(signed_in_user(request), shown).first()) is None:
            raise NotFound(_("You have no reminder for it now."))
        return Response(represent(ReminderSerializer, _facts(reminder, product, shown)))

    @extend_schema(request=NewReminderSerializer, responses=ReminderSerializer)
    def put(self, request: Request, product: int) -> Response:
        """Any product of a drop leads to the drop's one reminder. It needs an opening ahead."""
        sizes = validated(NewReminderSerializer, request)
        services.add_reminder(customer=signed_in_user(request), product_id=product, **sizes)
        return self.get(request, product)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, product: int) -> Response:
        services.remove_reminder(customer=signed_in_user(request), product_id=product)
        return Response(status=204)


class ReminderByEmail(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]
    throttle_classes = []  # It has a narrower limit of its own.

    @extend_schema(request=NewSubscriberSerializer, responses={202: None}, parameters=[RETRY_AFTER])
    def post(self, request: Request, product: int) -> Response:
        """With no account. An address that was never confirmed is first mailed a link."""
        email = validated(NewSubscriberSerializer, request)["email"]
        try:
            ask_for_reminder(email=email, product_id=product, network=network_limit(request))
        except Throttled as refusal:
            return Response(status=202, headers={"Retry-After": str(refusal.retry_after)})
        return Response(status=202)

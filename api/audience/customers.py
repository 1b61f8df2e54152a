from typing import Any

from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.generics import ListAPIView, get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.models import User
from api.base.fields import validated
from api.base.staff import StaffView
from api.orders.inputs import AddressSerializer
from audience import customers
from audience.models import Contact
from audience.tags import MAX_TAGS
from core.permissions import has_any_perm
from orders.cart.saved_address import get_saved_address
from orders.customers.totals import load_totals
from orders.permissions import SEE_AMOUNTS

_SEE = ("audience.view_contact", "audience.change_contact")


class StaffSubscriberSerializer(serializers.ModelSerializer[Contact]):
    orders = serializers.IntegerField(source="totals.orders", help_text="With imported ones.")
    spend = serializers.SerializerMethodField(
        help_text="Less refunds, and with what was imported. Null if you may not see amounts."
    )
    bounce = serializers.CharField(allow_null=True, help_text="Why a mail server refused it.")

    class Meta:
        model = Contact
        fields = [
            *("id", "email", "name", "status", "tags", "source", "consented_at"),
            *("unsubscribed_at", "bounce", "orders", "spend", "created_at"),
        ]

    @extend_schema_field(serializers.IntegerField(allow_null=True))
    def get_spend(self, contact: Any) -> int | None:
        may_see = has_any_perm(self.context["request"].user, SEE_AMOUNTS)
        return contact.totals.spend if may_see else None


class SubscriberFiltersSerializer(serializers.Serializer[Any]):
    search = serializers.CharField(required=False, allow_blank=True, max_length=254)
    status = serializers.ChoiceField(Contact.Status.choices, required=False)
    tag = serializers.CharField(required=False, allow_blank=True)


class SubscriberChangesSerializer(serializers.Serializer[Any]):
    name = serializers.CharField(required=False, allow_blank=True, max_length=255)
    tags = serializers.ListField(child=serializers.CharField(), required=False, max_length=MAX_TAGS)
    status = serializers.ChoiceField(
        Contact.Status.choices, required=False, help_text="It can only become `unsubscribed`."
    )
    bounce = serializers.CharField(
        required=False, allow_blank=True, allow_null=True, help_text="Null clears it."
    )


@extend_schema(parameters=[SubscriberFiltersSerializer])
class StaffSubscriberList(StaffView, ListAPIView[Contact]):
    """Everyone whom the shop knows by address, subscribed or not, the newest first."""

    permissions = {"GET": _SEE}
    queryset = Contact.objects.none()
    serializer_class = StaffSubscriberSerializer

    def get_queryset(self) -> Any:
        filters = SubscriberFiltersSerializer(data=self.request.query_params)
        filters.is_valid(raise_exception=True)
        wanted = filters.validated_data
        found = customers.search_contacts(Contact.objects.all(), wanted.get("search", ""))
        if wanted.get("status"):
            found = found.filter(status=wanted["status"])
        if wanted.get("tag"):
            found = customers.with_tag(found, wanted["tag"])
        return customers.with_bounces(found)

    def paginate_queryset(self, queryset: Any) -> Any:
        load_totals(page := super().paginate_queryset(queryset) or [])
        return page


class StaffSubscriberDetail(StaffView):
    permissions = {"GET": _SEE, "PATCH": "audience.change_contact"}

    @extend_schema(responses=StaffSubscriberSerializer)
    def get(self, request: Request, id: int) -> Response:
        contact = get_object_or_404(customers.with_bounces(Contact.objects.all()), pk=id)
        load_totals([contact])
        return Response(StaffSubscriberSerializer(contact, context={"request": request}).data)

    @extend_schema(request=SubscriberChangesSerializer, responses=StaffSubscriberSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """Rename, tag or unsubscribe them, or clear a bounce. `tags` replace theirs."""
        changes = dict(validated(SubscriberChangesSerializer, request))
        clear_bounce = changes.pop("bounce", "") is None
        customers.update_contact(contact_id=id, clear_bounce=clear_bounce, **changes)
        return self.get(request, id)


class StaffCustomerSerializer(serializers.Serializer[User]):
    id = serializers.IntegerField()
    email = serializers.EmailField()
    is_active = serializers.BooleanField()
    created_at = serializers.DateTimeField(source="date_joined")
    subscriber = serializers.SerializerMethodField(help_text="Its id in `staff/subscribers/`.")
    address = serializers.SerializerMethodField(
        help_text="The saved one. Null if you may not see orders."
    )

    def get_subscriber(self, user: User) -> int | None:
        return Contact.objects.filter(email=user.email).values_list("pk", flat=True).first()

    @extend_schema_field(AddressSerializer(allow_null=True))
    def get_address(self, user: User) -> dict[str, str] | None:
        may_see = has_any_perm(self.context["request"].user, SEE_AMOUNTS)
        return get_saved_address(customer=user) if may_see else None


class StaffCustomerDetail(StaffView):
    permissions = {"GET": ("accounts.view_user", "accounts.change_user")}

    @extend_schema(responses=StaffCustomerSerializer)
    def get(self, request: Request, id: int) -> Response:
        """The account that an event names as its `customer`."""
        user = get_object_or_404(User.objects.filter(is_staff=False, email__isnull=False), pk=id)
        return Response(StaffCustomerSerializer(user, context={"request": request}).data)


urlpatterns = [
    path("staff/customers/<int:id>/", StaffCustomerDetail.as_view()),
    path("staff/subscribers/", StaffSubscriberList.as_view()),
    path("staff/subscribers/<int:id>/", StaffSubscriberDetail.as_view()),
]

"""Shipping methods for buyers to choose from. Staff keep them, and tax rates, in the admin."""

from typing import Any

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.permissions import AllowAny

from orders.api.inputs import CountryField
from orders.models import ShippingMethod
from orders.selectors import shipping_methods_to


class ShippingMethodSerializer(serializers.ModelSerializer[ShippingMethod]):
    class Meta:
        model = ShippingMethod
        fields = ["id", "name", "countries", "price", "free_above"]


class DestinationSerializer(serializers.Serializer[Any]):
    country = CountryField(required=False)


@extend_schema_view(get=extend_schema(parameters=[DestinationSerializer]))
class ShippingMethodList(ListAPIView[ShippingMethod]):
    permission_classes = [AllowAny]
    serializer_class = ShippingMethodSerializer

    def get_queryset(self) -> Any:
        country = DestinationSerializer().run_validation(self.request.query_params).get("country")
        methods = shipping_methods_to(country) if country else ShippingMethod.objects.all()
        return methods.order_by("price", "id")

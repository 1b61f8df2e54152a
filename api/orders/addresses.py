from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import signed_in_user
from api.base.fields import represent, validated
from api.orders.inputs import AddressSerializer
from core.errors import NotFound
from orders import services


class SavedAddressDetail(APIView):
    @extend_schema(responses=AddressSerializer)
    def get(self, request: Request) -> Response:
        """The customer's saved address. An order has it only if you send it with the order."""
        address = services.get_saved_address(customer=signed_in_user(request))
        if address is None:
            raise NotFound(_("No address has been saved."))
        return Response(represent(AddressSerializer, address))

    @extend_schema(request=AddressSerializer, responses=AddressSerializer)
    def put(self, request: Request) -> Response:
        address = validated(AddressSerializer, request)
        services.save_address(customer=signed_in_user(request), address=address)
        return Response(represent(AddressSerializer, address))

    @extend_schema(responses={204: None})
    def delete(self, request: Request) -> Response:
        services.forget_address(customer=signed_in_user(request))
        return Response(status=204)

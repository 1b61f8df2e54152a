from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts import guests
from core.rate_limits import address_limit


class GuestSerializer(serializers.Serializer[Any]):
    token = serializers.CharField(help_text="A bearer token. It ends after 30 days without use.")


class GuestList(APIView):
    authentication_classes = ()
    permission_classes = ()

    @extend_schema(request=None, responses={201: GuestSerializer})
    def post(self, request: Request) -> Response:
        """Become a guest, who can fill a cart and order with an `email`."""
        address_limit(request, "guest").add()
        return Response({"token": guests.token_for(guests.create_guest())}, status=201)

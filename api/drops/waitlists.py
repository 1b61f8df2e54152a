from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import signed_in_user
from api.base.fields import represent, validated
from api.drops.serializers import (
    JoinWaitlistSerializer,
    OwnPlaceSerializer,
    WaitlistPlaceSerializer,
)
from api.proof_of_work import PROOF_HEADER
from core.errors import NotFound
from core.rate_limits import network_digest
from drops import services
from drops.models import Place
from drops.proof_of_work import require_proof_to_wait
from drops.selectors import latest_place, places_of, with_positions, with_products


class PlaceList(ListAPIView[Any]):
    """Your places on waitlists, the newest first, with those that have ended."""

    queryset = Place.objects.none()
    serializer_class = OwnPlaceSerializer

    def get_queryset(self) -> QuerySet[Place]:
        return with_positions(with_products(places_of(signed_in_user(self.request))))


class WaitlistPlace(APIView):
    @extend_schema(responses=WaitlistPlaceSerializer)
    def get(self, request: Request, variant: int) -> Response:
        if (place := latest_place(signed_in_user(request), variant)) is None:
            raise NotFound(_("You are not on this waitlist."))
        return Response(represent(WaitlistPlaceSerializer, place))

    @extend_schema(
        request=JoinWaitlistSerializer, parameters=[PROOF_HEADER], responses=WaitlistPlaceSerializer
    )
    def put(self, request: Request, variant: int) -> Response:
        """Wait for one unit of a variant that is gone. Joining again keeps the place."""
        details = validated(JoinWaitlistSerializer, request)
        customer = signed_in_user(request)
        require_proof_to_wait(request, customer, variant)
        place = services.join_waitlist(
            customer=customer, variant_id=variant, network=network_digest(request), **details
        )
        return Response(represent(WaitlistPlaceSerializer, place))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, variant: int) -> Response:
        """Leave. An offer that is open is cancelled."""
        services.leave_waitlist(customer=signed_in_user(request), variant_id=variant)
        return Response(status=204)

from collections.abc import Callable
from typing import Any

from django.urls import path
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import signed_in_user
from api.base.fields import IdField, represent, validated
from api.proof_of_work import PROOF_HEADER
from catalog.buyers import require_buyer_of
from catalog.supply import Supply
from waiting_room import services
from waiting_room.services import require_proof_to_join
from waiting_room.standings import Standing, State
from waiting_room.tickets import require_own_ticket

_TICKET = OpenApiParameter(
    "ticket", description="The last one that you were given. It restores a place that was lost."
)


class JoinSerializer(serializers.Serializer[Any]):
    variant = IdField(
        required=False, allow_null=True, help_text="The size that they want, for the report."
    )


class StandingSerializer(serializers.Serializer[Any]):
    admitted = serializers.BooleanField()
    position = serializers.IntegerField(
        allow_null=True, help_text="1 is next. 0 once admitted. Null when not in the queue."
    )
    admitted_until = serializers.DateTimeField(allow_null=True)
    supply = serializers.ChoiceField(Supply.choices)
    state = serializers.ChoiceField([each for each in State.choices if each[0] != State.UNKNOWN])
    sale = serializers.CharField(help_text="upcoming, open, paused or ended.")
    wait_seconds = serializers.IntegerField(
        allow_null=True,
        help_text="An estimate. Null when not waiting, or while it is stopped.",
    )
    paused = serializers.BooleanField(help_text="Also before the opening.")
    stands_still = serializers.BooleanField(
        help_text="Nothing is left for this customer, unless a unit comes back."
    )
    early_access_used_up = serializers.BooleanField(
        help_text="They were invited, and keep their place or turn for the opening."
    )
    poll_seconds = serializers.FloatField(help_text="When to ask again.")
    ticket = serializers.CharField(allow_null=True, help_text="Null when not waiting.")


@extend_schema(request=None, parameters=[_TICKET], responses={200: StandingSerializer})
class WaitingRoom(APIView):
    signature_is_enough = ["GET"]

    @extend_schema(request=JoinSerializer, parameters=[PROOF_HEADER])
    def post(self, request: Request, product: int) -> Response:
        """Take a place in the queue. Joining again keeps it. A drop has one queue."""
        variant = _named_variant(request)
        require_buyer_of(product, signed_in_user(request))

        def join(**who: Any) -> Standing:
            require_proof_to_join(request, **who)
            return services.join(**who, variant_id=variant)

        return _answer(join, request, product)

    def get(self, request: Request, product: int) -> Response:
        """Where the customer stands. Cheap enough to ask every few seconds."""
        return _answer(services.find_standing, request, product)


def _named_variant(request: Request) -> int | None:
    """The body is optional, so one that is not a JSON object is no fault."""
    is_json = request.content_type.startswith("application/json")
    if is_json and isinstance(request.data, dict):
        return validated(JoinSerializer, request).get("variant")
    return None


def _answer(service: Callable[..., Standing], request: Request, product_id: int) -> Response:
    who = {"customer_id": signed_in_user(request).pk, "product_id": product_id}
    given = request.query_params.get("ticket")
    standing = service(**who, ticket=require_own_ticket(given, **who) if given else None)
    ticket = standing["ticket"] and standing["ticket"].signed()
    return Response(represent(StandingSerializer, {**standing, "ticket": ticket}))


urlpatterns = [path("waiting-room/<int:product>/", WaitingRoom.as_view())]

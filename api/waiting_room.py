from typing import Any

from django.urls import path
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.permissions import AllowAny
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import signed_in_user
from api.base.fields import IdField, represent, validated
from api.proof_of_work import PROOF_HEADER
from catalog.buyers import require_buyer_of
from catalog.models import Product, public_now
from catalog.supply import Supply
from core.errors import NotFound
from waiting_room import joining, services
from waiting_room.rooms import room_of
from waiting_room.stamps import COUNTS_SECONDS, read_stamp
from waiting_room.standings import Standing, State
from waiting_room.tickets import require_own_ticket

_TICKET = OpenApiParameter(
    "ticket", description="The last one that you were given. It restores a place that was lost."
)
_STAMP = OpenApiParameter(
    "stamp", description="From before signing in. One that is no longer good is ignored."
)


class StampSerializer(serializers.Serializer[Any]):
    stamp = serializers.CharField(help_text="Send it when joining. It serves one account.")
    counts_seconds = serializers.IntegerField(
        help_text="For how long a place that is taken with it counts from now."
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

    @extend_schema(request=JoinSerializer, parameters=[PROOF_HEADER, _STAMP])
    def post(self, request: Request, product: int) -> Response:
        """Take a place in the queue. Joining again keeps it. A drop has one queue."""
        variant = _named_variant(request)
        require_buyer_of(product, signed_in_user(request))

        who = _who(request, product)
        room = room_of(product)
        stamp = read_stamp(request.query_params.get("stamp", ""), room)
        joiner = joining.joiner_of(
            request, customer_id=who["customer_id"], room=room, ticket=who["ticket"], stamp=stamp
        )
        if variant:
            services.require_sold_in(room, variant)
        return _answer(joining.join(joiner._replace(sizes=[variant] if variant else [])))

    def get(self, request: Request, product: int) -> Response:
        """Where the customer stands. Cheap enough to ask every few seconds."""
        return _answer(services.find_standing(**_who(request, product)))


class Stamps(APIView):
    authentication_classes = []
    permission_classes = [AllowAny]

    @extend_schema(request=None, parameters=[PROOF_HEADER], responses={200: StampSerializer})
    def post(self, request: Request, product: int) -> Response:
        """Note when someone pressed Join who must sign in first. It holds no place."""
        if not Product.objects.filter(public_now(), pk=product).exists():
            raise NotFound(_("There is no such product."))
        stamp = joining.stamp_for(request, room_of(product))
        return Response({"stamp": stamp.signed(), "counts_seconds": COUNTS_SECONDS})


def _named_variant(request: Request) -> int | None:
    """The body is optional, so one that is not a JSON object is no fault."""
    is_json = request.content_type.startswith("application/json")
    if is_json and isinstance(request.data, dict):
        return validated(JoinSerializer, request).get("variant")
    return None


def _who(request: Request, product_id: int) -> dict[str, Any]:
    who = {"customer_id": signed_in_user(request).pk, "product_id": product_id}
    given = request.query_params.get("ticket")
    return {**who, "ticket": require_own_ticket(given, **who) if given else None}


def _answer(standing: Standing) -> Response:
    ticket = standing["ticket"] and standing["ticket"].signed()
    return Response(represent(StandingSerializer, {**standing, "ticket": ticket}))


urlpatterns = [
    path("waiting-room/<int:product>/", WaitingRoom.as_view()),
    path("waiting-room/<int:product>/stamp/", Stamps.as_view()),
]

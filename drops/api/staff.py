from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from core.api.fields import represent, validated
from core.api.staff import StaffView
from drops import services
from drops.api.raffles import listed
from drops.api.serializers import (
    NewRaffleSerializer,
    RaffleFilterSerializer,
    RaffleSerializer,
    RaffleTimesSerializer,
)
from drops.demand import with_entry_counts
from drops.models import Raffle
from drops.selectors import one_raffle


def _answer(raffle_id: int, status: int = 200) -> Response:
    raffle = one_raffle(with_entry_counts(Raffle.objects.all()), raffle_id)
    return Response(represent(RaffleSerializer, raffle), status=status)


@extend_schema_view(get=extend_schema(parameters=[RaffleFilterSerializer]))
class StaffRaffleList(StaffView, ListAPIView[Raffle]):
    """The newest first, with the raffles of draft products."""

    permissions = {"GET": "drops.view_raffle", "POST": "drops.add_raffle"}
    serializer_class = RaffleSerializer

    def get_queryset(self) -> QuerySet[Raffle]:
        return listed(Raffle.objects.all(), self.request)

    @extend_schema(request=NewRaffleSerializer, responses={201: RaffleSerializer})
    def post(self, request: Request) -> Response:
        """Until the raffle is finished, ordinary orders for its product get `not_on_sale`."""
        return _answer(services.create_raffle(**validated(NewRaffleSerializer, request)).pk, 201)


class StaffRaffleDetail(StaffView):
    permissions = {"GET": "drops.view_raffle", "PATCH": "drops.change_raffle"}

    @extend_schema(responses=RaffleSerializer)
    def get(self, request: Request, id: int) -> Response:
        return _answer(id)

    @extend_schema(request=RaffleTimesSerializer, responses=RaffleSerializer)
    def patch(self, request: Request, id: int) -> Response:
        """After the draw only `pay_within_seconds` can change, for offers not yet made."""
        changes = validated(RaffleTimesSerializer, request, partial=True)
        return _answer(services.update_raffle(raffle_id=id, **changes).pk)


class StaffRaffleCallOff(StaffView):
    permissions = {"POST": "drops.change_raffle"}

    @extend_schema(request=None, responses=RaffleSerializer)
    def post(self, request: Request, id: int) -> Response:
        """Only before the draw. Every entry loses, and the product goes back to ordinary sale."""
        return _answer(services.call_off_raffle(raffle_id=id).pk)

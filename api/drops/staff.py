from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from api.base.fields import represent, validated
from api.base.staff import StaffView
from api.drops.raffles import listed
from api.drops.serializers import (
    NewRaffleSerializer,
    RaffleFilterSerializer,
    RaffleSerializer,
    RaffleTimesSerializer,
    RemoveEntrySerializer,
    StaffRaffleEntrySerializer,
)
from core.errors import NotFound
from drops import services
from drops.demand import with_entry_counts
from drops.models import Entry, Raffle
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
        return with_entry_counts(listed(Raffle.objects.all(), self.request))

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


def _entries(raffle_id: int) -> QuerySet[Entry]:
    return one_raffle(Raffle.objects.all(), raffle_id).entries.select_related("customer", "order")


class StaffEntryList(StaffView, ListAPIView[Any]):
    """The oldest first, with those that were withdrawn or removed."""

    permissions = {"GET": "drops.view_entry"}
    serializer_class = StaffRaffleEntrySerializer

    def get_queryset(self) -> QuerySet[Entry]:
        return _entries(self.kwargs["id"]).order_by("id")


class StaffEntryRemoval(StaffView):
    permissions = {"POST": "drops.change_entry"}

    @extend_schema(request=RemoveEntrySerializer, responses=StaffRaffleEntrySerializer)
    def post(self, request: Request, id: int, entry: int) -> Response:
        """Only before the draw. Sent again, it keeps the first reason."""
        reason = validated(RemoveEntrySerializer, request)["reason"]
        if not (found := _entries(id).filter(pk=entry)).exists():
            raise NotFound(_("There is no such entry."))
        services.remove_entry(entry_id=entry, reason=reason, actor=str(request.user))
        return Response(represent(StaffRaffleEntrySerializer, found.get()))

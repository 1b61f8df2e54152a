"""Raffles as the public and their entrants see them."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from accounts.authentication import signed_in_user
from api.base.fields import represent, validated
from api.base.public import PublicView
from api.drops.serializers import (
    EnterRaffleSerializer,
    OwnEntrySerializer,
    RaffleEntrySerializer,
    RaffleFilterSerializer,
    RaffleSerializer,
    TicketSerializer,
)
from api.proof_of_work import PROOF_HEADER
from core.errors import NotFound, WrongState
from drops import services
from drops.demand import set_public_counts
from drops.models import Entry, Raffle
from drops.proof_of_work import require_proof_to_enter
from drops.selectors import drawn_entries, entries_of, one_raffle, public_raffles, with_products


def listed(raffles: QuerySet[Raffle], request: Request) -> QuerySet[Raffle]:
    wanted = RaffleFilterSerializer().run_validation(request.query_params)
    return raffles.filter(**wanted).order_by("-id")


@extend_schema_view(get=extend_schema(parameters=[RaffleFilterSerializer]))
class RaffleList(PublicView, ListAPIView[Raffle]):
    """The newest first."""

    serializer_class = RaffleSerializer

    def get_queryset(self) -> QuerySet[Raffle]:
        return listed(public_raffles(), self.request)

    def paginate_queryset(self, queryset: Any) -> Any:
        page = super().paginate_queryset(queryset)
        set_public_counts(page or [])
        return page


class RaffleDetail(PublicView):
    @extend_schema(responses=RaffleSerializer)
    def get(self, request: Request, id: int) -> Response:
        raffle = one_raffle(public_raffles(), id)
        set_public_counts([raffle])
        return Response(represent(RaffleSerializer, raffle))


class RaffleTickets(PublicView, ListAPIView[Entry]):
    """Every ticket of the draw, the best first. Before the draw it answers `wrong_state`."""

    serializer_class = TicketSerializer

    def get_queryset(self) -> QuerySet[Entry]:
        raffle = one_raffle(public_raffles(), self.kwargs["id"])
        if not raffle.drawn_at:
            raise WrongState(_("This raffle has not been drawn."))
        return drawn_entries(raffle)


class EntryList(ListAPIView[Any]):
    """Your raffle entries, the newest first."""

    queryset = Entry.objects.none()
    serializer_class = OwnEntrySerializer

    def get_queryset(self) -> QuerySet[Entry]:
        return with_products(entries_of(signed_in_user(self.request))).select_related("raffle")


class RaffleEntry(APIView):
    @extend_schema(responses=RaffleEntrySerializer)
    def get(self, request: Request, id: int) -> Response:
        if (entry := entries_of(signed_in_user(request)).filter(raffle=id).first()) is None:
            raise NotFound(_("You have no entry in this raffle."))
        return Response(represent(RaffleEntrySerializer, entry))

    @extend_schema(
        request=EnterRaffleSerializer, parameters=[PROOF_HEADER], responses=RaffleEntrySerializer
    )
    def put(self, request: Request, id: int) -> Response:
        """Enter for one unit. Entering again replaces the details, and keeps the ticket."""
        details = validated(EnterRaffleSerializer, request)
        require_proof_to_enter(request, signed_in_user(request), id)
        entry = services.enter_raffle(customer=signed_in_user(request), raffle_id=id, **details)
        return Response(represent(RaffleEntrySerializer, entry))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, id: int) -> Response:
        """Withdraw, while entries are open."""
        services.withdraw_entry(customer=signed_in_user(request), raffle_id=id)
        return Response(status=204)

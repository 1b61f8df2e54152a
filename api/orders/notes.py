"""What staff tell each other about an order."""

from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from api.base.fields import represent, validated
from api.base.idempotency import IDEMPOTENCY_KEY, idempotency_key
from api.base.staff import StaffView
from orders import selectors, services
from orders.models import StaffNote
from orders.models.changes import MAX_NOTE_LENGTH
from orders.permissions import SEE_AMOUNTS, WRITE_NOTES


class NewStaffNoteSerializer(serializers.Serializer[Any]):
    text = serializers.CharField(max_length=MAX_NOTE_LENGTH)


class StaffNoteSerializer(serializers.ModelSerializer[StaffNote]):
    class Meta:
        model = StaffNote
        fields = read_only_fields = ["id", "text", "author", "created_at"]


class StaffNoteList(StaffView, ListAPIView[StaffNote]):
    permissions = {"GET": SEE_AMOUNTS, "POST": WRITE_NOTES}  # A note may name a sum.
    serializer_class = StaffNoteSerializer
    queryset = StaffNote.objects.none()  # For the schema, which names no order.

    def get_queryset(self) -> Any:
        return selectors.get_order(self.kwargs["id"]).staffnotes.order_by("id")

    @extend_schema(
        parameters=[IDEMPOTENCY_KEY],
        request=NewStaffNoteSerializer,
        responses={201: StaffNoteSerializer, 200: StaffNoteSerializer},
    )
    def post(self, request: Request, id: int) -> Response:
        """Add a note, which the buyer never sees."""
        note, created = services.add_staff_note(
            order_id=id,
            request_id=idempotency_key(request),
            text=validated(NewStaffNoteSerializer, request)["text"],
            actor=str(request.user),
        )
        return Response(represent(StaffNoteSerializer, note), status=201 if created else 200)

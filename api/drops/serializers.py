from typing import Any

from rest_framework import serializers

from api.base.fields import IdField, MomentField
from api.orders.inputs import AddressSerializer
from drops.models import Candidate, Entry, Place, Raffle, Stage, Status
from drops.selectors import position_of


class RaffleFilterSerializer(serializers.Serializer[Any]):
    product = IdField(required=False)


class RaffleTimesSerializer(serializers.Serializer[Any]):
    entries_open_at = MomentField(required=False, help_text="A new raffle opens now without it.")
    entries_close_at = MomentField()
    pay_within_seconds = serializers.IntegerField(min_value=1)


class NewRaffleSerializer(RaffleTimesSerializer):
    product = IdField(source="product_id")


class RaffleSerializer(serializers.Serializer[Raffle]):
    """The public and staff see the same."""

    id = serializers.IntegerField()
    product = serializers.IntegerField(source="product_id")
    status = serializers.ChoiceField(Raffle.Status.choices)
    called_off = serializers.BooleanField(source="is_called_off")
    entries = serializers.IntegerField(source="entry_count")
    entries_open_at = serializers.DateTimeField()
    entries_close_at = serializers.DateTimeField()
    pay_within_seconds = serializers.IntegerField()
    drawn_at = serializers.DateTimeField(allow_null=True)
    commitment = serializers.CharField(help_text="The SHA-256 of the seed's text, in hex.")
    seed = serializers.CharField(allow_null=True, help_text="Null for everyone until the draw.")


class TicketSerializer(serializers.Serializer[Entry]):
    ticket = serializers.CharField()
    variant = serializers.IntegerField(source="variant_id")


class JoinWaitlistSerializer(serializers.Serializer[Any]):
    address = AddressSerializer(required=False, allow_null=True)
    shipping_method = IdField(required=False, allow_null=True)


class EnterRaffleSerializer(JoinWaitlistSerializer):
    variant = IdField(source="variant_id")


class _CandidateSerializer(serializers.Serializer[Candidate]):
    variant = serializers.IntegerField(source="variant_id")
    status = serializers.ChoiceField(Status.choices)
    order = serializers.IntegerField(
        source="order_id", allow_null=True, help_text="The order to pay, once a unit is offered."
    )


class RaffleEntrySerializer(_CandidateSerializer):
    ticket = serializers.CharField()
    rank = serializers.IntegerField(
        allow_null=True, help_text="From 1, over all sizes. Null until the draw."
    )


class StaffRaffleEntrySerializer(RaffleEntrySerializer):
    id = serializers.IntegerField()
    email = serializers.SerializerMethodField(help_text="Null if the account was deleted.")
    stage = serializers.ChoiceField(Stage.choices)
    reason = serializers.CharField(help_text="Why it was removed or passed over.")
    removed_by = serializers.CharField()
    created_at = serializers.DateTimeField()

    def get_email(self, entry: Entry) -> str | None:
        return entry.customer.email if entry.customer else None


class RemoveEntrySerializer(serializers.Serializer[Any]):
    reason = serializers.CharField(max_length=500)


class WaitlistPlaceSerializer(_CandidateSerializer):
    position = serializers.SerializerMethodField(help_text="1 is next. Null unless `waiting`.")

    def get_position(self, place: Place) -> int | None:
        return position_of(place)


class _OwnCandidateSerializer(_CandidateSerializer):
    product = serializers.IntegerField(source="variant.product_id")
    title = serializers.SerializerMethodField(help_text="Null while it is not on show.")
    pay_by = serializers.DateTimeField(allow_null=True, help_text="Null unless `offered`.")
    needs_address = serializers.SerializerMethodField(
        help_text="`PATCH` the order with an address before paying."
    )
    created_at = serializers.DateTimeField()

    def get_title(self, candidate: Any) -> str | None:
        return None if candidate.is_secret else str(candidate.variant.translated)

    def get_needs_address(self, candidate: Any) -> bool:
        return bool(candidate.status == Status.OFFERED and candidate.order.needs_address)


class OwnEntrySerializer(_OwnCandidateSerializer, RaffleEntrySerializer):
    raffle = serializers.IntegerField(source="raffle_id")
    entries_close_at = serializers.DateTimeField(source="raffle.entries_close_at")
    can_withdraw = serializers.SerializerMethodField()
    called_off = serializers.BooleanField(source="raffle.is_called_off")
    removed = serializers.SerializerMethodField(help_text="By staff.")

    def get_can_withdraw(self, entry: Entry) -> bool:
        return entry.stage == Stage.WAITING and entry.raffle.takes_entries

    def get_removed(self, entry: Entry) -> bool:
        return entry.stage == Stage.REMOVED


class OwnPlaceSerializer(_OwnCandidateSerializer):
    position = serializers.IntegerField(
        allow_null=True, help_text="1 is next. Null unless `waiting`."
    )

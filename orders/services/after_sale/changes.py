"""What the changes to a paid order share. All of it runs under the order's lock."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeVar

from django.db.models import Manager
from django.utils.translation import gettext as _

from core.errors import IdempotencyKeyReused, Invalid, WrongState
from core.validation import is_text
from orders.models import CancellationLine, Order, OrderLine, Return, ReturnLine
from orders.models.changes import MAX_REASON_LENGTH, OrderChange
from orders.pricing import part_for_units

Change = TypeVar("Change", bound=OrderChange)

# How many units of each line.
Units = dict[OrderLine, int]


class LineUnits(NamedTuple):
    line: int
    quantity: int


class Share(NamedTuple):
    """What was paid for some units of a line."""

    amount: int
    tax: int


def made_before(changes: Manager[Change], request_id: str, digest: str) -> Change | None:
    """The change that an earlier request with this id made."""
    require_text("request_id", request_id, most=255, required=True)
    earlier = changes.filter(request_id=request_id).first()
    if earlier and earlier.request_digest != digest:
        raise IdempotencyKeyReused
    return earlier


def require_text(
    field: str, text: str, *, most: int = MAX_REASON_LENGTH, required: bool = False
) -> None:
    if not is_text(text) or len(text) > most:
        raise Invalid.field(field, _("Use up to %(most)d printable characters.") % {"most": most})
    if required and not text.strip():
        raise Invalid.field(field, _("This field is required."))


def require_unshipped_units(order: Order) -> None:
    if order.status == Order.Status.SHIPPED:
        raise WrongState(_("All of this order has been shipped."))
    require_paid(order)


def require_paid(order: Order) -> None:
    if order.status == Order.Status.CANCELLED:
        raise WrongState(_("This order is cancelled."))
    if not order.is_paid:
        raise WrongState(_("This order has not been paid."))


def unshipped_units(order: Order) -> Units:
    return {line: line.unshipped_quantity for line in order.items if line.unshipped_quantity}


def choose_units(
    order: Order, wanted: Sequence[tuple[int, int]], left: Mapping[OrderLine, int], too_many: str
) -> Units:
    """Checks what was asked for against what is `left`. A line may be named more than once."""
    if not wanted:
        raise Invalid.field("lines", _("Name at least one line."))
    lines = {line.pk: line for line in order.items}
    units: Counter[OrderLine] = Counter()
    for index, (line_id, quantity) in enumerate(wanted):
        if (line := lines.get(line_id)) is None:
            raise Invalid.field(f"lines.{index}.line", _("This order has no such line."))
        most = left.get(line, 0)
        if type(quantity) is not int or not 1 <= quantity <= most - units[line]:
            raise Invalid.field(f"lines.{index}.quantity", too_many % {"left": most, "line": line})
        units[line] += quantity
    return dict(units)


def shares_of(order: Order, units: Units) -> dict[OrderLine, Share]:
    """After those that cancellations and returns took, so that a line's shares add up exactly."""
    returned = ReturnLine.objects.filter(returned_in__order=order, exchange_for=None)
    counts, amounts, taxes = Counter[int](), Counter[int](), Counter[int]()
    gone: list[ReturnLine | CancellationLine] = [
        *returned.exclude(returned_in__status=Return.Status.REJECTED),
        *CancellationLine.objects.filter(cancellation__order=order),
    ]
    for taken in gone:
        counts[taken.line_id] += taken.quantity
        amounts[taken.line_id] += taken.amount
        taxes[taken.line_id] += taken.tax

    def part(line: OrderLine, whole: int, taken: Counter[int]) -> int:
        earlier = {"taken": taken[line.pk], "taken_units": counts[line.pk]}
        return part_for_units(whole, line.quantity, count=units[line], **earlier)

    return {
        line: Share(part(line, line.total, amounts), part(line, line.tax, taxes)) for line in units
    }


def count_units(units: Units, counter: str) -> None:
    """Add to `shipped_quantity`, `cancelled_quantity` or `returned_quantity` of each line."""
    for line, quantity in units.items():
        setattr(line, counter, getattr(line, counter) + quantity)
    OrderLine.objects.bulk_update(units, [counter])


def in_words(units: Iterable[tuple[OrderLine, int]]) -> str:
    return ", ".join(f"{quantity} \N{MULTIPLICATION SIGN} {line}" for line, quantity in units)

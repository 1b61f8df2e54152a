from django.db import transaction
from django.db.models import Sum

from core.events import Event, add_topic, handles, record_event
from loyalty.models import Award
from payments.models import MoneyEntry

add_topic("loyalty.changed")


@handles("order.paid", "order.refunded")
def update_points(event: Event) -> None:
    recount(event.payload["order"])


@transaction.atomic
def recount(order_id: int) -> None:
    """Counts from the money kept, so events may come twice and in any order."""
    award, _ = Award.objects.select_for_update().get_or_create(order_id=order_id)
    entries = MoneyEntry.objects.filter(payment__subject=order_id, payment__applied=True)
    points = max(entries.aggregate(kept=Sum("amount", default=0))["kept"], 0) // 100
    if points != award.points:
        award.points = points
        award.save()
        record_event("loyalty.changed", {"order": order_id, "points": points})

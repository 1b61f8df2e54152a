"""Replacements learn which paid lines they stand for. This moves no money.

What only staff can settle is printed, and left as a staff note on the paid order.
"""

import sys

from django.db import migrations
from django.db.models import Exists, F, OuterRef, Q, Sum
from django.db.models.functions import Coalesce
from django.utils import timezone

WAITING = ["paid", "packing"]
UNTIED = (
    "Order {} sent goods that match no shipped unit of the order that it replaces. "
    "Returning or cancelling them refunds nothing."
)
UNREFUNDED = (
    "Goods of order {} were returned or cancelled, which refunded nothing at the time. "
    "If the customer is still owed for them, refund an amount here."
)
SHIPPING = (
    "All that needed shipping was cancelled, and the price of shipping was kept. "
    "If the customer is still owed it, refund an amount here."
)


def tie_replacements(apps, schema_editor):
    for replacement in apps.get_model("orders", "Replacement").objects.order_by("new_order"):
        order = replacement.new_order
        lines = list(order.lines.select_related("variant").order_by("pk"))
        (tie_exchange if replacement.for_return_id else tie_reship)(replacement, lines)
        settled = order.returns.filter(status="approved", lines__exchange_for=None)
        for return_ in order.returns.exclude(pk__in=settled).order_by("pk"):
            move_to_paid_order(apps, return_, replacement.paid_order_id)

        notes = []
        if any(not line.paid_line_id and line.cancelled_quantity < line.quantity for line in lines):
            notes.append(UNTIED.format(order.pk))
        if settled.exists() or any(line.cancelled_quantity for line in lines):
            notes.append(UNREFUNDED.format(order.pk))
        if notes:
            replacement.untied = True
            replacement.save(update_fields=["untied"])
            tell_staff(replacement.paid_order, f"replacement:{replacement.pk}", " ".join(notes))


def tie_exchange(replacement, lines):
    """Its lines were made in the order of the return's."""
    returned = replacement.for_return.lines.exclude(exchange_for=None).order_by("pk")
    for line, each in zip(lines, returned, strict=False):
        tie(line, each.line)


def tie_reship(replacement, lines):
    """A line that was cancelled whole sent nothing, so it writes nothing off."""
    shipped = list(replacement.order.lines.select_related("variant").order_by("pk"))
    for alike_in in ("pk", "product_id"):
        for line in lines:
            if line.paid_line_id or line.cancelled_quantity == line.quantity:
                continue
            for lost in shipped:
                is_alike = getattr(lost.variant, alike_in) == getattr(line.variant, alike_in)
                if is_alike and with_buyer(lost) >= line.quantity:
                    lost.lost_quantity += line.quantity
                    lost.save(update_fields=["lost_quantity"])
                    tie(line, lost)
                    break


def with_buyer(line):
    asked = line.return_lines.exclude(returned_in__status="rejected")
    return line.shipped_quantity - line.lost_quantity - sum(each.quantity for each in asked)


def tie(line, replaced):
    line.replaced_line, line.paid_line_id = replaced, replaced.paid_line_id or replaced.pk
    line.save(update_fields=["replaced_line", "paid_line"])


def move_to_paid_order(apps, return_, paid_order_id):
    """One that waits for a decision becomes worth what was paid for its units."""
    return_.paid_order_id = paid_order_id
    return_.save(update_fields=["paid_order"])
    if return_.status != "requested":
        return
    returned = apps.get_model("orders", "ReturnLine").objects.filter(
        returned_in__paid_order=paid_order_id, exchange_for=None
    )
    returned = returned.exclude(returned_in__status="rejected")
    returned = returned.alias(paid=Coalesce("line__paid_line", "line"))
    for each in return_.lines.filter(exchange_for=None, line__paid_line__isnull=False):
        paid = each.line.paid_line
        priced = ~Q(returned_in=return_) | Q(pk__lt=each.pk)
        gone = [*returned.filter(priced, paid=paid.pk), *paid.cancellation_lines.all()]
        for column, whole in [("amount", paid.total), ("tax", paid.tax)]:
            # The first units to come back carry the odd minor units.
            unit, odd = divmod(whole, paid.quantity)
            odd -= sum(max(getattr(row, column) - unit * row.quantity, 0) for row in gone)
            setattr(each, column, unit * each.quantity + max(min(each.quantity, odd), 0))
        each.save(update_fields=["amount", "tax"])
    return_.amount = return_.lines.aggregate(n=Sum("amount", default=0))["n"]
    return_.save(update_fields=["amount"])


def list_kept_shipping(apps, schema_editor):
    goods = apps.get_model("orders", "OrderLine").objects.filter(
        order=OuterRef("pk"), requires_shipping=True
    )
    for order in apps.get_model("orders", "Order").objects.filter(
        Exists(goods),
        ~Exists(goods.filter(cancelled_quantity__lt=F("quantity"))),
        status__in=[*WAITING, "shipped"],
        shipping__gt=0,
    ):
        order.cancellations.update(kept_shipping=True)
        tell_staff(order, "shipping", SHIPPING)


def flag_what_waits(apps, schema_editor):
    orders, now = apps.get_model("orders", "Order").objects, timezone.now()
    refunds = apps.get_model("payments", "Refund").objects.filter(
        ~Q(status="failed") | Q(stopped=True) | Q(settled_by_hand=True), payment__applied=True
    )
    waits = Q(status__in=WAITING) | Q(all_replacements__new_order__status__in=WAITING)
    for order in orders.filter(waits, flag="", goodwillrefunds__isnull=False).distinct():
        gone = sum(each.amount - each.made_up for each in refunds.filter(payment__subject=order.pk))
        if gone >= order.total:
            orders.filter(pk=order.pk).update(flag="refunded", updated_at=now)
    for paid in orders.exclude(flag=""):
        following = orders.filter(replaces__paid_order=paid, status__in=WAITING)
        following.update(flag=paid.flag, updated_at=now)


def tell_staff(order, about, text):
    order.staffnotes.update_or_create(
        request_id=f"upgrade:{about}", defaults={"author": "system", "text": text}
    )
    sys.stdout.write(f"\n  Order {order.pk}: {text}")


class Migration(migrations.Migration):
    dependencies = [("orders", "0019_paid_units"), ("payments", "0006_translated_names")]

    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (tie_replacements, list_kept_shipping, flag_what_waits)
    ]

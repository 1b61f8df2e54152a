from django.db import migrations
from django.db.models import F, OuterRef, Subquery


def copy_taxes(apps, schema_editor):
    """Each kind was booked once for its refund or dispute, which therefore has its tax."""
    MoneyEntry = apps.get_model("payments", "MoneyEntry")
    refund = apps.get_model("payments", "Refund").objects.filter(pk=OuterRef("refund"))
    dispute = apps.get_model("payments", "Dispute").objects.filter(pk=OuterRef("dispute"))
    taxes = {
        "refund": -Subquery(refund.values("tax")),
        "refund_reversed": Subquery(refund.values("tax")),
        "dispute": -Subquery(dispute.values("withdrawn_tax")),
        "dispute_reversed": Subquery(dispute.values("given_back_tax")),
    }
    for kind, tax in taxes.items():
        MoneyEntry.objects.filter(kind=kind).update(tax=tax)


def count_steps(apps, schema_editor):
    disputes = apps.get_model("payments", "Dispute").objects
    disputes.update(steps=0)
    for before_the_step in [{"withdrawn": 0}, {"given_back": 0}, {"status": "open"}]:
        disputes.exclude(**before_the_step).update(steps=F("steps") + 1)


def book_refunds_paid_by_hand(apps, schema_editor):
    """They are dated now, so that no closed month changes."""
    MoneyEntry = apps.get_model("payments", "MoneyEntry")
    paid = apps.get_model("payments", "Refund").objects.filter(
        status="failed", settled_by_hand=True, made_up__lt=F("amount")
    )
    for refund in paid.exclude(entries__kind="refund_by_hand"):
        amount = refund.amount - refund.made_up
        MoneyEntry.objects.create(
            kind="refund_by_hand",
            payment_id=refund.payment_id,
            refund=refund,
            amount=-amount,
            tax=-(refund.tax * amount // refund.amount),
        )


def forget_refunds_paid_by_hand(apps, schema_editor):
    entries = apps.get_model("payments", "MoneyEntry").objects
    entries.filter(kind__startswith="refund_by_hand").delete()


class Migration(migrations.Migration):
    dependencies = [("payments", "0007_appeals_and_tax_free_amounts")]

    operations = [
        migrations.RunPython(copy_taxes, migrations.RunPython.noop),
        migrations.RunPython(count_steps, migrations.RunPython.noop),
        migrations.RunPython(book_refunds_paid_by_hand, forget_refunds_paid_by_hand),
    ]

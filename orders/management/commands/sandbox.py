from argparse import ArgumentParser, ArgumentTypeError
from decimal import Decimal, InvalidOperation
from typing import Any

from django.core.management.base import CommandError

from core.commands import ShopCommand, whole_number
from core.money import to_minor
from orders.refunds.send import book_reversals
from orders.selectors import get_order
from payments.gateways import sandbox_dashboard as dashboard
from payments.gateways.base import DisputeState
from payments.selectors import applied_payment

_VERDICTS = {"win": DisputeState.WON, "lose": DisputeState.LOST}


class Command(ShopCommand):
    help = "Refund or dispute an order's payment at the sandbox gateway, outside the shop."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["refund", "dispute", *_VERDICTS])
        parser.add_argument("order", type=whole_number(1, 2**63 - 1))
        parser.add_argument("--amount", type=_amount, help="Such as 20.00. By default, all of it.")
        parser.add_argument("--unnoticed", action="store_true", help="As if a webhook were lost.")

    def handle(self, *args: Any, action: str, amount: int | None, **options: Any) -> None:
        order = get_order(options["order"])
        payment = applied_payment(order.pk)
        if payment is None or payment.gateway != "sandbox":
            raise CommandError(f"{order} was not paid through the sandbox gateway.")
        if action == "refund":
            dashboard.refund(payment.pk, amount or payment.amount)
        elif action == "dispute":
            dashboard.open_dispute(payment.pk, amount or payment.amount)
        elif amount:
            raise CommandError("A dispute is won or lost whole, so leave out --amount.")
        else:
            dashboard.close_dispute(payment.pk, _VERDICTS[action])
        if not options["unnoticed"] and book_reversals(payment):
            self.stdout.write("Done, and the shop has booked it.")
        else:
            self.stdout.write("Done. The shop has not heard of it.")


def _amount(text: str) -> int:
    try:
        amount = to_minor(Decimal(text))
    except InvalidOperation:
        raise ArgumentTypeError("use a number, such as 20.00") from None
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
    if amount <= 0:
        raise ArgumentTypeError("use an amount above zero")
    return amount

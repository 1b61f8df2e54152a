"""A plain model of a shop with two products of two sizes each, and what must always hold."""

from collections import Counter
from dataclasses import dataclass, field

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition

from inventory.audit import differences as ledger_differences
from inventory.models import Stock
from orders.models import Order, OrderLine, TaxRate
from payments.models import MoneyEntry
from spreadsheets.orders import export_money
from tests.support import shopping
from tests.support.database import empty_database
from tests.support.order_changes import sizes

# Sizes 0 and 1 are on ordinary sale. DROP is raffled and then has a waitlist; 3 is its other size.
DROP = 2
PAID = ("paid", "packing", "shipped")
picks, quantities = st.integers(0, 11), st.integers(1, 3)


@dataclass(eq=False)
class Line:
    sale: "Sale"
    index: int
    size: int
    quantity: int
    shipped: int = 0
    cancelled: int = 0
    asked_back: int = 0
    returned: int = 0
    restocked: int = 0

    @property
    def unshipped(self):
        return self.quantity - self.cancelled - self.shipped


@dataclass(eq=False)
class Sale:
    order: Order
    status: str
    lines: list = field(default_factory=list)
    paid: int = 0
    refunded: int = 0

    @property
    def left(self):
        return self.paid - self.refunded


def one_of(things, pick):
    return things[pick % len(things)]


def given_some(name):
    """The rule applies while the model's list of this name is not empty."""
    return precondition(lambda self: getattr(self, name))


class Model(RuleBasedStateMachine):
    # What has happened, over all runs.
    seen = Counter()

    def __init__(self):
        super().__init__()
        TaxRate.objects.create(country="DE", percent=19)
        self.totals = [9, 6, 2, 1]
        self.variants = sizes(*self.totals[:2], price=999)
        self.variants += sizes(*self.totals[2:], price=1999, waitlist=True)
        self.sales, self.returns, self.closed_months = [], [], {}
        # Customers, with the next to be served first: entrants, and later those who wait.
        self.queue, self.in_raffle = [], True

    def teardown(self):
        try:
            assert shopping.audit() == []
        finally:
            empty_database()

    def saw(self, what):
        self.seen[what] += 1

    def add(self, order, lines, status="pending"):
        sale = Sale(order, status)
        sale.lines = [Line(sale, index, *line) for index, line in enumerate(lines)]
        self.sales.append(sale)
        return sale

    def lines(self, *statuses):
        return [line for sale in self.sales if sale.status in statuses for line in sale.lines]

    def counters(self, size):
        held = sum(line.quantity for line in self.lines("pending") if line.size == size)
        paid = [line for line in self.lines(*PAID) if line.size == size]
        sold = sum(line.quantity - line.cancelled - line.restocked for line in paid)
        return self.totals[size], held, sold, sum(line.shipped - line.restocked for line in paid)

    def free(self, size):
        total, held, sold, _shipped = self.counters(size)
        return total - held - sold

    def waiting(self, size):
        return len(self.queue) if size == DROP and not self.in_raffle else 0

    def orderable(self, size):
        return max(self.free(size) - self.waiting(size), 0)

    @invariant()
    def the_stock_agrees_with_the_model_and_the_ledger(self):
        rows = Stock.objects.order_by("pk")
        assert list(rows.values_list("total", "reserved", "sold", "shipped", "waiting")) == [
            (*self.counters(size), self.waiting(size)) for size in range(4)
        ]
        assert list(ledger_differences()) == []

    @invariant()
    def the_orders_agree(self):
        columns = ["order", "order__status", "variant"]
        columns += ["shipped_quantity", "cancelled_quantity", "returned_quantity"]
        assert sorted(OrderLine.objects.values_list(*columns)) == sorted(
            (
                sale.order.pk,
                sale.status,
                self.variants[n.size].pk,
                n.shipped,
                n.cancelled,
                n.returned,
            )
            for sale in self.sales
            for n in sale.lines
        )

    @invariant()
    def no_more_is_refunded_than_was_paid(self):
        kept = Counter()
        for order_id, amount in MoneyEntry.objects.values_list("payment__subject", "amount"):
            kept[order_id] += amount
        for sale in self.sales:
            assert 0 <= kept[sale.order.pk] == sale.left

    @invariant()
    def closed_months_stay_as_they_were(self):
        for month, rows in self.closed_months.items():
            assert list(export_money(month=month)) == rows

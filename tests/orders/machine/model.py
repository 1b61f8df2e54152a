"""A plain model of a drop of three products with two sizes each, and what must always hold."""

from collections import Counter
from dataclasses import dataclass, field

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition

from catalog.models import Drop
from inventory.audit import differences as ledger_differences
from inventory.models import Stock
from orders.models import Order, OrderLine, ShippingMethod, TaxRate
from orders.refunds.balances import balance_of
from payments.models import MoneyEntry
from payments.selectors import revenue_entries
from shop.testing import shopping
from shop.testing.factories import make_customer, make_product, make_variant
from shop.testing.services import empty_database
from spreadsheets.orders import export_money
from tests.support.addresses import BERLIN
from tests.support.drops import drop_of
from tests.support.invoices import papers
from tests.support.order_changes import sizes

# Sizes 0 and 1 are on ordinary sale. PRIZE is raffled and then has a waitlist; 3 is its other size.
PRIZE = 2
TICKETS = (4, 5)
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
    lost: int = 0
    # What was paid for each unit that has not gone back. A replacement shares its paid line's list.
    prices: list = field(default_factory=list)

    @property
    def with_buyer(self):
        return self.shipped - self.asked_back - self.lost

    def take_prices(self, units):
        """The first units to go back carry the odd cents."""
        self.prices.sort()
        return [self.prices.pop() for _ in range(units)]

    @property
    def unshipped(self):
        return self.quantity - self.cancelled - self.shipped


@dataclass(eq=False)
class Money:
    """Of a paid order and all of its replacements."""

    order: Order
    # The prices of each line's units, and of those in returns that wait.
    kept: list = field(default_factory=list)
    shipping: int = 0
    goodwill: int = 0
    deducted: int = 0
    withdrawn: bool = False
    unexplained: int = 0
    dispute: str = ""
    may_have_failed: bool = False

    @property
    def due(self):
        """The price of what the buyer keeps, plus the shipping that is used, less goodwill."""
        return max(sum(map(sum, self.kept)) + self.shipping + self.deducted - self.goodwill, 0)

    @property
    def in_the_books(self):
        return sum(
            each.amount for each in MoneyEntry.objects.filter(payment__subject=self.order.pk)
        )


@dataclass(eq=False)
class Sale:
    order: Order
    status: str
    money: Money
    lines: list = field(default_factory=list)
    replaces: "Sale | None" = None
    drop: Drop | None = None

    @property
    def goods(self):
        return [line for line in self.lines if line.size not in TICKETS]

    def descends_from(self, sale):
        return self is sale or bool(self.replaces and self.replaces.descends_from(sale))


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
        TaxRate.objects.create(country="DE", percent=7, tax_class="events")
        self.totals = [9, 6, 2, 1, 9, 9]
        self.variants = sizes(*self.totals[:2], price=999)
        self.variants += sizes(*self.totals[2:4], price=1999, waitlist=True)
        ticket = {"product": make_product(), "stock": 9, "price": 1499, "requires_shipping": False}
        ticket["tax_class"] = "events"
        self.variants += [make_variant(**ticket, options={"Day": day}) for day in "12"]
        post = ShippingMethod.objects.create(name="Post", price=490)
        self.terms = {"address": BERLIN, "shipping_method": post.pk}
        self.sales, self.returns, self.closed_months = [], [], {}
        # Customers, with the next to be served first: entrants, and later those who wait.
        self.queue, self.in_raffle = [], True
        self.raffled = set()  # The sizes whose free units are all the raffle's.
        self.regular = make_customer()  # Every other buyer orders once.
        self.start_a_drop(limit=6)

    def start_a_drop(self, limit):
        self.drop = drop_of(*self.variants, limit_per_customer=limit)
        self.limit, self.is_paused, self.has_ended = limit, False, False

    @property
    def is_on_sale(self):
        return not (self.is_paused or self.has_ended)

    def left_of_limit(self, customer):
        """Over all the products, in this drop only. A replacement takes none of it."""
        return self.limit - sum(
            line.quantity - line.cancelled
            for line in self.lines("pending", *PAID)
            if (line.sale.order.customer_id, line.sale.drop) == (customer.pk, self.drop)
            and not line.sale.replaces
        )

    def teardown(self):
        try:
            papers()
            assert (found := shopping.audit()) == [], found
        finally:
            empty_database()

    def saw(self, what):
        self.seen[what] += 1

    def add(self, order, lines, status="pending"):
        sale = Sale(order, status, Money(order), drop=self.drop)
        sale.lines = [Line(sale, index, *line) for index, line in enumerate(lines)]
        self.sales.append(sale)
        return sale

    @initialize()
    def sell_something(self):
        lines = [(0, 3), (1, 1), (TICKETS[0], 1)]
        wanted = [(self.variants[size], quantity) for size, quantity in lines]
        order = shopping.place(*wanted, customer=self.regular, **self.terms)
        self.note_prices(self.add(order, lines), shopping.pay(order))
        self.saw("place")

    def note_prices(self, sale, order):
        sale.status = "paid"
        for line, paid in zip(sale.lines, order.items, strict=True):
            each, odd = divmod(paid.total, paid.quantity)
            line.prices = [each + (unit < odd) for unit in range(paid.quantity)]
            sale.money.kept.append(line.prices)
        sale.money.shipping = order.total - sum(paid.total for paid in order.items)

    def add_replacement(self, order, line, size, units):
        sale = self.add(order, [(size, units)], "paid")
        sale.replaces, sale.money, sale.lines[0].prices = line.sale, line.sale.money, line.prices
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
        return len(self.queue) if size == PRIZE and not self.in_raffle else 0

    def orderable(self, size):
        return 0 if size in self.raffled else max(self.free(size) - self.waiting(size), 0)

    @invariant()
    def the_stock_agrees_with_the_model_and_the_ledger(self):
        rows = Stock.objects.order_by("pk")
        assert list(
            rows.values_list("total", "reserved", "sold", "shipped", "waiting", "raffled")
        ) == [
            (*self.counters(size), self.waiting(size), size in self.raffled)
            for size in range(len(self.variants))
        ]
        assert list(ledger_differences()) == []

    @invariant()
    def the_orders_agree(self):
        columns = ["order", "order__status", "variant"]
        columns += ["shipped_quantity", "cancelled_quantity", "returned_quantity", "lost_quantity"]
        assert sorted(OrderLine.objects.filter(is_set=False).values_list(*columns)) == sorted(
            (
                sale.order.pk,
                sale.status,
                self.variants[n.size].pk,
                n.shipped,
                n.cancelled,
                n.returned,
                n.lost,
            )
            for sale in self.sales
            for n in sale.lines
        )

    @invariant()
    def each_buyer_has_paid_for_what_they_keep(self):
        """But for what the shop says that it owes, or has yet to hear the reason for."""
        for sale in self.sales:
            money = sale.money
            if sale.replaces:
                assert Money(sale.order).in_the_books == 0
            elif money.dispute in {"open", "lost"}:
                assert money.in_the_books == 0
            else:
                balance = balance_of(sale.order)
                assert money.in_the_books - balance.owed == money.due - money.unexplained
                assert money.may_have_failed or not balance.owed

    @invariant()
    def waiting_replacements_have_the_flag_of_their_paid_order(self):
        flags = dict(Order.objects.values_list("pk", "flag"))
        for sale in self.sales:
            if sale.replaces and sale.status in {"paid", "packing"}:
                assert flags[sale.order.pk] == flags[sale.money.order.pk]

    @invariant()
    def papers_add_up_to_the_money_that_no_bank_took(self):
        on_paper, booked = Counter(), Counter()
        for paper in papers():
            on_paper[paper.order_id] += paper.sign * paper.total
        for entry in revenue_entries().filter(dispute=None).select_related("payment"):
            booked[entry.payment.subject] += entry.amount
        assert on_paper == booked

    @invariant()
    def closed_months_stay_as_they_were(self):
        for month, rows in self.closed_months.items():
            assert list(export_money(month=month)) == rows

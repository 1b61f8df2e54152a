"""The promises, as comparisons between what buyers were told and what the books hold."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from benchmarks.drill.books import Books, Order
from benchmarks.drill.history import UNKNOWN, Exchange, History

_REFUSALS = {
    "order": {"out_of_stock", "busy"},
    "pay": {"payment_declined", "payment_in_progress", "order_expired", "wrong_state", "busy"},
    "cancel": {"busy"},
    "read": set(),
}


def broken_promises(history: History, books: Books) -> list[str]:
    checks = [_answers, _orders, _statuses, _stock, _gateway_record, _money, _settled]
    return list(dict.fromkeys(found for check in checks for found in check(history, books)))


def _answers(history: History, books: Books) -> Iterator[str]:
    for each in history:
        if each.code not in {"ok", *UNKNOWN, *_REFUSALS[each.action]}:
            yield f"Wrong answer: {each.action} {each.key} got {each.status} {each.code}."


def _orders(history: History, books: Books) -> Iterator[str]:
    stored = {order.id: order for order in books.orders}
    for each in history:
        if told := each.order:
            order = stored.get(told["id"])
            if order is None or order.key != each.key:
                yield f"Lost order: {each.key} was acknowledged as order {told['id']}."
            elif order.total != told["total"]:
                yield f"Changed order: {order.id} cost {told['total']}, and now {order.total}."
    created = Counter(each.key for each in history if each.status == 201)
    for key, count in (created | Counter(order.key for order in books.orders)).items():
        if count > 1:
            yield f"Double order: {key} made {count}."
    asked = {e.key: e.lines for e in history if e.action == "order" and e.may_have_worked}
    for order in books.orders:
        if order.key not in asked:
            yield f"Unwanted order: {order.id} was refused, or never asked for."
        elif dict(map(tuple, order.lines)) != asked[order.key]:
            yield f"Changed order: {order.id} does not have the lines that were asked for."


def _statuses(history: History, books: Books) -> Iterator[str]:
    about = _by_key(history)
    for order in books.orders:
        told = {each.order["status"] for each in about[order.key] if each.order}
        withdrawn = any(e.action == "cancel" and e.may_have_worked for e in about[order.key])
        if "paid" in told and order.status not in {"paid", "cancelled"}:
            yield f"Lost payment: order {order.id} was shown as paid, and is {order.status}."
        if "cancelled" in told and order.status != "cancelled":
            yield f"Lost cancellation: order {order.id} is {order.status}."
        if order.status == "cancelled" and not withdrawn:
            yield f"Unwanted cancellation: order {order.id}."
    succeeded = {t.id for t in [*books.payments, *books.refunds] if t.status == "succeeded"}
    for shown in (each.order for each in history if each.order):
        for kind in ["payment", "refund"]:
            for transfer in shown[f"{kind}s"]:
                if transfer["status"] == "succeeded" and transfer["id"] not in succeeded:
                    yield f"Lost {kind}: {transfer['id']} was shown as succeeded."


def _stock(history: History, books: Books) -> Iterator[str]:
    paid: Counter[int] = Counter()
    for order in books.orders:
        if order.status == "paid":
            for variant, quantity in order.lines:
                paid[variant] += quantity
    for stock in books.stock:
        offered, units = books.offered[stock.variant], paid[stock.variant]
        if units > offered:
            yield f"Oversold: {units} of variant {stock.variant} are paid for, of {offered}."
        if (stock.total, stock.sold) != (offered, units):
            yield f"Wrong counter: {stock}, with {offered} offered and {units} paid for."


def _gateway_record(history: History, books: Books) -> Iterator[str]:
    for kind, ours, theirs in [
        ("charge", books.payments, books.charges),
        ("refund", books.refunds, books.repayments),
    ]:
        recorded = {(each.id, each.amount) for each in ours if each.status == "succeeded"}
        moved = {(each.id, each.amount) for each in theirs}
        for name, amount in moved - recorded:
            yield f"Unrecorded {kind}: the gateway moved {amount} as {name}."
        for name, amount in recorded - moved:
            yield f"Imagined {kind}: the gateway did not move {amount} as {name}."
        for order_id, count in Counter(each.order for each in theirs).items():
            if order_id and count > 1:
                yield f"Double {kind}: order {order_id} has {count}."


def _money(history: History, books: Books) -> Iterator[str]:
    about, charged = _by_key(history), {charge.order for charge in books.charges}
    kept: Counter[int | None] = Counter()
    for sign, movements in [(+1, books.charges), (-1, books.repayments)]:
        for movement in movements:
            kept[movement.order] += sign * movement.amount
    for order in books.orders:
        if kept[order.id] != _due(order):
            yield f"Wrong money: order {order.id} is {order.status}, and {kept[order.id]} is kept."
        if order.id in charged and not any(map(_may_have_charged, about[order.key])):
            yield f"Unwanted charge: order {order.id} had every payment refused."


def _settled(history: History, books: Books) -> Iterator[str]:
    for order in books.orders:
        if order.status == "pending":
            yield f"Unsettled hold: order {order.id} is still pending."
    for stock in books.stock:
        if stock.reserved:
            yield f"Unsettled hold: {stock.reserved} of variant {stock.variant} are reserved."
    for transfer in [*books.payments, *books.refunds]:
        if transfer.status == "processing":
            yield f"Unsettled transfer: {transfer.id} of order {transfer.order}."


def _due(order: Order) -> int:
    return order.total if order.status == "paid" else 0


def _may_have_charged(exchange: Exchange) -> bool:
    """Money that lands on a lapsed or cancelled order is answered with that order's refusal."""
    reached_gateway = exchange.may_have_worked or exchange.code in {"order_expired", "wrong_state"}
    return exchange.action == "pay" and exchange.token != "decline" and reached_gateway


def _by_key(history: History) -> dict[str, History]:
    about: dict[str, History] = defaultdict(list)
    for each in history:
        about[each.key].append(each)
    return about

"""Charges less refunds and lost disputes for a sale's goods, with tax and without shipping."""

from typing import NamedTuple

from core.money import split
from reports.sales import IS_BOUGHT, Sale

_CHARGED = f"""
SELECT coalesce(sum(line.total), 0)
FROM orders_orderline AS line JOIN orders_order AS placed ON placed.id = line.order_id
WHERE {IS_BOUGHT} AND placed.paid_at IS NOT NULL"""

# The few orders on which money has gone back. A replacement's goods count on the line that paid.
_GONE_BACK = f"""
SELECT placed.total, ours.total, back.amount,
  (SELECT coalesce(sum(amount), 0) FROM orders_return
    WHERE paid_order_id = placed.id AND status = 'approved')
  + (SELECT coalesce(sum(amount), 0) FROM orders_cancellation WHERE paid_order_id = placed.id),
  (SELECT coalesce(sum(change.amount), 0) FROM (
      SELECT line_id, part.amount FROM orders_returnline AS part
      JOIN orders_return AS whole ON whole.id = returned_in_id
      WHERE paid_order_id = placed.id AND status = 'approved'
      UNION ALL
      SELECT line_id, part.amount FROM orders_cancellationline AS part
      JOIN orders_cancellation AS whole ON whole.id = cancellation_id
      WHERE paid_order_id = placed.id
    ) AS change JOIN orders_orderline AS line ON line.id = change.line_id
    WHERE coalesce(line.paid_line_id, line.id) = ANY(ours.ids))
FROM (
  SELECT subject, -sum(entry.amount) AS amount
  FROM (
    SELECT payment_id, amount FROM payments_moneyentry WHERE refund_id IS NOT NULL
    UNION ALL
    SELECT payment_id, given_back - withdrawn FROM payments_dispute WHERE status = 'lost'
  ) AS entry JOIN payments_payment AS payment ON payment.id = entry.payment_id
  WHERE payment.applied GROUP BY subject
) AS back
JOIN orders_order AS placed ON placed.id = back.subject
JOIN LATERAL (
  SELECT sum(line.total) AS total, array_agg(line.id) AS ids FROM orders_orderline AS line
  WHERE line.order_id = placed.id AND {IS_BOUGHT}
) AS ours ON ours.total > 0
WHERE back.amount > 0"""


class _Reversed(NamedTuple):
    """An order of which some money has gone back. `ours` is the part that is this sale's goods."""

    total: int
    ours: int
    gone_back: int
    # What was paid for the goods that were returned or cancelled, and for unused shipping.
    given_up: int
    ours_given_up: int

    def our_share(self) -> int:
        """Money goes first to what was given up, by whichever route it went back.

        The rest, such as goodwill or a dispute, names no goods. It is spread over all that the
        buyer kept, shipping included.
        """
        for_goods = min(self.gone_back, self.given_up)
        for_kept = min(self.gone_back - for_goods, self.total - self.given_up)
        beyond = self.gone_back - for_goods - for_kept  # A bank may take what was refunded.
        return (
            _part(for_goods, self.ours_given_up, of=self.given_up)
            + _part(for_kept, self.ours - self.ours_given_up, of=self.total - self.given_up)
            + _part(beyond, self.ours, of=self.total)
        )


def net_revenue(sale: Sale) -> int:
    [(charged,)] = sale.select(_CHARGED)
    reversed_orders = (_Reversed(*map(int, row)) for row in sale.select(_GONE_BACK))
    return int(charged) - sum(order.our_share() for order in reversed_orders)


def _part(amount: int, share: int, *, of: int) -> int:
    return split(amount, [share, of - share])[0] if amount > 0 else 0

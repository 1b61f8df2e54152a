"""Who ordered and who paid, each taken once, by their first paid order of the sale."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import timedelta

from catalog.demand import MAX_SOURCE_LENGTH
from reports.sales import LINES, Sale

# For how long after a visit by a campaign's link an order is put down to it.
SOURCE_LASTS = timedelta(days=30)

# Every visit makes a new guest, so a guest is known again only by their address. Adding
# nothing to `paid_at` keeps the planner from its index, which would read all earlier orders.
_BUYERS = f"""
SELECT paid_at IS NOT NULL,
  paid_at IS NOT NULL AND (
    EXISTS (SELECT FROM orders_order WHERE customer_id = buyer.customer_id
      AND paid_at + interval '0' < buyer.paid_at)
    OR email <> '' AND EXISTS (SELECT FROM orders_order WHERE email = buyer.email
      AND paid_at + interval '0' < buyer.paid_at)
  ),
  coalesce(country, ''),
  coalesce(nullif(source, ''), (
    SELECT source FROM reports_arrival WHERE person = buyer.customer_id
      AND arrived_at BETWEEN buyer.created_at - %(source_lasts)s AND buyer.created_at
    ORDER BY arrived_at DESC LIMIT 1
  ), ''),
  count(*)
FROM (
  SELECT DISTINCT ON (coalesce(customer_id, -placed.id))
    customer_id, email, created_at, paid_at, address ->> 'country' AS country,
    left(lower(trim(metadata ->> 'utm_source')), {MAX_SOURCE_LENGTH}) AS source
  FROM {LINES} AND origin <> ALL(%(replacements)s)
  ORDER BY coalesce(customer_id, -placed.id), paid_at
) AS buyer
GROUP BY 1, 2, 3, 4"""


@dataclass
class Buyers:
    ordered: int = 0
    paid: int = 0
    # The rest are of those who paid. An empty key is for those of whom it is not known.
    returning: int = 0
    countries: Counter[str] = field(default_factory=Counter)
    sources: Counter[str] = field(default_factory=Counter)


def count_buyers(sale: Sale) -> Buyers:
    buyers = Buyers()
    for has_paid, is_returning, country, source, people in sale.select(
        _BUYERS, source_lasts=SOURCE_LASTS
    ):
        buyers.ordered += people
        if has_paid:
            buyers.paid += people
            buyers.returning += people * is_returning
            buyers.countries[country] += people
            buyers.sources[source] += people
    return buyers

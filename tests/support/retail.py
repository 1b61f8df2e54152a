"""The UCI Online Retail invoices as baskets."""

import csv
from collections import Counter, defaultdict


def read_invoices(folder):
    """(code, quantity) lines by invoice, less cancellations, adjustments and corrections."""
    invoices = defaultdict(list)
    for path in sorted(folder.glob("*.csv")):
        with path.open(newline="", encoding="utf-8") as file:
            for row in csv.DictReader(file):
                if row["InvoiceNo"].isdecimal() and int(row["Quantity"]) > 0:
                    invoices[row["InvoiceNo"]].append((row["StockCode"], int(row["Quantity"])))
    return invoices


def stock_with_best_sellers_short(invoices):
    lines = [line for invoice in invoices.values() for line in invoice]
    demand = Counter()
    for code, quantity in lines:
        demand[code] += quantity
    best_sellers = dict(Counter(code for code, _ in lines).most_common(10))
    return {
        code: units * 2 // 3 if code in best_sellers else units for code, units in demand.items()
    }

"""The merchant's files for shipping and accounts. docs/files.md gives the formats."""

from orders.files.money import export_money
from orders.files.picking import pick_list
from orders.files.sales import export_orders
from orders.files.tracking import import_tracking

__all__ = ["export_money", "export_orders", "import_tracking", "pick_list"]

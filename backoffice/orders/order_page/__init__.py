"""One order's page in the admin, and the forms that change the order."""

from backoffice.orders.order_page.views import OrderPageAdmin

__all__ = ["OrderPageAdmin"]

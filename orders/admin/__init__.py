from orders.admin import coupons, orders, payments, returns, shipping

__all__ = ["coupons", "orders", "payments", "returns", "shipping"]

from catalog.admin import collections, products, stock

__all__ = ["collections", "products", "stock"]

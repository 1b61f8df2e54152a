from catalog.admin import early_access, products, stock

__all__ = ["early_access", "products", "stock"]

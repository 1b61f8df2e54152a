"""A released path, which a shop's own settings may name."""

from backoffice.menu import navigation

__all__ = ["navigation"]

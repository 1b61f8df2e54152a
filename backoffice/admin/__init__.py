from backoffice.admin import early_access

__all__ = ["early_access"]

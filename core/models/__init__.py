from core.models.currency import StoredCurrency
from core.models.events import Event

__all__ = ["Event", "StoredCurrency"]

from core.models.housekeeping import ExpiringValue, FormSubmission, StoredCurrency, TrackedUpload
from core.models.outbox import Delivery, DeliveryAttempt, Event
from core.models.webhooks import WebhookEndpoint

__all__ = [
    "Delivery",
    "DeliveryAttempt",
    "Event",
    "ExpiringValue",
    "FormSubmission",
    "StoredCurrency",
    "TrackedUpload",
    "WebhookEndpoint",
]

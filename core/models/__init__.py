from core.models.currency import StoredCurrency
from core.models.expiring_values import ExpiringValue
from core.models.outbox import Delivery, DeliveryAttempt, Event
from core.models.submissions import FormSubmission
from core.models.uploads import TrackedUpload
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

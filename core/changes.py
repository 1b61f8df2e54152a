"""One event for each record that a transaction changed, however many steps wrote to it."""

from collections.abc import Collection
from typing import ClassVar, Self

from django.conf import settings

from core.db import last_steps
from core.models import WebhookEndpoint


class Watch:
    """Notes how records stood before they were written, and compares just before the commit."""

    topics: ClassVar[tuple[str, ...]]

    @classmethod
    def current(cls) -> Self | None:
        """That of the open `bounded_transaction`. None if nobody listens, which is asked once."""
        if (steps := last_steps()) is None:
            return None
        if cls not in steps:
            steps[cls] = cls() if has_listeners(cls.topics) else None
        watch: Self | None = steps[cls]
        return watch

    def __call__(self) -> None:
        """Publish what has changed, and forget it."""
        raise NotImplementedError


def has_listeners(topics: Collection[str]) -> bool:
    """Never cached, or another process would lose the first events of a new endpoint."""
    if any(settings.SHOP_EVENT_HANDLERS.get(topic) for topic in topics):
        return True
    return WebhookEndpoint.objects.filter(active=True, topics__overlap=list(topics)).exists()

"""Events for a shop's own apps. Declare topics and import handlers in `AppConfig.ready`."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.serializers.json import DjangoJSONEncoder

from core.models import Event

__all__ = ["Event", "add_topic", "handles", "record_event"]

Handler = TypeVar("Handler", bound=Callable[[Event], object])

_TOPIC = re.compile(r"[\w.-]{1,64}", re.ASCII)


def add_topic(topic: str) -> None:
    """From then on it can be recorded, handled, and ticked on a webhook endpoint."""
    if not _TOPIC.fullmatch(topic):
        raise ImproperlyConfigured(
            f"A topic has up to 64 letters, digits, dots, hyphens and underscores, not {topic!r}."
        )
    settings.SHOP_EVENT_HANDLERS.setdefault(topic, [])


def handles(*topics: str) -> Callable[[Handler], Handler]:
    """Have a worker call the function with each such event, at least once."""
    if not (topics and all(isinstance(topic, str) for topic in topics)):
        raise ImproperlyConfigured('Name the topics, as in @handles("order.paid").')

    def register(handler: Handler) -> Handler:
        # A delivery stores this path, and outlives the process.
        path = f"{handler.__module__}.{handler.__qualname__}"
        if not handler.__qualname__.isidentifier():
            raise ImproperlyConfigured(f"{path} must be a function at the top of its module.")
        for topic in topics:
            if topic not in settings.SHOP_EVENT_HANDLERS:
                raise ImproperlyConfigured(
                    f"{path} handles {topic!r}, which is no topic. If it is yours, call add_topic."
                )
            if path not in (paths := settings.SHOP_EVENT_HANDLERS[topic]):
                settings.SHOP_EVENT_HANDLERS[topic] = [*paths, path]
        return handler

    return register


def record_event(topic: str, payload: dict[str, Any]) -> None:
    """Store it in the caller's transaction, if there is one, so that a rollback undoes it."""
    if topic in settings.SHIPPED_TOPICS:
        raise ValueError(f"Only the shop's services record {topic!r}. Use a topic of your own.")
    if topic not in settings.SHOP_EVENT_HANDLERS:
        raise ValueError(f"{topic!r} is no topic. Call add_topic in your AppConfig.ready.")
    if not isinstance(payload, dict):
        raise TypeError(f"A payload is a dict, not {type(payload).__name__}.")
    plain = json.loads(json.dumps(payload, cls=DjangoJSONEncoder, allow_nan=False))
    Event.objects.create(topic=topic, payload=plain)

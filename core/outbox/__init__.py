"""The transactional outbox: an event is stored with its cause, and workers deliver it later."""

from typing import Any

from core.compiled import insert
from core.db import require_transaction
from core.models import Event


def publish(topic: str, payload: dict[str, Any]) -> None:
    require_transaction()
    insert([Event(topic=topic, payload=payload)])

from celery import shared_task

from core.sweeps import sweep
from waiting_room.rooms import current_rooms
from waiting_room.sync import refresh_rooms


@shared_task
@sweep(at_most=1)
def cache_rooms() -> None:
    refresh_rooms(current_rooms())

from celery import shared_task

from core.sweeps import sweep
from waiting_room import rooms


@shared_task
@sweep(at_most=1)
def post_rooms() -> None:
    rooms.post_rooms()

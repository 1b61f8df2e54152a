from django.apps import AppConfig


class WaitingRoomConfig(AppConfig):
    name = "waiting_room"

    def ready(self) -> None:
        from catalog.signals import waiting_rooms_changed
        from waiting_room.sync import refresh_rooms

        waiting_rooms_changed.connect(refresh_rooms)

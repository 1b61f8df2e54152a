from django.apps import AppConfig
from django.conf import settings

from backoffice.roles import grant


class ClubConfig(AppConfig):
    name = "club"

    def ready(self):
        from core.events import add_topic

        add_topic("club.joined")
        grant("Packer", "club.view_card")
        self.merged = []
        self.settings_at_start = {name: getattr(settings, name) for name in dir(settings)}

    def export_personal_data(self, customer_ids, order_ids):
        return list(self._cards(customer_ids).values("nickname"))

    def erase_personal_data(self, customer_ids, order_ids):
        self._cards(customer_ids).update(nickname="")

    def merge_guest(self, guest_id, account_id):
        self.merged.append((guest_id, account_id))

    def _cards(self, customer_ids):
        return self.get_model("Card").objects.filter(owner__in=customer_ids)

from django.db import models

from orders.models.changes import OrderChange

MAX_NOTE_LENGTH = 2000


class StaffNote(OrderChange):
    """What staff tell each other about an order. Its buyer never sees it."""

    kind = "note"

    author = models.CharField(max_length=254)
    text = models.TextField()

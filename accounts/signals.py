"""How accounts tell the audience, which stands above them, of an edit."""

from django.dispatch import Signal

# Sent with `user_id`, inside the transaction that changes its address or whether it is active.
account_changed = Signal()

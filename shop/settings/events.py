"""The outbox, e-mail and outgoing webhooks."""

# Topic to the dotted paths of the functions that are called with each such event.
SHOP_EVENT_HANDLERS: dict[str, list[str]] = {}

"""The paths whose last part lets its holder in, and so is cut from every log."""

# Caddy reads this too, so it has no look-ahead. What the two groups match may be kept.
# docs/nginx.conf has the same list.
SECRET_PATH = (
    r"(/accounts/(?:confirm-email|password/reset/key)|/queue/position|/unsubscribe"
    r"|/subscribe/confirm)/\S+|(/payments)/\w{8}-\S*"
)

from shop.testing.auditing import *  # noqa: F403

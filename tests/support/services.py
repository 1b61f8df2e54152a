from shop.testing.services import *  # noqa: F403

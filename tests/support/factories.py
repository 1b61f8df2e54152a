from shop.testing.factories import *  # noqa: F403

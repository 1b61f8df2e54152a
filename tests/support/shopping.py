from shop.testing.shopping import *  # noqa: F403

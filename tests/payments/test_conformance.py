"""The shipped gateways pass the suite that a shop runs on its own."""

from shop.testing.gateway_suite import *  # noqa: F403

import pytest

from shop.testing.hosted_gateway_suite import *  # noqa: F403

pytestmark = pytest.mark.parametrize("gateway", ["stripe", "toss"], indirect=True)

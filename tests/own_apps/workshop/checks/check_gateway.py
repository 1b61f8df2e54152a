import pytest

from payments.gateways.sandbox import SandboxGateway
from shop.testing.gateway_suite import *  # noqa: F403
from shop.testing.gateways import SandboxDriver


class OwnGateway(SandboxGateway):
    pass


@pytest.fixture
def gateway():
    driver = SandboxDriver()
    driver.name = f"{__name__}.OwnGateway"
    return driver

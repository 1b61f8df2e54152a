"""Runs the loyalty example against the installed wheel, away from the source."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from operations.runtime.network import LOOPBACK
from operations.runtime.programs import Program
from tests.processes.support import environment
from tests.processes.up import Up

EXAMPLE = Path(__file__).parents[1] / "examples/loyalty"

# The award is spoilt after the handlers have run, so only the hourly task can put it right.
SCENE = """
import time
from django.test import Client
from core import expiring_values
from loyalty.models import Award
from orders.services import refund_order
from shop.testing.factories import make_staff, make_variant
from shop.testing.shopping import pay, place

def wait_for(points):
    deadline = time.monotonic() + 90
    while not Award.objects.filter(points=points).exists():
        assert time.monotonic() < deadline, f"The points never came to {points}."
        time.sleep(0.2)

order = pay(place(make_variant(price=2500)))
wait_for(25)
refund_order(order_id=order.pk, request_id="1", amount=500, reason="Late", actor="me")
wait_for(20)
Award.objects.update(points=99)
expiring_values.put("last run of loyalty", "2020-01-01T00:00:00+00:00", 3600)
wait_for(20)

browser = Client()
browser.force_login(make_staff(role="Support"))
print(browser.cookies["sessionid"].value)
"""


class ExampleUp(Up):
    def __init__(self, folder, site, own_code):
        self.settings = {
            "PYTHONPATH": f"{site}:{own_code}",
            "SHOP_APPS": "loyalty",
            "SHOP_SWEEP_SECONDS": "1",
        }
        super().__init__(folder, **self.settings)
        self.rushcart = str(site / "bin/rushcart")

    def program(self, arguments):
        return Program("up", [self.rushcart, *arguments], cwd=self.folder)

    def run(self, *command, cwd):
        env = environment(self.folder, **self.settings)
        finished = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
        assert finished.returncode == 0, finished.stdout + finished.stderr
        return finished.stdout


def check(site):
    with (
        tempfile.TemporaryDirectory(prefix="rushcart-") as own_code,
        tempfile.TemporaryDirectory(prefix="rushcart-") as data,
    ):
        shutil.copytree(EXAMPLE, Path(own_code, "loyalty"))
        up = ExampleUp(Path(data), Path(site), own_code)
        up.run(sys.executable, "-m", "pytest", "-p", "shop.testing", cwd=own_code)
        assert not any(up.folder.iterdir()), "The tests wrote into the shop's data folder."
        try:
            up.start()
            up.run(up.rushcart, "makemigrations", "loyalty", "--check", cwd=data)
            session = up.run(up.rushcart, "shell", "-c", SCENE, cwd=data).split()[-1]
            url, cookies = f"http://{LOOPBACK}:{up.port}", {"sessionid": session}
            with httpx.Client(base_url=url, cookies=cookies, timeout=60, trust_env=False) as staff:
                assert 'href="/admin/loyalty/award/"' in staff.get("/admin/orders/order/").text
                assert "Order 1" in staff.get("/admin/loyalty/award/").text
                assert "Your points: 0" in staff.get("/points/").text
        finally:
            up.clear_up()

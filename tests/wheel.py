"""Builds and installs the wheel, and checks a shop that runs from it, away from the source."""

import json
import secrets
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx

from operations.runtime.network import has_certificate
from operations.runtime.programs import Program
from tests import wheel_example
from tests.processes.tls import NAME, browser_for, buy, domain_options, trusting
from tests.processes.up import Up
from tests.support.racing import wait_until

ROOT = Path(__file__).parents[1]
PHOTO = "docs/images/storefront.png"
AGE_THE_SHOP = """
from datetime import timedelta
from operations.backups import state
began_at = state.current_state().began_at
state.note(began_at=began_at - timedelta(days=2), waiting_since=began_at - timedelta(days=1))
"""


class InstalledUp(Up):
    def __init__(self, folder, site, *options, **settings):
        super().__init__(folder, *options, **settings)
        self._site = site

    def program(self, arguments):
        command = [str(self._site / "bin/rushcart"), *arguments]
        return Program("up", command, {"PYTHONPATH": str(self._site)}, cwd=self.folder)

    def manage(self, *arguments):
        """As in another terminal, which has the same variables but not the options of `up`."""
        command = self.program(arguments).command_line()
        finished = subprocess.run(command, env=self._env, capture_output=True, text=True)
        assert finished.returncode == 0, finished.stderr
        return finished.stdout


def tracked_files():
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    return [Path(name) for name in listed.split("\0") if name]


def install(source, site):
    """From a copy, because setuptools would also pack what an earlier build left behind."""
    for file in tracked_files():
        (source / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / file, source / file)
    options = ["--quiet", "--no-deps", "--no-compile", "--disable-pip-version-check"]
    pip = [sys.executable, "-m", "pip", "install", *options]
    subprocess.run([*pip, "--target", site, source], check=True)


def check_files(site):
    packed = [file for file in tracked_files() if (site / file.parts[0]).is_dir()]
    missing = [file for file in packed if file.suffix != ".po" and not (site / file).exists()]
    assert not missing, f"The wheel lacks {missing}."


def check_translations(browser):
    assert "장바구니" in browser.get("/cart/").text
    assert "장바구니" not in browser.get("/cart/", headers={"Accept-Language": "en"}).text


def check_uploads(browser, folder, token):
    """Returns the path of the photo that it added."""
    added = browser.post(
        "/api/v1/staff/products/1/images/",
        files={"file": (ROOT / PHOTO).read_bytes()},
        headers={"Authorization": f"Bearer {token}"},
    )
    served = browser.get(added.raise_for_status().json()["url"]).raise_for_status()
    assert served.headers["Content-Type"].startswith("image/")
    assert served.content == next(folder.rglob(Path(served.url.path).name)).read_bytes()
    return served.url.path


def wait_for_the_nightly_backup(up, backups):
    """The worker catches up on a missed night, once it has waited enough for the demo's drops."""
    up.manage("shell", "-c", AGE_THE_SHOP)

    def has_a_proof():
        return any(each.with_suffix(".json").exists() for each in backups.rglob("*.backup"))

    wait_until(has_a_proof, seconds=600)


@contextmanager
def serving(up, url):
    try:
        up.start()
        wait_until(lambda: has_certificate(NAME, httpx.URL(url).port), seconds=60)
        with browser_for(url, trusting(up.folder)) as browser:
            yield browser
    finally:
        up.clear_up()


def check_selling_and_restoring(site, first, second, backups):
    options, url = domain_options()
    settings = {"SHOP_BACKUPS": backups, "SECRET_KEY": secrets.token_urlsafe(50)}
    up = InstalledUp(first, site, "--demo", *options, SHOP_LANGUAGES="ko,en", **settings)
    with serving(up, url) as browser:
        tokens = json.loads(up.manage("issue_tokens", "--customers", "1", "--staff", "--json"))
        photo = check_uploads(browser, up.folder, tokens["staff"])
        check_translations(browser)
        order = buy(browser, tokens)
        wait_for_the_nightly_backup(up, Path(backups))

    elsewhere = InstalledUp(second, site, *options, **settings)
    elsewhere.manage("restore", "latest", "--noinput")
    with serving(elsewhere, url) as browser:
        buyer = {"Authorization": f"Bearer {tokens['customers'][0]}"}
        assert browser.get(f"/api/v1/orders/{order}/", headers=buyer).json()["status"] == "paid"
        browser.get(photo).raise_for_status()


def main():
    with (
        tempfile.TemporaryDirectory(prefix="rushcart-") as build,
        tempfile.TemporaryDirectory(prefix="rushcart-") as first,
        tempfile.TemporaryDirectory(prefix="rushcart-") as second,
    ):
        site = Path(build, "site")
        install(Path(build, "source"), site)
        check_files(site)
        check_selling_and_restoring(site, Path(first), Path(second), f"{build}/backups")
        wheel_example.check(site)
    print("The installed wheel sells over TLS, restores its nightly backup and runs the example.")


if __name__ == "__main__":
    main()

"""Builds and installs the wheel, and checks a shop that runs from it, away from the source."""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import httpx

from operations.runtime.network import LOOPBACK
from operations.runtime.programs import Program
from tests.processes.support import manage
from tests.processes.up import Up

ROOT = Path(__file__).parents[1]
PHOTO = "docs/images/storefront.png"


class InstalledUp(Up):
    def __init__(self, folder, site):
        super().__init__(folder, "--demo", SHOP_LANGUAGES="ko,en")
        self._site = site

    def program(self, arguments):
        command = [str(self._site / "bin/rushcart"), *arguments]
        return Program("up", command, {"PYTHONPATH": str(self._site)}, cwd=self.folder)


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


def check_uploads(browser, folder):
    token = json.loads(manage(folder, "issue_tokens", "--staff", "--json").stdout)["staff"]
    added = browser.post(
        "/api/v1/staff/products/1/images/",
        files={"file": (ROOT / PHOTO).read_bytes()},
        headers={"Authorization": f"Bearer {token}"},
    )
    served = browser.get(added.raise_for_status().json()["url"]).raise_for_status()
    assert served.headers["Content-Type"].startswith("image/")
    assert served.content == next(folder.rglob(Path(served.url.path).name)).read_bytes()


def main():
    with (
        tempfile.TemporaryDirectory(prefix="rushcart-") as build,
        tempfile.TemporaryDirectory(prefix="rushcart-") as data,
    ):
        site = Path(build, "site")
        install(Path(build, "source"), site)
        check_files(site)
        up = InstalledUp(Path(data), site)
        try:
            up.start()
            url = f"http://{LOOPBACK}:{up.port}"
            with httpx.Client(base_url=url, timeout=60, trust_env=False) as browser:
                check_uploads(browser, up.folder)
                check_translations(browser)
        finally:
            up.clear_up()
    print("The installed wheel has its files, speaks Korean and serves uploads.")


if __name__ == "__main__":
    main()

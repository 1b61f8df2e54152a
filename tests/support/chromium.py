"""A real Chromium that can reach only this machine, and axe-core to run in it."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from operations.runtime.network import LOOPBACK
from tests.browser.visitors import DESKTOP, PHONE

_BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
# Only the faults leave the browser, since copying the whole report takes longer than making it.
_SERIOUS_FAULTS = """
async () => (await axe.run({ resultTypes: ["violations"] })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}: ${node.failureSummary}`))
"""
_SPILLING_BUTTONS = """
[...document.querySelectorAll("button, .button")]
  .filter((each) => each.scrollWidth > each.clientWidth + 1).map((each) => each.innerText)
"""


@contextmanager
def chromium():
    """While Playwright's event loop runs, Django refuses this thread's queries."""
    with sync_playwright() as playwright:
        found = [*map(shutil.which, _BROWSERS), playwright.chromium.executable_path]
        path = next((path for path in found if path and Path(path).exists()), None)
        if path is None:
            pytest.skip("There is no Chromium on PATH, nor from `playwright install chromium`.")
        only_loopback = f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}"
        browser = playwright.chromium.launch(executable_path=path, args=[only_loopback])
        yield browser
        browser.close()


def faults_on(page):
    """Two runs cover both themes and both screens, since no colour depends on the width."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)
    found = []
    for scheme, screen in [("light", PHONE), ("dark", DESKTOP)]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(screen)
        found += [f"{page.url} ({scheme}): {fault}" for fault in page.evaluate(_SERIOUS_FAULTS)]
        if page.evaluate("document.documentElement.scrollWidth") > screen["width"]:
            found.append(f"{page.url} scrolls sideways at {screen['width']} px")
        found += [f"{page.url}: {text} spills out" for text in page.evaluate(_SPILLING_BUTTONS)]
    return found

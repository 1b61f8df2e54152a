"""axe-core reads the pages of the tour, which leaves no template out.

tests/browser/test_accessibility.py checks the busiest pages again in a running shop, in English.
"""

import re
from urllib.parse import urlsplit

from django.contrib.staticfiles import finders

from tests.support.chromium import chromium, faults_on
from tests.support.tour import take_tour

SHOP = "http://testserver"


def with_new_markup(pages):
    """Skips a page if earlier ones at its route had its heading, tags and classes, to save time."""
    known = set()
    for seen in pages:
        route = re.sub(r"(?<=\w/)[^/]*\d[^/]*/$", "", seen.path)
        main = seen.html.partition("<main")[2].partition("</main>")[0]
        tags = re.findall(r'<(h1>[^<\d]*|\w+(?: class="[^"]*")?)', main)
        markup = {(route, tag) for tag in tags}
        if markup - known:
            known |= markup
            yield seen


def show(page, seen):
    """No request leaves the browser, not even the one for a gateway's script."""

    def answer(route):
        path = urlsplit(route.request.url).path
        if route.request.is_navigation_request():
            route.fulfill(body=seen.html, content_type="text/html")
        elif route.request.url.startswith(f"{SHOP}/static/"):
            route.fulfill(path=finders.find(path.removeprefix("/static/")))
        else:
            route.abort()

    page.unroute("**/*")
    page.route("**/*", answer)
    page.goto(SHOP + seen.path)


def new_page(browser):
    page = browser.new_page()
    # Polls and long timers would change the page, or reload it, while axe reads it.
    page.add_init_script("""
        fetch = () => new Promise(() => {});
        const soon = setTimeout;
        setTimeout = (work, delay, ...rest) => delay >= 200 ? 0 : soon(work, delay, ...rest);
    """)
    return page


def test_no_page_has_a_serious_fault_or_scrolls_sideways(settings):
    pages, found = list(with_new_markup(take_tour(settings).pages)), []
    with chromium() as browser:
        page = new_page(browser)
        for seen in pages:
            show(page, seen)
            found += faults_on(page)
    assert found == []

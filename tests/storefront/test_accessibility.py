"""axe-core reads the pages of the tour, which leaves no template out.

tests/browser/test_accessibility.py checks the busiest pages again in a running shop, in English
and with their scripts.
"""

import re
from urllib.parse import urlsplit

import pytest
from django.contrib.staticfiles import finders

from storefront.assets import asset
from tests.support.chromium import chromium, faults_on
from tests.support.tour import take_tour

SHOP = "http://testserver"


def with_new_markup(pages):
    """Skips a page if earlier ones at its route had its heading, tags, classes and fields."""
    known = set()
    for seen in pages:
        route = re.sub(r"(?<=\w/)[^/]*\d[^/]*/$", "", seen.path)
        main = seen.html.partition("<main")[2].partition("</main>")[0]
        tags = re.findall(r'<(h1>[^<\d]*|\w+(?: class="[^"]*")?)', main)
        fields = re.findall(r' name="[a-z_]+', main)
        markup = {(route, each) for each in tags + fields}
        if markup - known:
            known |= markup
            yield seen


def answer(route):
    """No request leaves the browser."""
    path = urlsplit(route.request.url).path
    if path == asset("css").url:
        route.fulfill(body=asset("css").content, content_type="text/css")
    elif route.request.url.startswith(f"{SHOP}/static/"):
        route.fulfill(path=finders.find(path.removeprefix("/static/")))
    else:
        route.fulfill(body="", content_type="text/html")


def faults_in(page, html):
    """Every page is written into one window, as loading axe anew takes longer than running it.

    A page's scripts would outlive it there. So they are left out, and what they may show is shown.
    """
    page.set_content(re.sub(r"(?s)<script.*?</script>|</?template[^>]*>| hidden(?=[ >])", "", html))
    return faults_on(page)


@pytest.mark.slow
@pytest.mark.timeout(300)  # It reads about 90 pages twice.
def test_no_page_has_a_serious_fault_or_scrolls_sideways(settings):
    pages = list(with_new_markup(take_tour(settings).pages))
    with chromium() as browser:
        page = browser.new_page()
        page.route("**/*", answer)
        page.goto(SHOP)
        found = [(seen.path, fault) for seen in pages for fault in faults_in(page, seen.html)]
        # The control: this text is too dark only if the stylesheet and its dark theme apply.
        spoilt = pages[0].html.replace("</main>", '<p style="color: #222">Dim</p></main>')
        [fault] = faults_in(page, spoilt)
    assert found == []
    assert "(dark): color-contrast" in fault

"""A Korean shop, with its merchant's text in Korean, shows its buyers no English."""

import re
from pathlib import Path

from django.core import mail

from tests.support.tour import take_tour
from tests.translations.reading import english_in_html, english_in_text, unmarked_in_template

ROOT = Path(__file__).resolve().parents[2]
BUYERS_TEMPLATES = sorted(
    path
    for path in ROOT.glob("*/templates/**/*")
    if path.suffix in {".html", ".txt"}
    and not {"admin", "unfold", "core", "robots.txt"} & set(path.relative_to(ROOT).parts)
)
# Pieces of pages are often reused without rendering, and one is for the admin. Their sources are
# still read for unmarked text. tests/accounts/social walks the pages that need a provider's keys.
NOT_WALKED = re.compile(r"storefront/parts/|socialaccount/|branding/accepted")


def test_every_page_and_mail_is_in_korean(settings):
    walk = take_tour(settings)
    english = {line: page.path for page in walk.pages for line in english_in_html(page.html)}
    for message in mail.outbox:
        assert not re.search(r"https?://[!-~]+[가-힣]", message.body), "A word has joined a link."
        lines = english_in_text(f"{message.subject}\n{message.body}")
        for html, _ in message.alternatives:
            lines += english_in_html(html)
        english |= dict.fromkeys(lines, message.subject)

    missed = set(BUYERS_TEMPLATES) - walk.rendered
    assert english == {}
    assert [path for path in missed if not NOT_WALKED.search(path.as_posix())] == []


def test_no_template_has_unmarked_text():
    found = {path: unmarked_in_template(path.read_text()) for path in BUYERS_TEMPLATES}
    assert {path: lines for path, lines in found.items() if lines} == {}


def test_control_english_is_noticed():
    page = '<p>주문 Order</p><input placeholder="Search" name="q"><script>let a</script>'
    assert english_in_html(page) == ["주문 Order", "Search"]
    assert unmarked_in_template('<p>{% translate "Cart" %} is empty</p>') == ["is empty"]

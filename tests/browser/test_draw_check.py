"""An entrant's browser works the draw out again, and notices one that was tampered with."""

from playwright.sync_api import expect

from tests.browser.test_ways_in import _DRAW, _OPEN_RAFFLE, arrive_at, fits
from tests.browser.visitors import link, press, size

_RIVALS = """
from drops.models import Entry
own = Entry.objects.get(raffle__product={product})
Entry.objects.bulk_create(Entry(raffle=own.raffle, variant=own.variant) for _ in range(4))
"""


def test_the_page_checks_the_draw(visitors, backstage):
    drop = backstage.new_product()
    backstage.shop.manage("shell", "--command", _OPEN_RAFFLE.format(product=drop["id"]))
    page = arrive_at(visitors, drop)
    link(page, "Go to the raffle").click()
    size(page, 2).check()
    press(page, "Enter the raffle")
    backstage.shop.manage("shell", "--command", (_RIVALS + _DRAW).format(product=drop["id"]))
    check = page.locator("#draw-check")

    def says(words):
        page.reload()
        expect(check.get_by_text(words)).to_be_visible()

    says("Your browser has checked the draw")
    expect(check.get_by_text("saw before the draw").first).to_be_visible()
    expect(check.locator("[data-fact=rank]")).to_have_text(check.get_attribute("data-rank"))
    expect(check.get_by_role("button")).to_be_hidden()
    check.get_by_text("Check it by hand").click()
    fits(page)

    url = page.url.partition("?")[0]
    tickets = page.request.get(f"{url}?tickets").text().split()
    own, seed, commitment = (
        check.get_attribute(f"data-{name}") for name in ["ticket", "seed", "commitment"]
    )
    for words, forged in [
        ("do not follow from the seed", tickets[::-1]),
        ("not in the list at your rank", [each for each in tickets if each != own]),
    ]:
        page.route(lambda asked: asked.endswith("?tickets"), answer_with("\n".join(forged)))
        says(words)

    html = page.request.get(url).text()
    page.route(page.url, answer_with(html.replace(" data-at-once", ""), "text/html"))
    says("Check it in this browser")
    check.get_by_role("button").click()
    expect(check.get_by_text("not in the list at your rank")).to_be_visible()
    for words, real in [("seed does not fit", seed), ("is not the one that", commitment)]:
        page.route(page.url, answer_with(html.replace(real, "0" * 64), "text/html"))
        says(words)


def answer_with(body, content_type="text/plain"):
    return lambda route: route.fulfill(body=body, content_type=content_type)

from playwright.sync_api import expect

from tests.browser.visitors import button, link, press, size
from tests.support.chromium import faults_on

_SOURCES = """
from reports.models import Arrival
from reports.recording import write_down
write_down()
print(*Arrival.objects.values_list("source", flat=True))
"""


def test_the_report_follows_the_sale_and_reads_on_a_phone_and_in_the_dark(merchant, backstage):
    product = backstage.new_product()
    merchant.goto(f"/admin/reports/products/{product['id']}/")
    cells = merchant.locator("#sizes tbody tr").first.locator("td")
    expect(cells.first).to_have_text("0")
    backstage.rival_buys(product["variants"][0])
    expect(cells.first).to_have_text("1")
    expect(link(merchant, "Sizes as CSV")).to_be_visible()
    assert faults_on(merchant) == []


def test_a_source_follows_a_visitor_from_page_to_page_with_no_cookie(visitors, backstage):
    product = backstage.new_product()
    page = visitors.arrive("/?utm_source=Zine")
    page.goto(f"/products/{product['handle']}/")
    expect(button(page, "Add to cart")).to_be_visible()
    assert page.context.cookies() == []
    size(page, 1).check()
    press(page, "Add to cart")
    assert "zine" in backstage.shop.manage("shell", "-v0", "--command", _SOURCES).stdout.split()

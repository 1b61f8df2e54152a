import re

from shop.testing.factories import make_variant
from tests.support.drops import drop_of


def test_a_page_needs_one_sheet_and_one_script_that_are_kept_for_a_year(client):
    variant = make_variant()
    for path in ["/", f"/products/{variant.product.handle}/", f"/drops/{drop_of(variant).slug}/"]:
        sheet, script = re.findall(r'"(/[^"]+\.(?:css|js))"', client.get(path).text)
    for address in [sheet, script]:
        assert "max-age=31536000" in client.get(address)["Cache-Control"]
    assert client.get(re.search(r'url\("(.*?)"', client.get(sheet).text)[1]).status_code == 200


def test_another_releases_name_gets_a_file_that_is_not_kept(client):
    answer = client.get("/static/storefront/all.000000000000.js")
    assert (answer.status_code, answer["Cache-Control"]) == (200, "no-store")

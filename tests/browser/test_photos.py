import pytest
from playwright.sync_api import expect

from tests.browser.visitors import PHONE, button, shows, size
from tests.support.pictures import camera_photo

WEIGHT = """() => performance.getEntries()
    .reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"""


def file(name, content):
    return {"name": name, "mimeType": "image/jpeg", "buffer": content}


@pytest.mark.timeout(400)
def test_six_photos_go_from_a_camera_to_a_light_page_on_a_phone(merchant, visitors, backstage):
    product = backstage.new_product()
    merchant.set_viewport_size(PHONE)
    merchant.goto(f"/admin/catalog/product/{product['id']}/change/")
    chooser, rows = merchant.get_by_label("Add photos"), merchant.locator(".photo")
    files = [file(f"{number}.jpg", camera_photo(number)) for number in range(6)]

    chooser.set_input_files([*files[:2], file("huge.jpg", bytes(26 * 2**20))])
    shows(merchant, "huge.jpg: This file is larger than 25 MB.")
    rows.nth(1).get_by_label("Alt text").fill("The cover")
    button(rows.nth(1), "Move earlier").click()
    rows.nth(1).get_by_label("Shown for").fill("2")
    merchant.locator("#id_title").fill("")
    # Saving waits for these four, and then the form comes back for its title.
    chooser.set_input_files(files[2:])
    with merchant.expect_navigation(timeout=150_000):
        merchant.locator("[name=_save]").click()
    expect(rows).to_have_count(6)
    expect(rows.first.get_by_label("Alt text")).to_have_value("The cover")
    merchant.locator("#id_title").fill("Photographed")
    with merchant.expect_navigation():
        merchant.locator("[name=_save]").click()

    phone = {"viewport": {"width": 390, "height": 844}, "device_scale_factor": 3, "is_mobile": True}
    page = visitors.arrive(f"/products/{product['handle']}/", **phone)
    page.wait_for_load_state("networkidle")
    weight, photos = page.evaluate(WEIGHT), page.locator(".gallery img")
    print(f"The page weighs {weight:,} bytes.")
    assert 100_000 < weight < 600_000
    expect(photos).to_have_count(6)
    expect(photos.first).to_have_attribute("alt", "The cover")
    box = photos.first.bounding_box()
    assert round(box["height"] / box["width"], 2) == 1.33

    tied = photos.nth(1).get_attribute("src")
    size(page, 2).check()
    expect(photos.first).to_have_attribute("src", tied)
    size(page, 1).check()
    expect(photos.first).to_have_attribute("alt", "The cover")

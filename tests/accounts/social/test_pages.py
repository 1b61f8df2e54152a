"""The pages that only a shop with a provider has, in Korean and in Chromium."""

import re

import pytest

from tests.support.chromium import chromium, faults_on
from tests.translations.reading import english_in_html

PERSON = {"id": "7", "email": None, "verified": False, "valid": True}


def visit_every_page(page):
    for path in ["login", "signup", "3rdparty/login/error", "3rdparty/login/cancelled"]:
        assert page.goto(f"/accounts/{path}/").status in {200, 401}
        yield
    page.goto("/accounts/kakao/login/")
    yield
    page.locator("main button").click()
    page.wait_for_url("/accounts/3rdparty/signup/")
    yield
    page.locator("[name=email]").fill("seven@example.com")
    page.locator("main button").click()
    page.wait_for_url("/")
    page.goto("/accounts/3rdparty/")
    assert page.locator("[name=account]").count() == 1
    yield


@pytest.mark.slow
def test_they_have_no_english_and_no_serious_fault(shop):
    shop.stand_in.person, found = PERSON, []
    with chromium() as browser:
        page = browser.new_page(base_url=shop.url, locale="ko-KR")
        for _ in visit_every_page(page):
            without_names = re.sub("Google|Kakao|Naver|Rushcart", "", page.content())
            found += english_in_html(without_names) + faults_on(page)
    assert found == []

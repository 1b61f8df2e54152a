import asyncio
import os
import subprocess
import sys
from datetime import UTC, date, datetime
from io import BytesIO

import pytest
from babel.messages import Catalog
from babel.messages.mofile import write_mo
from django.core.checks import run_checks
from django.http import HttpResponse
from django.template import Context, Template
from django.test import Client
from django.utils import translation
from django.utils.formats import localize

from core.errors import Crowded
from core.languages import language_of
from core.money import format_money
from server.answers import Answer
from server.application import _refuse
from server.shortcut import Shortcut
from server.thread_pools import ThreadPools
from shop.testing.factories import make_product, make_variant
from tests.server.test_page_cache import PUBLIC, asking, holding
from tests.support.languages import offer_languages

KOREAN = {"Accept-Language": "ko-KR,ko;q=0.9,en;q=0.8"}
ORIGIN = {"Origin": "http://testserver"}
# From Django's own catalogue.
REQUIRED = {"en": "This field is required.", "ko": "필수 항목입니다."}


@pytest.fixture(autouse=True)
def two_languages(settings):
    offer_languages(settings, "en", "ko")


@pytest.mark.parametrize(
    ("header", "cookie", "language"),
    [
        ("", "", "en"),
        ("ko-KR,ko;q=0.9,en;q=0.8", "", "ko"),
        ("ja, KO ; q=0.5, en;q=0.4", "", "ko"),
        ("en;q=0.1,ko", "", "ko"),
        ("ko;q=0", "", "en"),
        ("kok,*", "", "en"),
        (";q=,,ko;q=x,\0", "", "en"),
        ("en", "a=b; django_language=ko", "ko"),
        ("ko", "django_language=de", "ko"),
        ("en", "not_django_language=ko", "en"),
    ],
)
def test_the_switcher_chooses_and_then_the_browser(header, cookie, language):
    assert language_of({"HTTP_ACCEPT_LANGUAGE": header, "HTTP_COOKIE": cookie}) == language


def test_a_region_gets_its_own_variant_or_else_a_related_one(settings):
    offer_languages(settings, "en", "pt", "pt-br", "zh-hans")
    asked = ["pt-BR", "pt-PT", "zh-CN"]
    found = [language_of({"HTTP_ACCEPT_LANGUAGE": each}) for each in asked]
    assert found == ["pt-br", "pt", "zh-hans"]


def test_the_setting_is_forgiving_of_spelling_and_refuses_what_is_no_language():
    def load(value):
        code = "from shop.settings.languages import *; print(LANGUAGE_CODE, SHOP_LANGUAGES)"
        environment = {**os.environ, "SHOP_LANGUAGES": value}
        command = [sys.executable, "-c", code]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    assert load(" KO, pt_BR,ko,").stdout == "ko ['ko', 'pt-br']\n"
    assert "'kr' is not one" in load("kr,en").stderr


def test_a_language_without_a_catalogue_is_warned_of(settings, tmp_path):
    offer_languages(settings, "ko", "en", "en-gb", "pt-br")
    [warning] = run_checks(tags=["translation"])
    assert (warning.id, "'pt-br'" in warning.msg) == ("shop.W001", True)
    (folder := tmp_path / "pt" / "LC_MESSAGES").mkdir(parents=True)
    with (folder / "django.mo").open("wb") as file:
        write_mo(file, Catalog("pt"))
    settings.LOCALE_PATHS = [tmp_path]
    assert run_checks(tags=["translation"]) == []


@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_shop_with_one_language_ignores_wishes_and_shows_no_switcher(settings, client, language):
    offer_languages(settings, language)
    client.cookies["django_language"] = "de"
    page = client.get("/", headers={"Accept-Language": "de,ko,en"})
    assert f'<html lang="{language}"' in page.text
    assert "/language/" not in page.text


@pytest.mark.parametrize("path", ["/", "/cart/", "/accounts/login/", "/admin/login/", "/nowhere/"])
def test_pages_follow_the_browser_and_leave_no_language_behind(client, path):
    page = client.get(path, headers=KOREAN)
    assert '<html lang="ko"' in page.text
    assert (page["Content-Language"], translation.get_language()) == ("ko", "en")
    assert "Accept-Language" in page["Vary"]
    assert '<html lang="en"' in client.get(path).text


def test_the_switcher_works_on_a_shared_page_which_stays_shared():
    client = Client(enforce_csrf_checks=True)
    path = f"/products/{make_variant().product.handle}/?variant=1"
    page = client.get(path)
    assert f'name="next" value="{path}"' in page.text
    assert 'value="ko" lang="ko">한국어<' in page.text
    form = {"language": "ko", "next": path}
    assert client.post("/language/", form).status_code == 403
    assert client.post("/language/", form, headers=ORIGIN).url == path
    for each, language in [(page, "en"), (client.get(path), "ko")]:
        assert f'<html lang="{language}"' in each.text
        assert (each["Cache-Control"], each["Vary"]) == tuple(PUBLIC.values())


def test_the_switcher_leads_only_to_the_shop_and_its_languages(client):
    form = {"language": "de", "next": "https://other.example/"}
    assert client.post("/language/", form, headers=ORIGIN).url == "/"
    assert '<html lang="en"' in client.get("/").text


def test_the_admin_offers_the_shops_languages_only(admin_client):
    page = admin_client.get("/admin/").text
    assert page.count('name="language"') == 2
    assert 'name="language" type="hidden" value="ko"' in page


def test_the_api_words_its_detail_in_the_language_asked_for(api):
    def refusal(**headers):
        headers |= {"Idempotency-Key": "a"}
        return api.post("/api/v1/orders/", {}, format="json", headers=headers).json()

    korean, english = refusal(**KOREAN), refusal()
    assert english["detail"] == f"lines: {REQUIRED['en']}"
    assert "필수" in korean["detail"]
    assert korean["code"] == english["code"]


def test_the_page_cache_keeps_one_copy_for_each_language():
    cache = holding(HTTP_ACCEPT_LANGUAGE="ko-KR,ko;q=0.9")
    assert cache.find(asking(HTTP_ACCEPT_LANGUAGE="ja,ko;q=0.5"))
    assert cache.find(asking(HTTP_ACCEPT_LANGUAGE="en", HTTP_COOKIE="django_language=ko"))
    assert not cache.find(asking(HTTP_ACCEPT_LANGUAGE="ko", HTTP_COOKIE="django_language=en"))
    assert not cache.find(asking())


def test_with_one_language_all_browsers_share_a_copy(settings):
    offer_languages(settings, "en")
    assert holding().find(asking(HTTP_ACCEPT_LANGUAGE="ko"))


def test_a_shops_own_middleware_may_know_other_languages(settings):
    settings.MIDDLEWARE = [*settings.MIDDLEWARE, "django.middleware.locale.LocaleMiddleware"]
    assert holding().find(asking())
    assert not holding().find(asking(HTTP_ACCEPT_LANGUAGE="de"))
    assert not holding().find(asking(HTTP_COOKIE="django_language=de"))


def test_a_copy_is_renewed_in_the_language_that_the_cookie_chose():
    chosen = {"HTTP_ACCEPT_LANGUAGE": "en", "HTTP_COOKIE": "django_language=ko"}
    cache = holding(**chosen)
    cache.next_answer = asyncio.sleep(0, Answer(200, list(PUBLIC.items()), b"renewed"))
    asyncio.run(cache._renew(asking(**chosen)))
    assert [language_of(each) for each in cache.asked] == ["ko"]
    assert cache.find(asking(**chosen)).body == b"renewed"


def test_polls_that_wait_together_are_each_answered_in_their_own_language():
    def say_language(requests):
        return [HttpResponse(translation.get_language())] * len(requests)

    shortcut = Shortcut({"GET /p/a/": say_language})
    received = {"PATH_INFO": "/p/a/", "wsgi.input": BytesIO(), "rushcart.arrived_at": 0}
    polls = [asking(HTTP_ACCEPT_LANGUAGE=each) | received for each in ["ko", "en", "ko"]]
    for poll in polls:
        shortcut.offer(poll, Answer(200, [("Content-Language", language_of(poll))], b"x"))

    async def ask_all():
        return await asyncio.gather(*(shortcut.get(poll, ThreadPools()) for poll in polls))

    found = [(answer.headers[-1][1], answer.body) for answer in asyncio.run(ask_all())]
    assert found == [("ko", b"ko"), ("en", b"en"), ("ko", b"ko")]


@pytest.mark.parametrize("language", ["ko", "en"])
def test_a_refusal_made_before_django_is_in_the_visitors_language(monkeypatch, language):
    monkeypatch.setattr(Crowded, "default_detail", translation.gettext_lazy(REQUIRED["en"]))
    environ = asking(HTTP_ACCEPT_LANGUAGE=language) | {"wsgi.input": BytesIO()}
    page = _refuse(environ, Crowded()).body.decode()
    assert f'<html lang="{language}"' in page
    assert REQUIRED[language] in page


@pytest.mark.parametrize(
    ("language", "money", "dates"),
    [
        ("en", "₩39,000 $12.50", "3 May 2027|4 May 2027|4 May 2027, 01:05 KST|4 May, 01:05 KST|"),
        (
            "ko",
            "₩39,000 US$12.50",
            "2027년 5월 3일|2027년 5월 4일|2027년 5월 4일 01:05 KST|5월 4일 01:05 KST|",
        ),
    ],
)
def test_money_and_dates_follow_the_language(settings, language, money, dates):
    settings.TIME_ZONE = "Asia/Seoul"
    text = "{% load dates %}{{ d|day }}|{{ t|day }}|{{ t|moment }}|{{ t|day_and_time }}|{{ x|day }}"
    context = Context({"d": date(2027, 5, 3), "t": datetime(2027, 5, 3, 16, 5, tzinfo=UTC)})
    with translation.override(language):
        assert f"{format_money(39000, 'KRW')} {format_money(1250, 'USD')}" == money
        assert Template(text).render(context) == dates


def test_the_admin_puts_korean_words_in_korean_order(admin_client, settings):
    offer_languages(settings, "ko")
    product = make_product()
    assert "상품 삭제" in admin_client.get(f"/admin/catalog/product/{product.pk}/change/").text
    with translation.override("ko"):
        assert localize(datetime(2027, 5, 3, 21, 34, tzinfo=UTC)) == "2027년 5월 3일 오후 9:34"

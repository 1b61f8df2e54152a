from branding.models import Branding
from shop.testing.factories import make_customer


def test_it_is_off_by_default(client):
    client.force_login(make_customer())
    page = client.post("/address/", {"update": "", "country": "KR"})
    assert "kakao" not in page.text + page["Content-Security-Policy"]
    assert "data-postcode" not in page.text


def test_only_a_page_with_an_address_form_may_load_it(client):
    Branding.objects.create(searches_postcodes=True)
    client.force_login(make_customer())
    korean, german = (client.post("/address/", {"update": "", "country": c}) for c in ("KR", "DE"))
    assert ("data-postcode" in korean.text, "data-postcode" in german.text) == (True, False)
    assert "t1.kakaocdn.net" in german["Content-Security-Policy"]  # Its country may change.
    assert "kakao" not in client.get("/")["Content-Security-Policy"]

import html
import re
import secrets

import httpx
import pytest

from tests.accounts.buyers import PASSWORD
from tests.accounts.social.conftest import STAFF
from tests.accounts.social.stand_in import KEYS, PROVIDERS
from tests.support.racing import wait_until

CONNECTIONS = "/accounts/3rdparty/"
OWN_DOMAINS = {"google": "gmail.com", "kakao": "kakao.com", "naver": "naver.com"}


class Visitor:
    def __init__(self, shop):
        self.shop = shop
        self.http = httpx.Client(
            base_url=shop.url, follow_redirects=True, timeout=60, trust_env=False
        )

    def post(self, path, **form):
        if "csrftoken" not in self.http.cookies:
            self.http.get("/accounts/login/")
        return self.http.post(
            path, data={**form, "csrfmiddlewaretoken": self.http.cookies["csrftoken"]}
        )

    def press(self, provider, person, page="/accounts/login/?next=/likes/"):
        """The provider's button on that page, and then its consent."""
        self.shop.stand_in.person, shown = person, self.http.get(page)
        assert "form-action" not in shown.headers.get("Content-Security-Policy", "")
        action = re.search(rf'action="(/accounts/{provider}/[^"]*)"', shown.text)[1]
        return self.post(html.unescape(action))

    def sign_up(self, email, *, confirm):
        self.post("/accounts/signup/", email=email, password1=PASSWORD)
        if confirm:
            self.post(f"/accounts/confirm-email/{self.shop.mailbox.key_for(email)}/")
        return self

    @property
    def email(self):
        found = re.search(r'href="/accounts/email/">([^<]+@[^<]+)<', self.http.get("/").text)
        return found and found[1]


@pytest.fixture
def arrive(shop):
    visitors = []
    yield lambda: visitors.append(Visitor(shop)) or visitors[-1]
    for visitor in visitors:
        visitor.http.close()
    shop.stand_in.failing = False


@pytest.fixture
def person():
    number = secrets.randbelow(10**12) + 1
    said = {"verified": True, "valid": True, "workspace": "example.com"}
    return {"id": str(number), "email": f"p{number}@example.com", **said}


def with_mailbox_at(domain, person):
    """Without the sign that Google runs the domain's mail."""
    said = {name: value for name, value in person.items() if name != "workspace"}
    return {**said, "email": f"p{person['id']}@{domain}"}


@pytest.mark.parametrize("provider", PROVIDERS)
def test_signing_up_and_coming_back(shop, arrive, person, provider):
    person = with_mailbox_at(OWN_DOMAINS[provider], person)
    email = person["email"]
    for given in [email.title(), f"changed-{email}"]:
        visitor = arrive()
        assert visitor.press(provider, {**person, "email": given}).url.path == "/likes/"
        assert visitor.email == email
    assert len(shop.mailbox.to(email)) == (1 if provider == "naver" else 0)  # To confirm it.
    assert shop.stand_in.held_connection == {"False"}


@pytest.mark.parametrize(
    ("provider", "domain"), [("google", "gmail.com"), ("google", None), ("kakao", "kakao.com")]
)
def test_an_address_that_both_sides_verified_joins_the_account(arrive, person, provider, domain):
    person = with_mailbox_at(domain, person) if domain else person
    owner = arrive().sign_up(person["email"], confirm=True)
    (visitor := arrive()).press(provider, {**person, "email": person["email"].title()})
    assert visitor.email == owner.email == person["email"]
    assert f"Disconnect {provider.title()}" in owner.http.get(CONNECTIONS).text


@pytest.mark.parametrize(
    ("provider", "says", "confirmed_here"),
    [
        ("google", {}, False),
        ("google", {"verified": False}, True),
        ("kakao", {"verified": False}, True),
        ("naver", {}, True),
    ],
)
def test_any_doubt_about_the_address_joins_nothing(arrive, person, provider, says, confirmed_here):
    person = with_mailbox_at(OWN_DOMAINS[provider], person)
    owner = arrive().sign_up(person["email"], confirm=confirmed_here)
    page = (visitor := arrive()).press(provider, person | says)
    assert "An account already uses" in page.text
    assert page.url.params["next"] == "/likes/"
    assert (visitor.email, owner.email) == (None, person["email"])
    assert "Disconnect" not in owner.http.get(CONNECTIONS).text


@pytest.mark.parametrize("provider", ["google", "kakao"])
def test_a_mailbox_that_the_provider_does_not_run_joins_nothing(arrive, person, provider):
    person = with_mailbox_at("example.com", person)
    arrive().sign_up(person["email"], confirm=True)
    assert "An account already uses" in (visitor := arrive()).press(provider, person).text
    assert visitor.email is None


@pytest.mark.parametrize("provider", ["google", "kakao"])
def test_such_a_mailbox_is_asked_to_confirm_a_new_account(shop, arrive, person, provider):
    person = with_mailbox_at("notgmail.com", person)
    (visitor := arrive()).press(provider, person)
    assert (visitor.email, len(shop.mailbox.to(person["email"]))) == (person["email"], 1)


def test_an_account_that_a_stranger_may_have_made_is_not_joined(shop, arrive, person):
    arrive().sign_up(person["email"], confirm=False)
    arrive().post(f"/accounts/confirm-email/{shop.mailbox.key_for(person['email'])}/")
    assert "An account already uses" in arrive().press("google", person).text


@pytest.mark.parametrize(
    "says",
    [
        {"email": "ka***@kakao.com", "valid": False},
        {"email": "kb***@kakao.com", "valid": None},
        {"valid": False},
    ],
)
def test_a_masked_or_expired_address_is_asked_for_afresh(shop, arrive, person, says):
    given = person | says
    page = (visitor := arrive()).press("kakao", given)
    assert (page.url.path, given["email"] in page.text) == (f"{CONNECTIONS}signup/", False)
    visitor.post(page.url.path, email=(typed := f"typed-{person['email']}"))
    assert (visitor.email, shop.mailbox.to(given["email"])) == (typed, [])
    assert given["email"] not in visitor.http.get("/accounts/email/").text.replace(typed, "")


def test_an_owner_connects_and_disconnects_with_the_password(arrive, person):
    owner = arrive().sign_up(person["email"], confirm=False)
    assert owner.press("naver", person, CONNECTIONS).url.path == "/accounts/reauthenticate/"
    page = owner.post("/accounts/reauthenticate/", password=PASSWORD)
    (visitor := arrive()).press("naver", person)
    assert visitor.email == person["email"]
    account = re.search(r'name="account" value="(\d+)"', page.text)[1]
    assert "has been disconnected" in owner.post(CONNECTIONS, account=account).text
    assert "no longer connected" in owner.post(CONNECTIONS, account=account).text
    assert "An account already uses" in arrive().press("naver", person).text


@pytest.mark.parametrize("provider", ["kakao", "naver"])
def test_a_provider_that_gives_no_address_leads_to_a_form(shop, arrive, person, provider):
    visitor, email, form = arrive(), person["email"], f"{CONNECTIONS}signup/"
    assert visitor.press(provider, {**person, "email": None}).url.path == form
    assert "required" in visitor.post(form, email="").text
    assert "already exists" in visitor.post(form, email=STAFF).text
    assert visitor.post(form, email=f"typo-{email}").url.path == "/likes/"
    visitor.post("/accounts/email/", email=email, action_add="")
    visitor.post(f"/accounts/confirm-email/{shop.mailbox.key_for(email)}/")
    assert visitor.email == email


def sign_in_by_code(owner, email):
    owner.post("/accounts/login/code/", email=email)
    owner.post("/accounts/login/code/confirm/", code=owner.shop.mailbox.code_for(email))


def reset_password(owner, email):
    owner.post("/accounts/password/reset/", email=email)
    link = re.search(r"/accounts/password/reset/key/\S+", owner.shop.mailbox.to(email)[-1])[0]
    owner.post(owner.http.get(link).url.path, password1=PASSWORD, password2=PASSWORD)
    owner.post("/accounts/login/", login=email, password=PASSWORD)


@pytest.mark.parametrize("prove_the_address", [sign_in_by_code, reset_password])
def test_a_squatters_provider_goes_when_the_owner_comes(arrive, person, prove_the_address):
    squatter, owner, email = arrive(), arrive(), person["email"]
    squatter.press("naver", person)
    assert squatter.email == email
    prove_the_address(owner, email)
    assert (owner.email, squatter.email) == (email, None)
    squatter.press("naver", person)
    assert squatter.email is None


def run_without_keys(shop, monkeypatch, code):
    with monkeypatch.context() as patch:
        for name in KEYS:
            patch.delitem(shop.env, name)
        patch.setitem(shop.env, "DJANGO_SETTINGS_MODULE", "shop.settings")
        shop.manage("shell", "--command", code)


@pytest.mark.parametrize(
    "work",
    [
        "from privacy.erasing import *; assert erase_own_account(user)",
        "from accounts.services import *; assert claim_account(user)",
    ],
)
def test_a_connection_ends_even_while_no_provider_has_keys(shop, arrive, person, monkeypatch, work):
    arrive().press("naver", person)
    find = f"from accounts.models import User; user = User.objects.get(email={person['email']!r})"
    run_without_keys(shop, monkeypatch, f"{find}; {work}")
    (visitor := arrive()).press("naver", {**person, "email": f"new-{person['email']}"})
    assert visitor.email == f"new-{person['email']}"


def test_a_download_lists_a_connection_that_has_no_keys(shop, arrive, person, monkeypatch):
    arrive().press("naver", person)
    code = f"""
from privacy.exporting import Subject, export
[found] = export(Subject.of_email({person["email"]!r}), for_staff=False)["connected_accounts"]
assert (found["provider"], found["extra_data"]["id"]) == ("naver", {person["id"]!r})
"""
    run_without_keys(shop, monkeypatch, code)


def test_staff_neither_sign_in_nor_connect(arrive, person):
    staff = arrive()
    assert "password only" in staff.press("google", {**person, "email": STAFF}).text
    assert staff.email is None
    staff.post("/accounts/login/", login=STAFF, password=PASSWORD)
    assert "password only" in staff.press("google", person, CONNECTIONS).text
    assert staff.http.get("/admin/socialaccount/socialapp/").status_code == 404


@pytest.mark.parametrize(("cancels", "words"), [(True, "You cancelled"), (False, "did not work")])
def test_after_a_cancel_or_a_failure_the_way_on_is_kept(shop, arrive, person, cancels, words):
    visitor, shop.stand_in.failing = arrive(), True
    page = visitor.press("kakao", None if cancels else person)
    assert (words in page.text, visitor.email) == (True, None)
    shop.stand_in.failing = False
    assert visitor.press("kakao", person, page.url).url.path == "/likes/"


def test_the_way_back_works_once_and_only_in_its_own_browser(arrive, person):
    visitor, other = arrive(), arrive()
    callback = visitor.press("google", person).history[-1].url
    assert callback.path == "/accounts/google/login/callback/"
    assert "did not work" not in visitor.http.get(callback).text
    assert "did not work" in other.http.get(callback).text
    assert (visitor.email, other.email) == (person["email"], None)


def test_next_never_leaves_the_shop(shop, arrive, person):
    elsewhere = shop.stand_in.url.replace("127.0.0.1", "elsewhere.invalid")
    visitor, shop.stand_in.person = arrive(), person
    visitor.http.follow_redirects = False
    consent = visitor.post("/accounts/google/login/", next=elsewhere).headers["Location"]
    callback = visitor.http.get(consent).headers["Location"]
    assert visitor.http.get(callback).headers["Location"] == "/"


def test_an_app_signs_in_with_googles_id_token(shop, arrive, person):
    def send(person):
        token = {"client_id": "google-id", "id_token": shop.stand_in.id_token(person)}
        body = {"provider": "google", "process": "login", "token": token}
        return arrive().http.post("/_allauth/app/v1/auth/provider/token", json=body)

    bearer = {"Authorization": f"Bearer {send(person).json()['meta']['access_token']}"}
    assert arrive().http.get("/api/v1/orders/", headers=bearer).status_code == 200
    refused = send({**person, "id": "1", "email": STAFF})
    assert (refused.status_code, refused.json()["errors"][0]["code"]) == (403, "sign_in_refused")


def test_with_terms_a_new_customer_accepts_them(shop, arrive, person):
    def run(code):
        imports = "from branding.models import *; from tests.support.pages import *"
        shop.manage("shell", "--command", f"{imports}; {code}")

    def send(number, **more):
        other = {**person, "id": f"{person['id']}{number}", "email": f"{number}{person['email']}"}
        token = {"client_id": "google-id", "id_token": shop.stand_in.id_token(other)}
        body = {"provider": "google", "process": "login", "token": token, **more}
        return arrive().http.post("/_allauth/app/v1/auth/provider/token", json=body).status_code

    run("write_terms()")
    try:
        visitor = arrive()
        form = visitor.press("google", person).url.path
        wait_until(lambda: "accept_terms" in visitor.http.get(form).text)
        typed = {"email": person["email"], "terms_version": 1}
        assert "Accept the terms" in visitor.post(form, **typed).text
        assert visitor.post(form, **typed, accept_terms=1).url.path == "/likes/"
        assert [send(1), send(2, terms_version=1), send(3, terms_version=9)] == [200, 200, 401]
    finally:
        run("Page.objects.all().delete(); assert Consent.objects.count() == 2")
    wait_until(lambda: "accept_terms" not in arrive().http.get("/accounts/signup/").text)


def test_a_sign_up_is_one_event_and_coming_back_is_none(shop, arrive, person):
    def shell(command):
        return shop.manage("shell", "-v0", "--command", f"from core.models import *; {command}")

    topics = ["customer.created", "customer.updated"]
    shell("Event.objects.all().delete()")  # Other tests share this shop.
    shell(f"WebhookEndpoint.objects.create(url='https://erp.invalid/', topics={topics})")
    for _ in range(2):
        arrive().press("google", with_mailbox_at("gmail.com", person))
    told = shell("WebhookEndpoint.objects.all().delete(); print(*Event.objects.all())")
    assert re.findall(r"customer\.\w+", told.stdout) == ["customer.created"]

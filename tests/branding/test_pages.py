from branding.models import Branding, Page, TermsVersion
from shop.testing.factories import api_client
from tests.support.admin import open_form, said, submit
from tests.support.pages import write_page, write_terms

PAGES = "/admin/branding/page/"


def test_a_page_is_sanitised_shared_and_in_the_footer(admin_client):
    write_page("반품", "<p>Free<script>alert(1)</script></p>", title="<Returns>")
    Branding.objects.create(name="Salt")
    write_page("hidden", in_footer=False)
    page = api_client().get("/pages/반품/")
    assert "<p>Free</p>" in page.text
    assert "public" in page["Cache-Control"]
    home = admin_client.get("/").text
    assert ("&lt;Returns&gt;" in home, "/pages/hidden/" in home) == (True, False)
    assert api_client().get("/api/v1/pages/반품/").json()["body"] == "<p>Free</p>"


def test_only_staff_see_a_draft(admin_client):
    write_page("soon", is_published=False)
    for path in ["/pages/soon/", "/api/v1/pages/soon/", "/pages/%00/", f"/terms/{'9' * 30}/"]:
        assert api_client().get(path).status_code == 404
    preview = admin_client.get("/pages/soon/")
    assert "This is a draft" in preview.text
    assert "private" in preview["Cache-Control"]


def test_only_an_edit_to_the_words_makes_a_version_and_all_are_kept(admin_client):
    page = write_terms("First\ntext")
    url = f"{PAGES}{page.pk}/change/"
    stale = open_form(admin_client, url)
    submit(admin_client, url, position="3", body="First\r\ntext")
    assert TermsVersion.objects.count() == 1
    assert "version 2" in " ".join(said(submit(admin_client, url, body="Second")))
    submit(admin_client, url, stale, title="Rules")
    assert TermsVersion.objects.values_list("number", "title", "body")[0] == (3, "Rules", "Second")
    assert api_client().get("/api/v1/terms/").json()["version"] == 3
    assert "/terms/1/" in api_client().get("/pages/terms/").text
    admin_client.post(f"{PAGES}{page.pk}/delete/", {"post": "yes"})
    assert "accept_terms" not in api_client().get("/accounts/signup/").text
    old = api_client().get("/terms/1/").text
    assert ("First\ntext" in old, "does not apply to new orders" in old) == (True, True)


def test_one_page_is_the_terms(admin_client):
    write_terms()
    refused = submit(admin_client, f"{PAGES}add/", title="B", slug="b", body="B", role="terms")
    assert ("Another page is already used" in refused.text, Page.objects.count()) == (True, 1)

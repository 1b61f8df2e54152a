import pytest

from tests.support.admin import submit

URL = "/admin/branding/branding/"


@pytest.fixture
def save(admin_client):
    """Fills in the branding form and saves it."""

    def save(**fields):
        answer = submit(admin_client, URL, **fields)
        assert answer.status_code == 302, answer.context["errors"]

    return save

import pytest

from accounts.models import User
from operations.management.commands import up
from operations.runtime.domains import site_for
from operations.runtime.folders import DataFolder
from operations.runtime.programs import CannotStart


def test_a_public_shops_first_password_stays_out_of_the_journal(tmp_path, capsys):
    site, file = site_for("shop.example"), tmp_path / "first-password"
    up.Command()._add_administrator(up._admin_email(None, site), DataFolder(tmp_path), site)
    password, printed = file.read_text().strip(), capsys.readouterr().out
    assert User.objects.get(email="admin@shop.example").check_password(password)
    assert (str(file) in printed, password in printed) == (True, False)
    assert file.stat().st_mode & 0o777 == 0o600


def test_its_address_must_be_one():
    with pytest.raises(CannotStart, match="--admin-email"):
        up._admin_email("owner", None)

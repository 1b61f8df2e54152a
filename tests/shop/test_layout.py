"""What import-linter cannot see, since it knows neither parts of Django nor templates."""

import re
from pathlib import Path

from django.apps import apps

ROOT = Path(__file__).parents[2]
WAYS_IN = {"api", "backoffice", "shop", "storefront"}
DOMAIN_APPS = [
    folder
    for app in apps.get_app_configs()
    if (folder := Path(app.path)).parent == ROOT and folder.name not in WAYS_IN
]
# Erasure reads the admin's log, which is a model like any other.
IMPORTS_THE_ADMIN = re.compile(
    r"^\s*from django\.contrib(\.admin(?!\.models)| import .*\badmin)", re.M
)


def files(pattern):
    found = [file for app in DOMAIN_APPS for file in app.rglob(pattern)]
    assert found
    return found


def test_no_domain_app_imports_djangos_admin():
    assert [file for file in files("*.py") if IMPORTS_THE_ADMIN.search(file.read_text())] == []


def test_no_domain_app_holds_the_admins_templates_or_static_files():
    assert [
        file
        for file in files("*.*")
        if file.suffix != ".pyc" and "admin" in str(file.relative_to(ROOT))
    ] == []
    assert [
        file for file in files("*.html") if re.search('"(admin|unfold)/', file.read_text())
    ] == []

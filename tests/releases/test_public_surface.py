"""Programs, settings and themes that were written for a release keep working."""

import json
import re

import pytest
from django.contrib.staticfiles import finders
from django.template.loader import get_template
from django.template.utils import get_app_template_dirs
from django.urls import NoReverseMatch, is_valid_path, reverse

from tests.releases import RECORDS, RELEASES
from tests.releases.digests import take_digests
from tests.releases.routes import METHODS, methods_at
from tests.releases.signatures import breaks, describe
from tests.releases.surface import LISTS, is_importable, required_arguments

MODEL_PATH = r"\w+\.models\.[A-Z]\w+"
DOCUMENTED_PATHS = [
    "accounts.session_store",
    "branding.adapter.BrandedAccountAdapter",
    "shop.middleware.choose_language",
]


@pytest.fixture(params=RELEASES)
def released(request):
    return json.loads((RECORDS / request.param / "surface.json").read_text())


def test_public_names_take_the_same_calls_and_errors_keep_their_codes(released):
    found = {
        path: breaks(facts, describe(path)) if is_importable(path) else ["is gone"]
        for path, facts in released["names"].items()
    }
    assert {path: problems for path, problems in found.items() if problems} == {}


def test_models_and_the_paths_that_the_manual_showed_still_lead_somewhere(released):
    models = [path for path in released["importable"] if re.fullmatch(MODEL_PATH, path)]
    assert len(models) > 20
    assert [path for path in [*models, *DOCUMENTED_PATHS] if not is_importable(path)] == []


@pytest.mark.parametrize("kind", LISTS)
def test_nothing_has_been_taken_from(released, kind):
    assert sorted(set(released[kind]) - set(LISTS[kind]())) == []


def test_no_command_requires_more_than_it_did(released):
    now = required_arguments()
    for command, required in released["required arguments"].items():
        assert len(now[command]) <= len(required), command


def test_routes_answer_the_same_methods(released):
    lost = []
    for path, route in released["routes"].items():
        if not is_valid_path(path):
            lost.append(path)
            continue
        allowed = methods_at(path) or METHODS
        lost += [f"{method} {path}" for method in route["methods"] if method not in allowed]
    assert lost == []


def test_url_names_lead_to_the_same_paths(released):
    def path_of(route):
        try:
            return reverse(route["name"], args=route["arguments"])
        except NoReverseMatch:
            return None

    named = {path: route for path, route in released["routes"].items() if route["name"]}
    assert [route["name"] for path, route in named.items() if path_of(route) != path] == []


def test_a_theme_finds_the_templates_and_static_files(released):
    for name in released["templates"]:
        if name.startswith("socialaccount/"):  # Their tags exist only once a provider is set up.
            assert any((folder / name).is_file() for folder in get_app_template_dirs("templates"))
        else:
            get_template(name)
    assert [name for name in released["static"] if not finders.find(name)] == []


def test_the_same_request_has_the_same_digest(released):
    now = take_digests()
    assert {name: now[name] for name in released["digests"]} == released["digests"]


def _function(source):
    def parameter(text):
        name, _, default = text.partition("=")
        return [name, "POSITIONAL_OR_KEYWORD", default or None]

    return {"parameters": [parameter(text) for text in source.split()]}


@pytest.mark.parametrize(
    ("now", "is_break"),
    [
        ("a b=1 c=2", False),
        ("a=0 b=1", False),
        *((s, True) for s in ["a", "a b", "a b=2", "b=1 a"]),
    ],
)
def test_only_optional_parameters_may_be_added(now, is_break):
    assert bool(breaks(_function("a b=1"), _function(now))) == is_break

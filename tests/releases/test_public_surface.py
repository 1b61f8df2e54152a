"""Programs, settings and themes that follow a release's manual keep working."""

import json

import pytest
from django.urls import is_valid_path

from tests.releases import RECORDS, RELEASES
from tests.releases.digests import take_digests
from tests.releases.routes import METHODS, methods_at
from tests.releases.signatures import breaks, describe
from tests.releases.surface import LISTS, is_importable, required_arguments

DOCUMENTED_PATHS = [
    "accounts.adapter.AccountAdapter",
    "accounts.models.User",
    "accounts.session_store",
    "branding.adapter.BrandedAccountAdapter",
    "catalog.models.Variant",
    "inventory.models.Stock",
    "orders.tasks.expire_reservations",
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


def test_the_paths_that_the_manual_showed_still_lead_somewhere():
    assert [path for path in DOCUMENTED_PATHS if not is_importable(path)] == []


@pytest.mark.parametrize("kind", LISTS)
def test_nothing_has_been_taken_from(released, kind):
    assert sorted(set(released[kind]) - set(LISTS[kind]())) == []


def test_no_command_requires_more_than_it_did(released):
    now = required_arguments()
    for command, required in released["required arguments"].items():
        assert len(now[command]) <= len(required), command


def test_routes_answer_the_same_methods(released):
    lost = []
    for path, methods in released["routes"].items():
        if not is_valid_path(path):
            lost.append(path)
            continue
        allowed = methods_at(path) or METHODS
        lost += [f"{method} {path}" for method in methods if method not in allowed]
    assert lost == []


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

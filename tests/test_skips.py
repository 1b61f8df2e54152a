import pytest

from tests.support import skips

TESTS = """
import pytest

def test_in_its_body():
    pytest.skip("There is no nginx.")

@pytest.mark.skipif(True, reason="Not here.")
def test_by_a_mark(): ...

def test_without_the_real_files(real_files): ...
"""
WHOLE_FILE = "import pytest; pytest.importorskip('no_such_library')"


@pytest.mark.parametrize(
    ("ci", "outcomes"), [("", {"skipped": 4}), ("true", {"skipped": 1, "failed": 1, "errors": 2})]
)
def test_under_ci_a_skip_fails_unless_its_file_is_outside_the_project(
    pytester, monkeypatch, ci, outcomes
):
    monkeypatch.setenv("CI", ci)
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setattr(skips, "REAL_FILES", pytester.path / "missing")
    pytester.makepyfile(test_some=TESTS, test_whole_file=WHOLE_FILE)
    result = pytester.runpytest_inprocess("--continue-on-collection-errors", plugins=[skips])
    result.assert_outcomes(**outcomes)

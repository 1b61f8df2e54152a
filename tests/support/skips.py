"""Under CI a skip fails, unless the test needs a file that is outside the project."""

import os
from pathlib import Path

import pytest

REAL_FILES = Path(__file__).resolve().parents[3] / "shared" / "data"
_NO_REAL_FILES = "The real sample files are not beside this checkout."


@pytest.fixture
def real_files():
    if not REAL_FILES.is_dir():
        pytest.skip(_NO_REAL_FILES)
    return REAL_FILES


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return _fail_if_skipped((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return _fail_if_skipped((yield))


def _fail_if_skipped(report):
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        _file, _line, reason = report.longrepr
        if not reason.endswith(_NO_REAL_FILES):
            report.outcome, report.longrepr = "failed", f"Nothing is skipped under CI. {reason}"
    return report

import re

from tests.own_apps.support import ROOT


def test_the_manuals_code_is_the_examples():
    manual = (ROOT / "docs/own-apps.md").read_text()
    shown = re.findall(r"```python\n# (loyalty/\S+)\n(.*?)```", manual, re.S)
    assert len(shown) == manual.count("```python") > 0
    for name, code in shown:
        assert code in (ROOT / "examples" / name).read_text(), name

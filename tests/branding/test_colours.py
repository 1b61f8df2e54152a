import random
import re
from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

from branding import colours
from branding.colours import contrast, dark_shades, light_shades

_random = random.Random(0)
COLOURS = [
    *(f"#{_random.getrandbits(24):06x}" for _ in range(1000)),
    *(f"#{r}{g}{b}" for r in ("00", "ff") for g in ("00", "ff") for b in ("00", "ff")),
    *("#" + f"{grey:02x}" * 3 for grey in range(256)),
]


def themes():
    """The light and the dark variables of shop.css."""
    css = Path(finders.find("storefront/shop.css")).read_text().replace("#fff;", "#ffffff;")
    blocks = re.findall(r":root[^{]*\{(.*?)\}", css, re.S)[:2]
    light, dark = (dict(re.findall(r"--([\w-]+): (#\w+)", block)) for block in blocks)
    return {"banner": light["ink"], **light}, dark


def test_contrast_is_wcags():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#ffffff", "#777777") == pytest.approx(4.48, abs=0.01)


@pytest.mark.parametrize(("theme", "shades_of"), [(0, light_shades), (1, dark_shades)])
def test_any_colour_is_readable_on_the_style_sheets_backgrounds(theme, shades_of):
    page = themes()[theme]
    for colour in COLOURS:
        shades = shades_of(colour)
        assert contrast(shades.on_accent, shades.accent) >= 4.5, colour
        assert contrast(shades.accent_on_banner, page["banner"]) >= 4.5, colour
        for background in [page["paper"], page["card"]]:
            assert contrast(shades.accent_text, background) >= 4.5, colour
            assert contrast(shades.accent_edge, background) >= 3, colour


def test_a_readable_colour_is_left_as_it_is():
    assert light_shades("#14532d")[:4] == ("#14532d", "#ffffff", "#14532d", "#14532d")
    assert themes()[0]["accent"] == colours.DEFAULT

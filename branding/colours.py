"""The shades of a shop's colour that can be read on each background, by WCAG's contrast ratio."""

from colorsys import hls_to_rgb, rgb_to_hls
from typing import NamedTuple

DEFAULT = "#cc3d0d"
WHITE, BLACK = "#ffffff", "#000000"
# The least contrast for text, and for the outline of a control.
TEXT, OUTLINE = 4.5, 3

# The backgrounds in shop.css that a shade stands out from least.
LIGHT_PAPER, DARK_CARD, BANNER = "#fcfaf7", "#1f2025", "#2c2d34"
_DARK_INK = "#eeece8"


class Shades(NamedTuple):
    """Each is a variable in shop.css."""

    accent: str
    on_accent: str
    accent_edge: str
    accent_text: str
    accent_on_banner: str


def light_shades(colour: str) -> Shades:
    """A button has exactly the shop's colour. A pale one gets an outline."""
    return _shades(colour, LIGHT_PAPER)


def dark_shades(colour: str) -> Shades:
    """A dark colour is lightened. Black turns white, as grey would look disabled."""
    channels = _channels(colour)
    is_black = max(channels) < 0.3 and max(channels) - min(channels) < 0.08
    return _shades(_DARK_INK if is_black else _readable(colour, DARK_CARD, OUTLINE), DARK_CARD)


def stylesheet(colour: str) -> str:
    return (
        f":root {{ {_variables(light_shades(colour))} }}\n"
        "@media screen and (prefers-color-scheme: dark) {\n"
        f'  :root[data-theme="system"] {{ {_variables(dark_shades(colour))} }}\n'
        "}\n"
    )


def contrast(one: str, other: str) -> float:
    darker, lighter = sorted([_luminance(one), _luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def _shades(accent: str, background: str) -> Shades:
    return Shades(
        accent=accent,
        # Black is readable on every colour on which white is not.
        on_accent=WHITE if contrast(WHITE, accent) >= TEXT else BLACK,
        accent_edge=_readable(accent, background, OUTLINE),
        accent_text=_readable(accent, background, TEXT),
        accent_on_banner=_readable(accent, BANNER, TEXT),
    )


def _readable(colour: str, background: str, least: float) -> str:
    """The nearest shade of the same hue that has this contrast."""
    hue, lightness, saturation = rgb_to_hls(*_channels(colour))
    step = 0.01 if contrast(WHITE, background) > contrast(BLACK, background) else -0.01
    while contrast(colour, background) < least:
        lightness = min(max(lightness + step, 0), 1)
        channels = hls_to_rgb(hue, lightness, saturation)
        colour = "#" + bytes(round(255 * each) for each in channels).hex()
    return colour


def _channels(colour: str) -> list[float]:
    return [each / 255 for each in bytes.fromhex(colour[1:])]


def _luminance(colour: str) -> float:
    red, green, blue = (
        each / 12.92 if each <= 0.04045 else ((each + 0.055) / 1.055) ** 2.4
        for each in _channels(colour)
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _variables(shades: Shades) -> str:
    named = shades._asdict().items()
    return " ".join(f"--{name.replace('_', '-')}: {value};" for name, value in named)

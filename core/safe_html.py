"""The HTML that staff write, made fit to show."""

import re
from functools import lru_cache
from html import unescape

import nh3
from django.conf import settings

_FRAME = re.compile(r"<iframe\b([^>]*)>.*?</iframe>", re.DOTALL)
_BETWEEN_WORDS = re.compile(r"</?(?:br|dd|div|dt|h\d|hr|li|p|td|th)\b")
_SET_ON_FRAMES = {
    "loading": "lazy",
    # Players refuse to play for a site that does not name itself.
    "referrerpolicy": "strict-origin-when-cross-origin",
    "sandbox": "allow-scripts allow-same-origin allow-popups allow-presentation",
}


def sanitise(html: str) -> str:
    """Without scripts or styles, and with frames only from `SHOP_CONTENT_HOSTS`."""
    if not settings.SHOP_CONTENT_HOSTS or "<iframe" not in html.lower():
        return nh3.clean(html)
    cleaner = _cleaner_with_frames(tuple(settings.SHOP_CONTENT_HOSTS))
    # A refused frame would stay as an empty box. The sanitiser has the last word on the result.
    return cleaner.clean(_FRAME.sub(_emptied_or_dropped, cleaner.clean(html)))


def plain_text(html: str) -> str:
    """What a reader sees, on one line. It is text, so escape it."""
    spaced = _BETWEEN_WORDS.sub(r" \g<0>", nh3.clean(html))
    return " ".join(unescape(nh3.clean(spaced, tags=set())).split())


def _emptied_or_dropped(frame: re.Match[str]) -> str:
    return f"<iframe{frame[1]}></iframe>" if ' src="' in frame[1] else ""


@lru_cache(maxsize=1)
def _cleaner_with_frames(hosts: tuple[str, ...]) -> nh3.Cleaner:
    names = "|".join(re.escape(host).replace(r"\*", r"[a-z0-9.-]+") for host in hosts)
    allowed = re.compile(rf"https://(?:{names})(?:[/?#]|\Z)", re.IGNORECASE | re.ASCII)

    def keep(tag: str, attribute: str, value: str) -> str | None:
        return None if (tag, attribute) == ("iframe", "src") and not allowed.match(value) else value

    own = {"src", "title", "width", "height", "allowfullscreen"}
    return nh3.Cleaner(
        tags={*nh3.ALLOWED_TAGS, "iframe"},
        attributes={**nh3.ALLOWED_ATTRIBUTES, "iframe": own},
        attribute_filter=keep,
        set_tag_attribute_values={"iframe": _SET_ON_FRAMES},
    )

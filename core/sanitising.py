"""Sanitises HTML. As a program, it does so for its input, within limits of memory and time.

A parser opens each unclosed tag again in every paragraph, so 60 kB can grow to gigabytes. No look
at the text foretells that for sure, but a process of its own can be stopped.
"""

import re
import resource
import sys
from collections.abc import Callable
from contextlib import suppress

import nh3

MOST_BYTES = 192 * 2**20
MOST_SECONDS = 3
DEEPEST = 100
MOST_GROWTH = 10

# For what the sanitiser has written, where every attribute is in double quotes.
TAG = re.compile(r'<(?P<end>/?)(?P<name>\w+)(?: [^=<>]+="[^"]*")*>')
_FRAME_OR_TAG = re.compile(
    rf'(?P<frame><iframe(?: \w+="[^"]*")*>).*?</iframe>|{TAG.pattern}', re.DOTALL
)
_SOURCE = re.compile(r' src="([^"]*)"')
_NEVER_CLOSED = {"area", "br", "col", "hr", "img", "wbr"}
_CLEANER = nh3.Cleaner(
    tags={*nh3.ALLOWED_TAGS, "iframe"},
    attributes={
        **nh3.ALLOWED_ATTRIBUTES,
        "iframe": {"src", "title", "width", "height", "allowfullscreen"},
    },
    set_tag_attribute_values={
        "iframe": {
            "loading": "lazy",
            # Players refuse to play for a site that does not name itself.
            "referrerpolicy": "strict-origin-when-cross-origin",
            "sandbox": "allow-scripts allow-same-origin allow-popups allow-presentation",
        }
    },
)


def clean(html: str) -> str | None:
    """Without scripts or styles, but with frames from anywhere. None if it is too tangled."""
    cleaned = _CLEANER.clean(html)
    if "<iframe" in cleaned:
        # What a frame holds is not parsed. It goes, and the sanitiser has the last word.
        cleaned = _CLEANER.clean(keep_frames(cleaned, lambda address: True))
    has_swollen = len(cleaned) > MOST_GROWTH * len(html) + 10_000
    return None if has_swollen or _depth(cleaned) > DEEPEST else cleaned


def keep_frames(cleaned: str, is_allowed: Callable[[str], object]) -> str:
    """Every tag is matched, so that nothing inside an attribute can pass for a frame."""

    def kept(found: re.Match[str]) -> str:
        if not (frame := found["frame"]):
            return found[0]
        source = _SOURCE.search(frame)
        return f"{frame}</iframe>" if source and is_allowed(source[1]) else ""

    return _FRAME_OR_TAG.sub(kept, cleaned)


def _depth(cleaned: str) -> int:
    depth = deepest = 0
    for tag in TAG.finditer(cleaned):
        if tag["name"] not in _NEVER_CLOSED:
            depth += -1 if tag["end"] else 1
            deepest = max(deepest, depth)
    return deepest


if __name__ == "__main__":
    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_CPU: MOST_SECONDS,
        resource.RLIMIT_AS: MOST_BYTES,
    }
    for kind, most in limits.items():
        with suppress(ValueError):  # The system's own limit is lower.
            resource.setrlimit(kind, (most, most))
    if (result := clean(sys.stdin.buffer.read().decode())) is None:
        sys.exit(1)
    sys.stdout.buffer.write(result.encode())

"""A stranger's words in the shop's mail must not become a link that seems to be the shop's."""

import re
from typing import Any

# Mail programs link bare domains too. The other dots are those that browsers read as one.
_JOINTS = re.compile(r":(?=[/\\]{2})|(?<=\w)[.\u3002\uff0e\uff61](?=[^\W\d_]{2})")


def unlinked(typed: Any) -> Any:
    """Text, or JSON that holds some, with a space wherever a web address would hang together."""
    if isinstance(typed, dict):
        return {unlinked(name): unlinked(each) for name, each in typed.items()}
    if isinstance(typed, list):
        return [unlinked(each) for each in typed]
    return _JOINTS.sub(r"\g<0> ", typed) if isinstance(typed, str) else typed


def unlink_fields(record: object, *names: str) -> None:
    """For a copy that is read only to write a mail, so that a shop's own templates are safe too."""
    for name in names if record else ():
        setattr(record, name, unlinked(getattr(record, name)))

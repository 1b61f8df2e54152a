from collections.abc import Iterator

from core.audit import Difference
from likes.models import Target
from likes.selectors import miscounted


def differences() -> Iterator[Difference]:
    for kind in Target.values:
        for target in miscounted(kind):
            detail = f"like_count is {target.like_count}, but it has {target.counted} likes"
            yield Difference("like_count", f"{kind} {target.pk}", detail)

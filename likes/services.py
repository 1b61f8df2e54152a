"""The unique constraint decides whether a like is new. Only then does one `F()` update count it."""

from django.db import IntegrityError
from django.db.models import F
from django.utils.translation import gettext as _

from accounts.customers import require_customer_id
from core.db import await_standby, bounded_transaction, violated_constraint
from core.errors import NotFound
from core.row_queue import queue_for_row
from likes.models import TARGET_MODELS, Like, Target
from likes.selectors import counted_likes, like_count, likeable, miscounted, stored_count


def like(*, user_id: int, target_type: str, target_id: int) -> int:
    """The count afterwards. Liking twice is no error."""
    require_customer_id(user_id)
    target = likeable(target_type).filter(pk=target_id)
    try:
        with queue_for_row(target_type, target_id), bounded_transaction():
            Like.objects.create(user_id=user_id, target_type=target_type, target_id=target_id)
            if not target.update(like_count=F("like_count") + 1):
                raise NotFound(
                    _("There is no such %(target_type)s.")
                    % {"target_type": Target(target_type).label.lower()}
                )
    except IntegrityError as error:
        if violated_constraint(error) != "one_like_per_target":
            raise NotFound(_("The account has just been deleted.")) from error
        await_standby()
        return like_count(target_type, target_id)
    return stored_count(target_type, target_id)


def unlike(*, user_id: int, target_type: str, target_id: int) -> int:
    """The count afterwards. Unliking twice is no error."""
    require_customer_id(user_id)
    with queue_for_row(target_type, target_id), bounded_transaction():
        mine = Like.objects.filter(user_id=user_id, target_type=target_type, target_id=target_id)
        removed, _ = mine.delete()
        if removed:
            target = TARGET_MODELS[target_type].objects.filter(pk=target_id, like_count__gt=0)
            target.update(like_count=F("like_count") - 1)
        else:
            await_standby()
    return like_count(target_type, target_id)


def repair_like_counts() -> int:
    """Set each wrong count to its number of rows, and say how many were wrong."""
    wrong = [(kind, target.pk) for kind in TARGET_MODELS for target in miscounted(kind)]
    for kind, target_id in wrong:
        with bounded_transaction():
            target = TARGET_MODELS[kind].objects.filter(pk=target_id)
            # Counted after the lock, so a like in flight is either seen or added later.
            list(target.select_for_update(no_key=True))
            target.update(like_count=counted_likes(kind))
    return len(wrong)


def prune_likes() -> None:
    """Drop the likes of deleted products and brands. Ids are not reused, so there is no hurry."""
    for kind, model in TARGET_MODELS.items():
        Like.objects.filter(target_type=kind).exclude(target_id__in=model.objects.all()).delete()

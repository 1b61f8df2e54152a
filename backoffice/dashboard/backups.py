"""What the shop's owner is told about its backups."""

import os

from django.conf import settings
from django.utils.translation import gettext as _

from backoffice.dashboard.attention import Concern
from core.dates import format_moment
from operations.backups.state import is_enabled, is_overdue
from operations.models import BackupState


def backup_report() -> tuple[list[Concern], list[str]]:
    """The warnings, and the lines of the card."""
    if not is_enabled():
        return [], [_("The shop makes no backups of its own. SHOP_BACKUPS turns them on.")]
    state = BackupState.objects.first() or BackupState()
    return list(map(Concern, _warnings(state))), _lines(state)


def _warnings(state: BackupState) -> list[str]:
    found = []
    if state.failure:
        found.append(_("The last backup failed: %(failure)s") % {"failure": state.failure})
    if is_overdue(state):
        found.append(_("No backup has been proved for over a day and a half."))
    if state.journal_failure:
        text = _("Erasures and invoice numbers are not reaching the backups: %(failure)s")
        found.append(text % {"failure": state.journal_failure})
    return found


def _lines(state: BackupState) -> list[str]:
    if state.proved_at:
        text = _("The last good backup was proved by restoring it on %(time)s. It is in %(place)s.")
        lines = [text % {"time": format_moment(state.proved_at), "place": state.place}]
    else:
        lines = [_("No backup has been proved yet. The shop makes one every night.")]
    if state.is_on_same_disk or settings.SHOP_BACKUPS.startswith(f"{settings.SHOP_DATA_DIR}/"):
        lines.append(
            _(
                "Backups are on the same disk as the shop, and would be lost with it. "
                "Set SHOP_BACKUPS to another disk or a bucket."
            )
        )
    if not os.environ.get("SECRET_KEY") and (key := settings.SHOP_DATA_DIR / "secret_key").exists():
        text = _("A restore needs the key in %(file)s, which no backup holds. Keep a copy of it.")
        lines.append(text % {"file": key})
    return lines

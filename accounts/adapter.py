import logging
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):
    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        """Sent at once and never stored, as these carry sign-in links. They can be asked again."""
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.error("Could not send %s: %s", template_prefix, error)

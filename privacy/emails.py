import logging
from collections.abc import Iterable
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from core.db import release_connection

logger = logging.getLogger(__name__)


def tell_of_erasure(emails: Iterable[str]) -> None:
    """Sent at once and tried once, because the outbox would have to store the address."""
    subject = f"{settings.SHOP_NAME}: {_('Your personal data has been erased')}"
    body = render_to_string("privacy/email/erased.txt", {"shop_name": settings.SHOP_NAME})
    release_connection()
    for email in emails:
        try:
            send_mail(subject, body, None, [email])
        except (SMTPRecipientsRefused, ValueError):
            logger.warning("The mail about an erasure could not be sent to its address.")
        except OSError as error:  # Its text may quote the address.
            logger.error("Could not send the mail about an erasure: %s", type(error).__name__)
            return

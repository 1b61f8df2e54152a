"""A test mail, and whether one has left with the mail settings as they are now."""

from django.conf import settings
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from backoffice.models import SetupMark
from branding.mail import send_mail

_KEPT_ON_THE_SERVER = {
    f"django.core.mail.backends.{name}.EmailBackend"
    for name in ["console", "dummy", "filebased", "locmem"]
}
_SETTINGS = ["BACKEND", "HOST", "PORT", "HOST_USER", "HOST_PASSWORD", "USE_TLS", "USE_SSL"]


def mail_leaves_the_server() -> bool:
    return settings.EMAIL_BACKEND not in _KEPT_ON_THE_SERVER


def send_test_mail(*, to: str) -> None:
    """Raises whatever the mail backend raises."""
    text = _("This is a test. Since you are reading it, your shop can send mail.")
    send_mail(subject=_("A test mail from your shop"), text=text, to=to)
    if mail_leaves_the_server():
        SetupMark.objects.get_or_create(name=_mark())


def was_mail_sent() -> bool:
    return SetupMark.objects.filter(name=_mark()).exists()


def _mark() -> str:
    used = [settings.DEFAULT_FROM_EMAIL, *(getattr(settings, f"EMAIL_{n}") for n in _SETTINGS)]
    # Keyed, because the settings hold a password.
    return "mail:" + salted_hmac(__name__, repr(used), algorithm="sha256").hexdigest()

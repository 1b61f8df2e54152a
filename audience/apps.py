from django.apps import AppConfig
from django.conf import settings
from django.utils.translation import gettext_lazy as _


class AudienceConfig(AppConfig):
    name = "audience"
    verbose_name = _("Audience")

    def ready(self) -> None:
        from audience import events  # noqa: F401

        if "WEBHOOK_SECRET" in settings.ANYMAIL:
            from audience.provider_reports import listen

            listen()

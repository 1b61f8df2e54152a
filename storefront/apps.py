from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class StorefrontConfig(AppConfig):
    name = "storefront"

    def ready(self) -> None:
        from storefront.drafts import drop_strangers_draft

        user_logged_in.connect(drop_strangers_draft)

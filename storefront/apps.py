from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class StorefrontConfig(AppConfig):
    name = "storefront"

    def ready(self) -> None:
        from storefront.typed_checkout import drop_what_a_stranger_typed

        user_logged_in.connect(drop_what_a_stranger_typed)

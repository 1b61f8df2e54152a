from django.apps import AppConfig
from django.db.models.signals import post_migrate


class AccountsConfig(AppConfig):
    name = "accounts"

    def ready(self) -> None:
        from accounts import receivers  # noqa: F401
        from accounts.two_step import encrypt_with_current_key

        post_migrate.connect(encrypt_with_current_key, sender=self)

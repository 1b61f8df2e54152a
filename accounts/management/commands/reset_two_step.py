from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from accounts.models import User
from accounts.two_step import reset_two_step
from core.commands import ShopCommand


class Command(ShopCommand):
    help = "Remove the authenticator and recovery codes of someone who has lost their device."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("email")

    def handle(self, *args: Any, email: str, **options: Any) -> None:
        if (user := User.objects.filter(email=email.strip().lower()).first()) is None:
            raise CommandError(f"No account has the address {email}.")
        if reset_two_step(user):
            self.stdout.write(f"{user} can sign in with the password and set up a new device.")
        else:
            self.stdout.write(f"Nothing was changed: {user} has not set up two-step sign-in.")

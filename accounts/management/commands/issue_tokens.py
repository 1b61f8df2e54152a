import json
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from accounts.services import create_test_accounts
from accounts.tokens import access_token_for
from core.commands import ShopCommand, whole_number


class Command(ShopCommand):
    help = "Make test accounts and print bearer tokens, good for an hour. Sandbox gateway only."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--customers", type=whole_number(0, 1_000_000), default=1)
        parser.add_argument("--staff", action="store_true", help="Also one for a superuser.")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, customers: int, staff: bool, **options: Any) -> None:
        if settings.SHOP_GATEWAY != "sandbox":
            raise CommandError("Test accounts are made only while SHOP_GATEWAY is sandbox.")
        if staff and settings.SHOP_REQUIRE_STAFF_TWO_STEP:
            raise CommandError("A staff token cannot take the second step. Use an API key.")
        tokens = [access_token_for(user) for user in create_test_accounts(customers)]
        staff_token = access_token_for(*create_test_accounts(1, staff=True)) if staff else None
        if options["json"]:
            self.stdout.write(json.dumps({"customers": tokens, "staff": staff_token}))
        else:
            self.stdout.write("\n".join([*tokens, f"staff: {staff_token}"] if staff else tokens))

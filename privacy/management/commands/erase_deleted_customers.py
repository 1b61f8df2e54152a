from argparse import ArgumentParser
from typing import Any

from core.commands import ShopCommand
from privacy.leftovers import erase_orphan_orders, erase_other_leftovers, orphan_order_ids


class Command(ShopCommand):
    help = "Erase the personal data that deleted accounts left on their orders and elsewhere."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="Only count the orders.")

    def handle(self, *args: Any, dry_run: bool, **options: Any) -> None:
        if dry_run:
            self.stdout.write(f"Orders of deleted accounts: {len(orphan_order_ids())}.")
            return
        erased = left = 0
        for reasons in erase_orphan_orders():
            if reasons:
                self.stdout.write(" ".join(reasons))
                left += 1
            else:
                erased += 1
        erase_other_leftovers()
        self.stdout.write(f"Orders erased: {erased}. Left for later: {left}.")

"""Run `python -m tests.releases.record VERSION` on the commit that is being released.

It writes the public surface, some prices, a small database and its backup into records/VERSION.
Never edit them afterwards.
"""

import argparse
import json
import re
import subprocess
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import time_machine
from django.conf import global_settings, settings
from django.core.management import call_command
from django.test import override_settings
from django.test.utils import setup_test_environment

from shop.testing.isolation import isolate_environment, set_up_django
from tests.releases import RECORDS

# In the past, so that stored work is due on any machine's clock.
FILLED_AT = datetime(2025, 1, 15, 12, tzinfo=UTC)
# Comments, psql's own commands, and session settings that an older server may not know.
NOT_NEEDED = re.compile(r"^(--.*|\\.*|SET .*;|SELECT pg_catalog.set_config.*|)\n", re.MULTILINE)


def real_password_hashers():
    import shop.settings

    return getattr(shop.settings, "PASSWORD_HASHERS", global_settings.PASSWORD_HASHERS)


def record(folder):
    from operations.runtime.binaries import program
    from shop.testing.services import empty_database
    from tests.releases import drop_week, small_shop
    from tests.releases.digests import take_digests
    from tests.releases.prices import take_prices
    from tests.releases.surface import describe_surface

    call_command("migrate", verbosity=0)
    with (
        time_machine.travel(FILLED_AT),
        override_settings(PASSWORD_HASHERS=real_password_hashers()),
    ):
        secrets = small_shop.fill() | drop_week.fill()
    options = ["--inserts", "--rows-per-insert=100", "--no-owner", "--no-privileges"]
    dump = subprocess.check_output([program("pg_dump"), *options, settings.DATABASE_URL], text=True)
    with TemporaryDirectory() as scratch:
        call_command("backup", file := Path(scratch, "backup.dump"))
        backup = file.read_bytes()
    empty_database()
    surface = {**describe_surface(), "digests": take_digests()}
    empty_database()
    prices = {"orders": take_prices()}

    folder.mkdir(parents=True)
    (folder / "database.sql").write_text(NOT_NEEDED.sub("", dump))
    (folder / "backup.dump").write_bytes(backup)
    (folder / "test_credentials.json").write_text(json.dumps(secrets) + "\n")
    (folder / "surface.json").write_text(_one_fact_a_line(surface))
    (folder / "prices.json").write_text(_one_fact_a_line(prices))


def _one_fact_a_line(surface):
    sections = []
    for kind, facts in surface.items():
        if isinstance(facts, dict):
            lines, ends = [json.dumps({key: facts[key]})[1:-1] for key in sorted(facts)], "{}"
        else:
            lines, ends = map(json.dumps, facts), "[]"
        sections.append(f'"{kind}": {ends[0]}\n  ' + ",\n  ".join(lines) + f"\n{ends[1]}")
    return "{\n" + ",\n".join(sections) + "\n}\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version")
    folder = RECORDS / parser.parse_args().version
    if folder.exists():
        parser.error(f"{folder.name} has been recorded already")
    isolate_environment(keep=())
    set_up_django("tests.settings")
    setup_test_environment()
    from shop.testing.services import own_services

    with own_services():
        record(folder)


if __name__ == "__main__":
    main()

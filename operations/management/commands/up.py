import os
import secrets
from argparse import ArgumentParser
from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand
from django.db import connection

from accounts.models import User
from accounts.services import create_administrator
from core.commands import refusals_as_messages, whole_number
from core.currency import check_currency
from operations.demo import load_demo
from operations.runtime import embedded, programs
from operations.runtime.folders import DataFolder
from operations.runtime.network import LOOPBACK, require_free
from operations.runtime.programs import Program
from operations.runtime.supervision import sole_use_of, supervise

ADMIN_EMAIL = "admin@example.com"


class Command(BaseCommand):
    help = (
        "Run a whole shop: PostgreSQL and Valkey unless their URLs are set, web, worker and beat."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=whole_number(1, 65535), default=8000)
        parser.add_argument(
            "--workers",
            type=whole_number(1, 64),
            default=programs.default_web_workers(),
            help="Web processes. One for each core by default, from 2 to 8.",
        )
        parser.add_argument("--demo", action="store_true", help="Fill an empty shop with examples.")

    def handle(self, *args: Any, port: int, workers: int, demo: bool, **options: Any) -> None:
        folder = DataFolder(settings.SHOP_DATA_DIR)
        with sole_use_of(folder):
            require_free(port)
            services = self._embedded_services(folder, workers)
            self._prepare(folder, services, demo=demo)
            os.environ.setdefault("SHOP_URL", f"http://{LOOPBACK}:{port}")
            web = programs.web(host=LOOPBACK, port=port, workers=workers, scratch=folder.path)
            supervise([*services.values(), programs.worker(with_beat=True), web], folder, port)

    def _embedded_services(self, folder: DataFolder, workers: int) -> dict[str, Program]:
        services = {}
        if settings.SHOP_EMBEDDED_POSTGRES:
            # A pool for each web process and the worker, and room for commands.
            pool = int(os.environ.get("SHOP_POOL_SIZE") or 20)
            services["postgres"] = embedded.postgres(
                folder, max_connections=(workers + 1) * pool + 40
            )
        if settings.SHOP_EMBEDDED_VALKEY:
            services["valkey"] = embedded.valkey(folder)
        return services

    def _prepare(self, folder: DataFolder, services: dict[str, Program], *, demo: bool) -> None:
        with ExitStack() as stack, refusals_as_messages():
            if postgres := services.get("postgres"):
                stack.enter_context(embedded.running(postgres, folder, embedded.postgres_answers))
            if valkey := services.get("valkey"):  # Writing to the catalogue clears its cache.
                stack.enter_context(embedded.running(valkey, folder, embedded.valkey_answers))
            stack.callback(connection.close)
            call_command("migrate", verbosity=0)
            check_currency()
            if demo:
                load_demo()
            if not User.objects.exists():
                password = secrets.token_urlsafe(12)
                create_administrator(email=ADMIN_EMAIL, password=password)
                self.stdout.write(f"Admin sign-in, shown only once: {ADMIN_EMAIL} / {password}")
                self.stdout.flush()

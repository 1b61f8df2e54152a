import os
import secrets
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.base import BaseCommand
from django.core.validators import validate_email
from django.db import connection
from django.http.request import validate_host

from accounts.models import User
from accounts.services import create_administrator
from core.commands import refusals_as_messages, whole_number
from core.currency import check_currency
from operations.demo import load_demo
from operations.runtime import caddy, embedded, programs
from operations.runtime.domains import Site, require_staying_public, site_for
from operations.runtime.folders import DataFolder
from operations.runtime.network import LOOPBACK, listening_hosts, require_free
from operations.runtime.programs import CannotStart, Program
from operations.runtime.supervision import sole_use_of, supervise

ADMIN_EMAIL = "admin@example.com"
_DOMAIN_OPTIONS = ["http_port", "https_port", "acme_directory"]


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
        parser.add_argument("--admin-email", help="The address of an empty shop's first account.")
        tls = parser.add_argument_group("Serving https")
        tls.add_argument("--domain", help="Also run Caddy, with a certificate for this name.")
        tls.add_argument("--http-port", type=whole_number(1, 65535), help="80 by default.")
        tls.add_argument("--https-port", type=whole_number(1, 65535), help="443 by default.")
        tls.add_argument(
            "--acme-directory",
            metavar="URL",
            help="Let's Encrypt's by default. Caddy itself signs for names under .localhost.",
        )

    def handle(self, *args: Any, port: int, workers: int, demo: bool, **options: Any) -> None:
        folder, site = DataFolder(settings.SHOP_DATA_DIR), _chosen_site(options)
        admin_email = _admin_email(options["admin_email"], site)
        if not os.environ.get("SHOP_URL"):
            require_staying_public(folder.served_url(), site)
        if site:
            self._check_site(site, demo=demo)
        with sole_use_of(folder):
            _require_ports(port, site)
            proxies = [caddy.server(site, folder, port)] if site else []
            self.stdout.write("Preparing the database, which is slow only when it has to change.")
            self.stdout.flush()
            services = self._embedded_services(folder, workers)
            with self._database(folder, services):
                call_command("migrate", verbosity=0)
                check_currency()
                if demo:
                    load_demo()
                if not User.objects.exists():
                    self._add_administrator(admin_email, folder, site)
            if not site and (earlier := folder.served_url()):
                self.stderr.write(f"Without --domain, Caddy no longer serves {earlier}.")
            folder.remember_url(site.url if site else "")
            os.environ["SHOP_URL"] = os.environ.get("SHOP_URL") or f"http://{LOOPBACK}:{port}"
            web = programs.web(host=LOOPBACK, port=port, workers=workers, scratch=folder.path)
            worker = programs.worker(with_beat=True)
            supervise([*services.values(), worker, web, *proxies], folder, port, site)

    def _check_site(self, site: Site, *, demo: bool) -> None:
        if demo and site.is_public:
            raise CannotStart("--demo would sell examples in public. Use --domain shop.localhost")
        _adopt_settings(site)
        if not validate_host(site.name, settings.ALLOWED_HOSTS):
            raise CannotStart(f"ALLOWED_HOSTS lacks {site.name}. Add it, or unset the variable.")
        if site.is_public:
            if settings.DEBUG:
                raise CannotStart("DEBUG would show the shop's insides in public. Turn it off.")
            self.check(include_deployment_checks=True)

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

    @contextmanager
    def _database(self, folder: DataFolder, services: dict[str, Program]) -> Iterator[None]:
        with ExitStack() as stack, refusals_as_messages():
            if postgres := services.get("postgres"):
                stack.enter_context(embedded.running(postgres, folder, embedded.postgres_answers))
            if valkey := services.get("valkey"):  # Writing to the catalogue clears its cache.
                stack.enter_context(embedded.running(valkey, folder, embedded.valkey_answers))
            stack.callback(connection.close)
            yield

    def _add_administrator(self, email: str, folder: DataFolder, site: Site | None) -> None:
        password = secrets.token_urlsafe(12)
        notice = f"Admin sign-in, shown only once: {email} / {password}"
        if site and site.is_public and not self.stdout.isatty():  # A journal would keep it.
            file = folder.path / "first-password"
            file.touch(mode=0o600)
            file.write_text(f"{password}\n")
            notice = f"Admin sign-in: {email}, with the password in {file}. Delete that file."
        create_administrator(email=email, password=password)
        self.stdout.write(notice)
        self.stdout.flush()


def _chosen_site(options: dict[str, Any]) -> Site | None:
    given = {name: options[name] for name in _DOMAIN_OPTIONS if options[name] is not None}
    if options["domain"] is not None:
        return site_for(options["domain"], shop_url=os.environ.get("SHOP_URL", ""), **given)
    if given:
        raise CannotStart(f"--{min(given).replace('_', '-')} needs --domain.")
    return None


def _admin_email(given: str | None, site: Site | None) -> str:
    """Whoever gets its mail can reset its password, so a public shop's is at its own name."""
    if given is None:
        return f"admin@{site.name}" if site and site.is_public else ADMIN_EMAIL
    try:
        validate_email(given)
    except ValidationError:
        raise CannotStart(f"--admin-email takes an e-mail address, not {given!r}.") from None
    return given


def _adopt_settings(site: Site) -> None:
    """Settings are read before any option, so a new address takes a new start of this command."""
    wanted = {"SHOP_URL": site.url, "SHOP_PROXY_COUNT": str(max(settings.SHOP_PROXY_COUNT, 1))}
    were_given = wanted.items() <= os.environ.items()
    os.environ.update(wanted)
    if site.url == settings.SHOP_URL and settings.SHOP_PROXY_COUNT:
        return
    if were_given:
        raise CannotStart("--domain sets SHOP_URL and SHOP_PROXY_COUNT. Your settings undo that.")
    os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])


def _require_ports(port: int, site: Site | None) -> None:
    if site:
        if len({port, site.http_port, site.https_port}) < 3:
            raise CannotStart("--port, --http-port and --https-port must all differ.")
        for host in listening_hosts(public=site.is_public):
            require_free(site.http_port, host, option="--http-port")
            require_free(site.https_port, host, option="--https-port")
    require_free(port)

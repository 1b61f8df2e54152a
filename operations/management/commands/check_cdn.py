from argparse import ArgumentParser
from typing import Any

import httpx
from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.core.validators import URLValidator

from operations.cdn_check.probes import Probes
from payments.trial.report import Report


class Command(BaseCommand):
    help = "Try the live shop for answers that a CDN mixes up or keeps. It changes nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("url", nargs="?", help="The shop's address. By default, SHOP_URL.")

    def handle(self, *args: Any, url: str | None, **options: Any) -> None:
        report = Report(self.stdout.write)
        with httpx.Client(base_url=_parsed(url or settings.SHOP_URL), timeout=20) as client:
            Probes(client, report).run()
        if report.failures:
            raise CommandError(f"Steps that failed: {report.failures}.")
        self.stdout.write("Every step passed.")


def _parsed(text: str) -> httpx.URL:
    refusal = CommandError(f"Give an address such as https://shop.example.com, not {text!r}.")
    try:
        URLValidator(["http", "https"])(text)
        url = httpx.URL(text)
    except (ValidationError, httpx.InvalidURL):
        raise refusal from None
    if url.raw_path != b"/":
        raise refusal
    return url

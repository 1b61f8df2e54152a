"""Stored tax rates and surcharges that could not be saved today, each with the reason."""

from collections.abc import Iterator

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from orders.models import Surcharge, TaxRate


def stray_tax_rates() -> Iterator[tuple[TaxRate, str]]:
    for rate in TaxRate.objects.exclude(region="", postal_prefix=""):
        try:
            _region, prefix = rate.clean_area()
        except ValidationError as error:
            yield rate, error.messages[0]
        else:
            if prefix != rate.postal_prefix:
                yield rate, _("Write its postal code as %(code)s.") % {"code": prefix}


def stray_surcharges() -> Iterator[tuple[Surcharge, str]]:
    for surcharge in Surcharge.objects.select_related("method"):
        try:
            surcharge.clean()
        except ValidationError as error:
            yield surcharge, error.messages[0]

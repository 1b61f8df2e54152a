"""Short ways to enter raffles and join waitlists, through the services."""

from datetime import timedelta

from django.utils import timezone

from drops import services
from drops.models import Raffle
from drops.selectors import drawn_entries
from shop.testing.factories import make_customer, make_product, make_variant
from shop.testing.shopping import place

HOUR = timedelta(hours=1)


def open_raffle(variant, **fields):
    now = timezone.now()
    times = {"entries_open_at": now - HOUR, "entries_close_at": now + HOUR}
    fields = {**times, "pay_within_seconds": 7200, **fields}
    return services.create_raffle(product_id=variant.product_id, **fields)


def enter(raffle, variant, customer=None, **terms):
    return services.enter_raffle(
        customer=customer or make_customer(), raffle_id=raffle.pk, variant_id=variant.pk, **terms
    )


def close(raffle):
    """Move the close into the past, without sweeping."""
    Raffle.objects.filter(pk=raffle.pk).update(entries_close_at=timezone.now())


def closed_raffle(*, units, entries):
    variant = make_variant(stock=units)
    raffle = open_raffle(variant)
    for _ in range(entries):
        enter(raffle, variant)
    close(raffle)
    return raffle, variant


def run(raffle):
    """Sweep, and give the entries with the best first."""
    assert services.run_raffles().failures == []
    raffle.refresh_from_db()
    return list(drawn_entries(raffle))


def all_held(units=1, **product_fields):
    """A variant with a waitlist, and an unpaid order for each of its units."""
    variant = make_variant(stock=units, product=make_product(waitlist=True, **product_fields))
    return variant, *(place(variant) for _ in range(units))


def join(variant, customer=None, **terms):
    customer = customer or make_customer()
    return services.join_waitlist(customer=customer, variant_id=variant.pk, **terms)


def serve():
    assert services.serve_waitlists().failures == []


def statuses(candidates):
    """Reads each again, so that its `order` is up to date too."""
    for candidate in candidates:
        candidate.refresh_from_db()
    return [candidate.status for candidate in candidates]

"""The script that the manual gives entrants, run against the API."""

import re
from io import BytesIO
from pathlib import Path

import pytest
from django.db.models import F
from django.utils import timezone

from drops import services
from drops.models import Entry, Raffle
from shop.testing.factories import make_customers, make_variant

MANUAL = Path(__file__).parents[2] / "docs" / "choosing-who-buys.md"


def test_it_accepts_a_true_draw_and_no_other(client, monkeypatch, capsys):
    variant = make_variant(stock=1)
    raffle = services.create_raffle(
        product_id=variant.product_id, entries_close_at="2040-01-01T10:00Z", pay_within_seconds=60
    )
    Entry.objects.bulk_create(
        Entry(raffle=raffle, customer=each, variant=variant) for each in make_customers(250)
    )
    Raffle.objects.update(entries_close_at=timezone.now())
    services.run_raffles()
    mine = Entry.objects.get(rank=240)
    [script] = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    monkeypatch.setattr("urllib.request.urlopen", lambda url: BytesIO(client.get(url).content))

    def check(commitment):
        url = f"/api/v1/raffles/{raffle.pk}/"
        monkeypatch.setattr("sys.argv", ["check.py", url, commitment, mine.ticket])
        exec(script, {})

    check(raffle.commitment)
    assert capsys.readouterr().out == "Your rank is 240 of 250\n"
    with pytest.raises(AssertionError):
        check("0" * 64)
    Entry.objects.filter(rank__lte=2).update(rank=3 - F("rank"))
    with pytest.raises(AssertionError):
        check(raffle.commitment)

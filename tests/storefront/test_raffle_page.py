"""What a raffle's page offers to enter for, and what it shows of the draw without a script."""

import hashlib

from django.db.models import F

from catalog.models import Product
from shop.testing.factories import make_variant
from tests.support.candidates import all_held, closed_raffle, open_raffle, run


def test_a_draw_can_be_checked_by_hand(client):
    raffle, _ = closed_raffle(units=1, entries=3)
    url = f"/raffles/{raffle.pk}/"
    assert client.get(f"{url}?tickets").status_code == 404
    assert raffle.secret_seed not in client.get(url).text
    entries = run(raffle)
    assert client.get(f"{url}?tickets").text.split() == [each.ticket for each in entries]
    client.force_login(entries[1].customer)
    page, text = client.get(url).text, f"{raffle.seed}:{entries[1].ticket}"
    for shown in [text, hashlib.sha256(text.encode()).hexdigest(), f'href="{url}?tickets"']:
        assert shown in page


def test_the_form_has_only_sizes_that_can_be_won(client, customer):
    small = make_variant(stock=1, options={"Size": "S"})
    make_variant(product=small.product, stock=0, options={"Size": "M"})
    url = f"/raffles/{open_raffle(small).pk}/"
    client.force_login(customer)
    assert client.get(url).context["form"].sizes == [small]
    Product.objects.update(sale_ends_at=F("created_at"))
    page = client.get(url).text
    assert ("Enter the raffle" in page, "takes no entries" in page) == (False, True)


def test_someone_at_the_limit_is_told_so_and_gets_no_form(client):
    variant, order = all_held(limit_per_customer=1)
    client.force_login(order.customer)
    pages = [client.get(f"/waitlist/{variant.product_id}/")]
    pages.append(client.get(f"/raffles/{open_raffle(variant).pk}/"))
    for page in pages:
        assert ("limited to 1" in page.text, 'name="variant"' in page.text) == (True, False)

"""Finding orders by part of anything, in the admin and the API."""

import unicodedata

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.services import change_email
from backoffice.orders.orders import OrderAdmin
from orders import services
from orders.cart.guest_accounts import join_guest_orders
from orders.models import Order
from orders.search import keys
from orders.search.finding import OrderSearch
from shop.testing.factories import make_variant
from shop.testing.shopping import ADDRESS, pay, place, ship
from tests.backoffice.test_admin import ORDERS
from tests.support.admin import said
from tests.support.guests import place_as_guest, verified_customer
from tests.support.migrating import migrated_back_to

API = "/api/v1/staff/orders/"


def found(typed):
    search = OrderSearch(typed)
    orders = search.ranked(Order.objects.all())
    first = list(search.first(orders, 100))
    assert first == list(search.all(orders))
    return first


def finds(order, terms):
    return [typed for typed in terms if order in found(typed)]


def sent_to(**address):
    return place_as_guest(make_variant(), email="a@b.example", address=ADDRESS | address)


def number_next(number):
    with connection.cursor() as cursor:
        cursor.execute("SELECT setval('orders_order_id_seq', %s, false)", [number])


@pytest.fixture
def numbered():
    """Places paid orders with the numbers that it is given."""
    variant = make_variant(stock=None, price=0, sku="HOT-TEE")

    def place_as(number):
        number_next(number)
        return place_as_guest(variant)

    yield lambda *numbers: [place_as(number) for number in numbers]
    number_next(1)


@pytest.mark.parametrize(
    ("name", "terms", "misses"),
    [
        ("Zoë O'Brien", ["ZOE", "zoë", "obri", "O\u2019Brien", "brien zoe", "zoe."], ["zo", "zoa"]),
        (
            "Kim Min-jun",
            ["minjun", "min-j", "Min-jun Kim", "\uff2b\uff29\uff2d"],
            ["kim q"],
        ),
        (
            "김민준",
            ["민준", "김 민준", unicodedata.normalize("NFD", "민준")],
            ["김", "김준"],
        ),
        ("김 민준", ["김민준", "김 민"], ["민수"]),
        ("Jo Li", ["jo li"], ["jo", "li"]),
        ("Иван Weiß", ["иван", "ИВА", "weiss"], ["иваа"]),
        (
            "abc bcd",
            ["abc"],
            ["a%c", "a_c", "a.c", "a.*", "(((", "\\\\\\", "'\"`", "\0"],
        ),
        ("abcxbcd", ["cxb"], ["abcd"]),  # It has each fragment, but not the word.
    ],
)
def test_a_name_is_found_however_it_is_typed(name, terms, misses):
    order = sent_to(name=name)
    assert finds(order, terms + misses) == terms
    assert finds(pay(order), terms + misses) == terms


@pytest.mark.parametrize(
    ("country", "spellings", "parts", "misses"),
    [
        (
            "KR",
            ["010-1234-5678", "01012345678", "+82 10 1234 5678", "0082 (0)10.1234.5678"],
            ["5678", "234-56", "010 1234", "+82 10-123", "821012345678"],
            ["010-1234-5679", "+44 10 1234 5678", "0-5678"],
        ),
        ("US", ["(415) 555-0142", "+1 415 555 0142", "1-415-555-0142"], ["555-01"], ["555-02"]),
        ("IT", ["06 6982 4455", "+39 06 6982 4455"], ["+39 066"], ["+39 077"]),
    ],
)
def test_each_spelling_of_a_phone_finds_the_others(country, spellings, parts, misses):
    for phone in spellings:
        order = pay(sent_to(country=country, phone=phone))
        assert finds(order, spellings + parts + misses) == spellings + parts, phone


def test_a_swap_and_every_parcel_are_found_at_once():
    small = make_variant(sku="TEE-S")
    large = make_variant(product=small.product, sku="TEE-L")
    order = pay(place((small, 2)))
    terms = ["e-s", "tee-l", "1z999aa", "1Z 999", "6543-21", "654321"]
    assert finds(order, terms) == ["e-s"]
    change = {"order_id": order.pk, "request_id": "k", "actor": "staff"}
    services.swap_variant(**change, line_id=order.items[0].pk, variant_id=large.pk)
    one = [services.LineUnits(order.items[0].pk, 1)]
    services.ship_units(**change, lines=one, tracking_number="1Z 999 AA1")
    ship(order, "9876-5432-10")
    assert finds(order, terms) == terms[1:]


def test_new_details_are_found_at_once_and_the_old_are_not():
    account = verified_customer()
    order = pay(place_as_guest(make_variant(), email=account.email, address=ADDRESS))
    join_guest_orders(account=account)
    old = [account.email, "buyer"]
    assert finds(order, old) == old
    change_email(user=account, email="moved@example.org")
    address = ADDRESS | {"name": "Ada Byron"}
    services.change_order_address(customer=account, order_id=order.pk, address=address)
    assert finds(order, [*old, "VED@EX", "byron"]) == ["VED@EX", "byron"]


def test_the_exact_number_comes_first_and_then_the_newest(numbered):
    seven, exact, older, newer = numbered(7, 123, 1234, 5123)
    assert found("123") == [exact, newer, older]
    assert found("#123") == found("Order 123") == [exact]
    assert found("7") == [seven]
    assert found("9" * 30) == []


def test_pages_cross_every_range_in_both_directions(numbered, staff_api):
    edges = [2**20 - 2**bits + step for bits in keys.RANGE_BITS for step in (-1, 0)]
    numbers = [order.pk for order in numbered(2**20 + 5, *edges, 3)]
    answer, pages = staff_api.get(API, {"search": "hot-", "page_size": 3}).json(), []
    while pages.append([each["id"] for each in answer["results"]]) or answer["next"]:
        answer = staff_api.get(answer["next"]).json()
    assert [number for page in pages for number in page] == sorted(numbers, reverse=True)
    assert [each["id"] for each in staff_api.get(answer["previous"]).json()["results"]] == pages[-2]


def test_the_exact_number_is_not_repeated_on_a_later_page(numbered, staff_api):
    numbered(123, 1230, 1231)
    first = staff_api.get(API, {"search": "123", "page_size": 2}).json()
    second = staff_api.get(first["next"]).json()
    assert [each["id"] for each in first["results"] + second["results"]] == [123, 1231, 1230]


def test_a_page_that_the_newest_orders_fill_reads_no_others(numbered):
    numbered(3, 900_000, 900_001)
    with CaptureQueriesContext(connection) as queries:
        assert len(OrderSearch("tee").first(Order.objects.all(), 2)) == 2
    assert sum("orders_search_keys" in query["sql"] for query in queries) == 1


def test_every_source_can_use_its_index():
    pay(sent_to())
    with CaptureQueriesContext(connection) as queries:
        OrderSearch("nobody").first(Order.objects.all(), 1)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE; SET enable_seqscan = off; SET enable_indexscan = off")
        plans = [cursor.execute(f"EXPLAIN {each['sql']}").fetchall() for each in queries]
        cursor.execute("RESET enable_seqscan; RESET enable_indexscan")
    assert all(f"{name}_search" in str(plans) for name in ["order", "line", "parcel"])


def test_orders_from_before_the_indexes_are_found():
    order = ship(pay(sent_to(name="Émile")), "TRACK1")
    with migrated_back_to(("orders", "0010_parcels_of_earlier_orders")):
        pass
    assert found("emile") == found("rack1") == [order]


def test_the_admin_pages_through_matches_and_acts_on_them_all(admin_client, monkeypatch):
    monkeypatch.setattr(OrderAdmin, "list_per_page", 2)
    orders = [pay(sent_to(name=name)) for name in ["Kim A", "Kim B", "Lee C", "Kim D"]]
    pages = [admin_client.get(ORDERS, {"q": "kim", "p": p}).context["cl"] for p in (1, 2)]
    assert [list(page.result_list) for page in pages] == [[orders[3], orders[1]], [orders[0]]]
    everything = {"action": "pack", "select_across": 1, "index": 0}
    admin_client.post(f"{ORDERS}?q=kim", everything | {"_selected_action": orders[3].pk})
    assert list(Order.objects.filter(status="paid")) == [orders[2]]


def test_a_term_that_is_too_short_finds_nothing_and_the_admin_says_why(admin_client, staff_api):
    sent_to(name="Kim")
    page = admin_client.get(ORDERS, {"q": "ki"})
    assert not page.context["cl"].result_list
    assert "three characters" in said(page)[0]
    counts = [len(staff_api.get(API, {"search": q}).json()["results"]) for q in ["ki", "", " "]]
    assert counts == [0, 1, 1]

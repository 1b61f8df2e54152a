"""Orders for `make search`. Each is a function of its number, so two shops share their oldest."""

from concurrent.futures import ThreadPoolExecutor

from benchmarks.support import multiply, sql
from operations.runtime.scratch import ScratchShop

HOT_SKU, PAST_SKU = "AJ1-CHICAGO-270", "DUNK-PANDA-265"
SEARCH_INDEXES = ["order_search", "line_search", "parcel_search"]
PENDING_ORDERS = 200

_FAMILY = "kim kim kim kim lee lee lee park park choi jung kang smith müller garcía weber rossi"
_GIVEN = "minjun seoyeon jiho haeun doyun jiwoo emma liam zoë noah olivia lucas mia josé anna"
_SYLLABLES = "ba ko ri su ne ta mo li ga pe du vi ch an el or is un ze wa"
_KOREAN_FAMILY = "김 김 김 김 이 이 이 박 박 최 정 강 조 윤 장"
_KOREAN = "민 준 서 연 지 호 하 은 도 윤 우 수 현 예 진 영 재 성 아 희"
_DOMAINS = "gmail.com gmail.com gmail.com naver.com naver.com kakao.com icloud.com outlook.com"

# A customer orders four times, ten thousand orders apart.
_CUSTOMER = "(n / 40000 * 10000 + n % 10000 + 3)"


def _random(seed: str, salt: int, below: int) -> str:
    return f"(abs(hashint8extended({seed}, {salt})) % {below})"


def _digits(seed: str, salt: int, count: int) -> str:
    return f"lpad({_random(seed, salt, 10**count)}::text, {count}, '0')"


def _one_of(words: str, seed: str, salt: int) -> str:
    choices = words.split()
    return f"('{{{','.join(choices)}}}'::text[])[1 + {_random(seed, salt, len(choices))}]"


def _family_name(who: str) -> str:
    """Half of the people share a few names, and the others have rare ones."""
    rare = " || ".join(_one_of(_SYLLABLES, who, salt) for salt in range(10, 15))
    return f"CASE WHEN {who} % 2 = 0 THEN {_one_of(_FAMILY, who, 1)} ELSE {rare} END"


def _email(who: str) -> str:
    name = f"{_one_of(_GIVEN, who, 2)} || '.' || {_family_name(who)}"
    return f"translate({name}, 'üíëé', 'uiee') || {who} || '@' || {_one_of(_DOMAINS, who, 3)}"


def _address(who: str) -> str:
    korean = [_one_of(_KOREAN_FAMILY, who, 4), _one_of(_KOREAN, who, 5), _one_of(_KOREAN, who, 6)]
    latin = f"initcap({_one_of(_GIVEN, who, 2)} || ' ' || {_family_name(who)})"
    return f"""jsonb_build_object(
        'name', CASE WHEN {who} % 3 = 0 THEN {" || ".join(korean)} ELSE {latin} END,
        'phone', CASE WHEN {who} % 5 = 0 THEN '+82 10 ' ELSE '010-' END
            || {_digits(who, 7, 4)} || '-' || {_digits(who, 8, 4)},
        'line1', '152 Teheran-ro', 'city', 'Gangnam-gu', 'region', 'Seoul',
        'postal_code', '06236', 'country', 'KR')"""


def fill(shop: ScratchShop, orders: int) -> None:
    """Copies the shop's one shipped order. The indexes are built afterwards, as by a migration."""
    named = "SELECT indexdef FROM pg_indexes WHERE indexname = %s"
    definitions = [sql(shop, named, [name])[0][0] for name in SEARCH_INDEXES]
    sql(shop, f"DROP INDEX {', '.join(SEARCH_INDEXES)}")
    # Foreign keys go unchecked, so the tables can be filled side by side.
    loading = "session_replication_role = replica", "maintenance_work_mem = '1GB'"
    for setting in loading:
        sql(shop, f"ALTER ROLE CURRENT_USER SET {setting}")
    settled = orders - PENDING_ORDERS
    sku = f"""CASE WHEN n BETWEEN 20001 AND 22000 THEN '{PAST_SKU}' WHEN n % 5 = 0 THEN '{HOT_SKU}'
        ELSE upper({_one_of("tee hood cap sock pant", "n", 20)}) || '-' || {_digits("n", 21, 3)}
            || '-' || {_one_of("S M L XL", "n", 22)} END"""
    order = {
        **{"id": "n", "request_id": "n", "customer_id": _CUSTOMER},
        **{"email": _email(_CUSTOMER), "address": _address(_CUSTOMER)},
        "status": f"CASE WHEN n > {settled} THEN 'pending' ELSE status END",
    }
    parcel = {"order_id": "n", "tracking_number": _digits("n", 23, 12)}
    tables = [
        ("orders_order", orders, order),
        ("orders_orderline", orders, {"order_id": "n", "sku": sku}),
        ("orders_shipment", settled, parcel),
        ("accounts_user", orders // 4 + 10_003, {"email": _email("n")}),
    ]

    def load(table: tuple[str, int, dict[str, str]], index: str) -> None:
        name, rows, differing = table
        multiply(shop, name, rows, **differing)
        sql(shop, index)
        sql(shop, f"VACUUM ANALYZE {name}")

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(load, tables, definitions))
    sql(shop, "ALTER ROLE CURRENT_USER RESET ALL")
    sql(shop, "CHECKPOINT")

"""What a draw is. The draw itself and the audit both ask here."""

from django.db import connection
from django.db.models import Max, QuerySet

from drops.models import Entry, Raffle

# Bytes sort as their hex does.
_DRAWN = """
SELECT id, row_number() OVER (
    ORDER BY sha256(convert_to(%(seed)s || ':' || ticket, 'UTF8')), id
) AS rank
FROM drops_entry WHERE raffle_id = %(raffle)s AND {which}
"""
# The ORM cannot update from a window function.
_RANK = f"""
UPDATE drops_entry AS entry SET rank = drawn.rank
FROM ({_DRAWN.format(which="stage = 'waiting'")}) AS drawn WHERE entry.id = drawn.id
"""
_MISRANKED = f"""
SELECT count(*) FROM drops_entry AS entry
JOIN ({_DRAWN.format(which="rank IS NOT NULL")}) AS drawn USING (id) WHERE entry.rank <> drawn.rank
"""
_DIGEST = """
SELECT encode(sha256(convert_to(coalesce(
    string_agg(id || ':' || ticket || ':' || variant_id, ',' ORDER BY id), ''
), 'UTF8')), 'hex')
FROM drops_entry WHERE raffle_id = %(raffle)s AND rank IS NOT NULL
"""


def rank_tickets(raffle: Raffle) -> int:
    """By the SHA-256 of `seed:ticket`. Gives how many there are."""
    with connection.cursor() as cursor:
        cursor.execute(_RANK, {"seed": raffle.secret_seed, "raffle": raffle.pk})
        return int(cursor.rowcount)


def count_misranked(raffle: Raffle) -> int:
    with connection.cursor() as cursor:
        cursor.execute(_MISRANKED, {"seed": raffle.secret_seed, "raffle": raffle.pk})
        return int(cursor.fetchone()[0])


def digest_of_tickets(raffle: Raffle) -> str:
    """Of the tickets that were drawn, each with its entry and its size."""
    with connection.cursor() as cursor:
        cursor.execute(_DIGEST, {"raffle": raffle.pk})
        return str(cursor.fetchone()[0])


def missed_turns(raffle: Raffle) -> dict[int, QuerySet[Entry]]:
    """By variant, the entries with no offer and no reason for it, though a lower rank had one."""
    winners = raffle.entries.filter(order__isnull=False, rank__isnull=False).order_by()
    unexplained = raffle.entries.filter(order=None, reason="", customer__isnull=False)
    return {
        variant_id: unexplained.filter(variant=variant_id, rank__lt=lowest)
        for variant_id, lowest in winners.values_list("variant").annotate(Max("rank"))
    }

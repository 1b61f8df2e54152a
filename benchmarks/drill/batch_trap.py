"""Holds a web process inside a transaction that has placed or paid several orders.

A table lock could not: a batch gives up on a lock at once, and its buyers go again alone.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psycopg

from benchmarks.support import sql
from operations.runtime.scratch import ScratchShop

# First halves of advisory lock keys. Other sessions can see a lock, but not an uncommitted row.
_GATE, _NAMES_AN_ORDER = 7001, 7002

# Updating the stock is a batch's last statement. The wait comes there, or else inside its COMMIT,
# which PostgreSQL finishes even though the client has died.
_INSTALL = f"""
CREATE TABLE drill_trap (server text, in_commit boolean, status text);
CREATE TABLE drill_caught ();

CREATE FUNCTION drill_wait() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS $$
BEGIN
  PERFORM pg_advisory_xact_lock_shared({_GATE}, 0);
  RETURN NULL;
END $$;
CREATE CONSTRAINT TRIGGER drill_wait AFTER INSERT ON drill_caught DEFERRABLE
  FOR EACH ROW EXECUTE FUNCTION drill_wait();

CREATE FUNCTION drill_catch() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  trap drill_trap;
  orders int[];
BEGIN
  SELECT * INTO trap FROM drill_trap WHERE server = current_setting('application_name');
  IF NOT FOUND THEN RETURN NULL; END IF;
  orders := ARRAY(
    SELECT id FROM orders_order WHERE xmin = pg_current_xact_id()::xid AND status = trap.status);
  IF cardinality(orders) < 2 THEN RETURN NULL; END IF;
  PERFORM pg_advisory_xact_lock_shared({_NAMES_AN_ORDER}, id) FROM unnest(orders) AS id;
  IF trap.in_commit THEN SET CONSTRAINTS drill_wait DEFERRED; END IF;
  INSERT INTO drill_caught DEFAULT VALUES;
  RETURN NULL;
END $$;
CREATE TRIGGER drill_catch AFTER UPDATE ON inventory_stock
  FOR EACH STATEMENT EXECUTE FUNCTION drill_catch();
"""
_HELD_ORDERS = f"""
    SELECT objid FROM pg_locks WHERE locktype = 'advisory' AND classid = {_NAMES_AN_ORDER}
    AND pid IN (SELECT pid FROM pg_locks WHERE classid = {_GATE} AND NOT granted) ORDER BY objid"""


@dataclass(frozen=True)
class KilledBatch:
    """The orders that a process had written, but not answered, when it died."""

    orders: list[int]
    in_commit: bool
    paying: bool = False


def install(shop: ScratchShop) -> None:
    sql(shop, _INSTALL)


@contextmanager
def armed(
    shop: ScratchShop, server: str, *, in_commit: bool, paying: bool
) -> Iterator[Callable[[], list[int]]]:
    """Gives a function that names the orders of the batch that is being held, if there is one."""
    with psycopg.connect(shop.folder.database_url, autocommit=True) as gate:
        gate.execute(f"SELECT pg_advisory_lock({_GATE}, 0)")
        trap = [server, in_commit, "paid" if paying else "pending"]
        gate.execute("INSERT INTO drill_trap VALUES (%s, %s, %s)", trap)
        try:
            yield lambda: [order_id for [order_id] in gate.execute(_HELD_ORDERS)]
        finally:
            gate.execute("DELETE FROM drill_trap")

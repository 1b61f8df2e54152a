"""What happens to the hosts. Each fault does what an operator would do, and nothing else."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from random import Random

import psycopg

from benchmarks.cluster import network
from benchmarks.cluster.hosts import WEB_HOSTS, Cluster
from benchmarks.cluster.line import Line
from benchmarks.drill.waiting import poll, wait_for
from benchmarks.support import sql

# Longer than the proxy shuns a host that has failed, or it would shun both at once.
_BETWEEN_RESTARTS_SECONDS = 3
_PROMOTION_SECONDS = 2  # Stands for whoever decides that the primary is lost.

_GATE = 7003
_INSTALL_TRAP = f"""
CREATE FUNCTION cluster_wait() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS $$
BEGIN
  PERFORM pg_advisory_xact_lock_shared({_GATE}, hashtext(current_setting('application_name')));
  RETURN NULL;
END $$;
CREATE TRIGGER cluster_wait AFTER UPDATE ON inventory_stock
  FOR EACH ROW WHEN (NEW.id = {{stock}}) EXECUTE FUNCTION cluster_wait()"""
_CAUGHT = f"SELECT pid FROM pg_locks WHERE classid = {_GATE} AND NOT granted"
_CANCEL_COMMITS = "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"


class Faults:
    def __init__(self, cluster: Cluster, line: Line, random: Random) -> None:
        self._cluster, self._line, self._random = cluster, line, random
        stock_of = "SELECT stock_id FROM catalog_variant WHERE id = %s"
        [[stock]] = sql(cluster.database, stock_of, [line.variant])
        sql(cluster.database, _INSTALL_TRAP.format(stock=stock))

    def restart(self) -> None:
        for number, name in enumerate(self._random.sample(list(WEB_HOSTS), len(WEB_HOSTS))):
            time.sleep(_BETWEEN_RESTARTS_SECONDS if number else 0)
            self._cluster.stop(name)
            self._cluster.start_web(name)
            self._cluster.await_web(name)

    def cut(self) -> None:
        """It comes back only when all have been served without it, so its return mends nothing."""
        name = self._random.choice(list(WEB_HOSTS))
        with self._holding_the_hot_row(name):
            network.cut_off(name)
        try:
            self.await_calm()
        finally:
            network.reconnect(name)
        self._cluster.await_web(name)

    def failover(self) -> None:
        """The standby falls behind first, and commits that wait for it are cancelled."""
        cluster, lost = self._cluster, self._cluster.primary
        network.drop_packets(lost, cluster.standby)
        stalled_at = time.monotonic()
        time.sleep(self._random.uniform(0.3, 0.6))
        # The control needs an order that only the primary has.
        poll(lambda: sql(cluster.database, _CANCEL_COMMITS) or self._has_ordered(stalled_at), 10)
        while time.monotonic() < stalled_at + 1.5:
            sql(cluster.database, _CANCEL_COMMITS)
            time.sleep(0.1)
        network.cut_off(lost)
        cluster.kill(lost)
        time.sleep(_PROMOTION_SECONDS)
        cluster.promote()

    def await_calm(self) -> None:
        """Until everyone who is waiting for an answer has it, and another order has been taken."""
        now, steps = time.monotonic(), self._line.record.steps
        wait_for(lambda: self._has_ordered(now), "an order to be taken", seconds=160)
        wait_for(
            lambda: (
                all(step.ended or step.began > time.monotonic() - 3 for step in steps)
                and all(step.ended for step in steps if step.began < now + 1)
            ),
            "everyone to be answered",
            seconds=160,
        )

    def _has_ordered(self, since: float) -> bool:
        return any((each.ordered_at or 0) > since for each in self._line.record.people)

    @contextmanager
    def _holding_the_hot_row(self, name: str) -> Iterator[None]:
        """Stops one of this host's transactions just after it has written the row."""
        with psycopg.connect(self._cluster.database.folder.database_url, autocommit=True) as gate:
            gate.execute(f"SELECT pg_advisory_lock({_GATE}, hashtext(%s))", [name])
            wait_for(lambda: gate.execute(_CAUGHT).fetchall(), f"{name} to hold the hot row")
            yield

import time
from contextvars import copy_context

from catalog.cache import ARRIVED_AT, cached_in_process, forget_on_commit


def read(value, *, arrived_at):
    def request():
        ARRIVED_AT.set(arrived_at)
        return cached_in_process("tested", lambda: value)

    return copy_context().run(request)


def test_an_edit_shows_to_every_request_that_arrives_after_it(settings):
    settings.SHOP_CATALOG_CACHE_SECONDS = 600
    forget_on_commit()
    before = time.monotonic()
    assert [read(value, arrived_at=time.monotonic()) for value in ("old", "new")] == ["old"] * 2

    forget_on_commit()
    assert read("new", arrived_at=before) == "old"  # It was waiting, so Redis is not asked again.
    assert read("new", arrived_at=time.monotonic()) == "new"


def test_while_an_ageing_entry_is_renewed_others_get_the_old_one_but_not_a_dead_one(
    settings, monkeypatch
):
    settings.SHOP_CATALOG_CACHE_SECONDS = 600
    forget_on_commit()
    began, meanwhile = time.time(), []
    kept = read(["old"], arrived_at=time.monotonic())

    def renew():
        meanwhile.append(read("again", arrived_at=time.monotonic()))
        monkeypatch.setattr(time, "time", lambda: began + 1300)
        meanwhile.append(read("again", arrived_at=time.monotonic()))
        return "new"

    monkeypatch.setattr(time, "time", lambda: began + 700)
    assert cached_in_process("tested", renew) == "new"
    assert meanwhile[0] is kept  # Not a copy from Redis.
    assert meanwhile[1] == "again"

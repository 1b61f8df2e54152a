import os
import signal
from unittest.mock import patch

from celery import Celery

from shop.embedded_beat import run_beat


def test_a_beat_that_fails_stops_its_worker_so_that_both_are_restarted():
    app = Celery(set_as_current=False, fixups=[])
    app.conf.beat_scheduler = "no.such:Scheduler"
    with patch("os.kill") as kill:
        run_beat(app)
    kill.assert_called_once_with(os.getpid(), signal.SIGTERM)

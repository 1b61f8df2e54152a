"""Beat as a thread of a worker. Celery's own `--beat` forks, which costs a second Django."""

import logging
import os
import signal
import threading
from typing import Any

from celery import Celery, beat, bootsteps
from click import Option

logger = logging.getLogger(__name__)


def offer_embedded_beat(app: Celery) -> None:
    app.user_options["worker"].add(Option(["--with-beat"], is_flag=True, help="Also run beat."))
    app.steps["worker"].add(_EmbeddedBeat)


class _EmbeddedBeat(bootsteps.StartStopStep):
    def __init__(self, worker: Any, with_beat: bool = False, **options: Any) -> None:
        super().__init__(worker, **options)
        self.enabled = with_beat

    def start(self, worker: Any) -> None:
        threading.Thread(target=run_beat, args=[worker.app], name="beat", daemon=True).start()


def run_beat(app: Celery) -> None:
    try:
        beat.Service(app, scheduler_cls=app.conf.beat_scheduler).start()
    except Exception:
        logger.exception("Beat failed, so its worker stops, to be restarted with it.")
        os.kill(os.getpid(), signal.SIGTERM)

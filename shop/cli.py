"""The entry point behind both `manage.py` and `rushcart`."""

import atexit
import gc
import os
import signal
import sys
from types import FrameType
from typing import Any

from shop import __version__


def main() -> None:
    if "--version" in sys.argv or sys.argv[1:2] == ["version"]:  # Django would give its own.
        print(__version__)
        return
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")
    interruption = _Interruption()
    # Collecting all of Django's objects on the way out would be a fifth of a short command's time.
    atexit.register(gc.freeze)
    try:
        # Imported this late so that Ctrl-C is already quiet while Django loads.
        from operations.runtime.commands import run_command

        run_command(sys.argv)
    except BaseException:
        # Code that is cut short can raise anything while it unwinds.
        if not interruption.signal:
            raise
        sys.exit(128 + interruption.signal)


class _Interruption:
    """Turns SIGINT and SIGTERM into unwinding, which lets a command stop what it has started."""

    def __init__(self) -> None:
        self.signal = 0
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._unwind)
        sys.unraisablehook = self._try_again

    def _unwind(self, number: int, frame: FrameType | None) -> None:
        self.signal = self.signal or number
        raise KeyboardInterrupt

    def _try_again(self, unraisable: Any) -> None:
        """Python drops an exception that lands in a finalizer, and the command would go on."""
        if unraisable.exc_type is KeyboardInterrupt:
            signal.signal(signal.SIGALRM, self._unwind)
            signal.setitimer(signal.ITIMER_REAL, 0.01)
        elif not self.signal:
            sys.__unraisablehook__(unraisable)

"""The settings of the project's own tests, which leave out even a developer's own apps."""

import gc
import os

from shop.testing.isolation import isolate_environment

# With Python's own thresholds, the collector keeps going through what start-up has just made.
GC_THRESHOLDS = (50_000, 20, 100)
gc.set_threshold(*GC_THRESHOLDS)

isolate_environment(keep=())
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"

from shop.settings import *  # noqa: E402, F403

# Generated requests for each API operation.
FUZZ_EXAMPLES = int(os.environ.get("TEST_FUZZ_EXAMPLES", "8"))

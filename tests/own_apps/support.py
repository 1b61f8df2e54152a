import os
from pathlib import Path

ROOT = Path(__file__).parents[2]
WORKSHOP = Path(__file__).with_name("workshop")


def python_path(*folders):
    return os.pathsep.join(map(str, [*folders, WORKSHOP, ROOT / "examples", ROOT]))

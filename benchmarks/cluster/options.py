from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

FAULTS = ["restart", "cut", "failover"]


def parse(arguments: Sequence[str]) -> Namespace:
    about = "Run a drop on several hosts, of which some fail, and check what buyers were told."
    parser = ArgumentParser(prog="cluster", description=about)
    add = parser.add_argument
    add(
        "--seeds",
        type=int,
        default=1,
        help="Drops, each on new hosts. 0 only measures costs.",
    )
    add("--first-seed", type=int, default=1)
    add("--keep", action="store_true", help="Keep a clean run's evidence too.")
    add("--faults", nargs="+", choices=FAULTS, default=FAULTS)
    add("--asynchronous", action="store_true", help="The control, which should lose orders.")
    add("--no-costs", action="store_true", help="Leave out the processor time of each request.")
    add("--database", type=Path, help="A stopped and migrated PostgreSQL folder, to copy.")
    options = parser.parse_args(arguments)
    if options.seeds < 0:
        parser.error("use 0 seeds or more")
    return options

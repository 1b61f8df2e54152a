"""The opening, judged by what the visitors saw and by what the shop's books say."""

from collections import Counter
from dataclasses import dataclass
from statistics import median
from typing import NamedTuple

from benchmarks.opening import places
from benchmarks.opening.visitor import CHECKOUT, JOINING, PAGE, PAYING, SIGNING_IN, Log, Visitor
from benchmarks.support import print_table

UNITS, USUAL_PEOPLE = 500, 5000
_LET_DOWN = ("stuck", "ordered, and", "still there")
# The p99 that is promised, in seconds. A larger crowd may be shed, and wait.
_USUAL_LIMITS = {PAGE: 1, JOINING: 1, CHECKOUT: 2, PAYING: 2}
_OVERLOADED_LIMITS = {PAGE: 10}


@dataclass
class Opening:
    log: Log
    visitors: list[Visitor]
    seconds: float
    processor_seconds: dict[str, float]
    units: int
    sold: int
    differences: int
    megabytes: float


class Finding(NamedTuple):
    name: str
    figure: object
    holds: bool = True


def report(name: str, opening: Opening) -> None:
    rows = [
        [step, f"{statuses.total():,}", f"{statuses[503]:,}", *_times(opening.log.seconds[step])]
        for step, statuses in opening.log.statuses.items()
    ]
    print_table([name, "Requests", "Shed", "p50 ms", "p99 ms"], rows)
    outcomes = Counter(each.outcome for each in opening.visitors)
    print_table(["People who", "Count"], outcomes.most_common())


def findings(opening: Opening) -> list[Finding]:
    """Each figure, and whether it is as promised."""
    log, visitors, sold = opening.log, opening.visitors, opening.sold
    is_overloaded = len(visitors) > USUAL_PEOPLE
    limits = _OVERLOADED_LIMITS if is_overloaded else _USUAL_LIMITS
    statuses = sum(log.statuses.values(), Counter[int]())
    failed = sum(n for status, n in statuses.items() if not 200 <= status < 400) - statuses[503]
    paid = sum(each.outcome == "paid" for each in visitors)
    let_down = sum(each.outcome.startswith(_LET_DOWN) for each in visitors)
    buyers = sum(each.outcome != "only looked" for each in visitors)
    health, line = log.statuses["/healthz"], [each.place for each in visitors]
    behind = len(places.behind_a_later_press(line))
    signed_in = [each.place for each in visitors if not each.must_sign_in]
    later = f"someone who pressed Join over {places.LEEWAY_SECONDS} s later"
    return [
        *(
            Finding(
                f"{step}, p50 and p99 ms",
                " and ".join(_times(log.seconds[step])),
                step not in limits or _p99(log.seconds[step]) < limits[step],
            )
            for step in (PAGE, JOINING, SIGNING_IN, CHECKOUT, PAYING)
        ),
        Finding("Requests", f"{statuses.total():,}"),
        Finding("Shed and sent again", f"{statuses[503]:,}", is_overloaded or not statuses[503]),
        Finding("Errors and lost answers", failed, not failed),
        Finding("Health checks that failed", health.total() - health[200], health.keys() == {200}),
        Finding(f"Sold, of {opening.units}", sold, sold == min(opening.units, buyers)),
        Finding("Saw their paid order", paid, paid == sold),
        Finding("Got stuck, or could not pay", let_down, not let_down),
        Finding("Had a position at the end", sum(bool(each.position) for each in line)),
        Finding(f"Stood behind {later}", behind, is_overloaded or not behind),
        Finding(
            "The same, among those who came signed in", len(places.behind_a_later_press(signed_in))
        ),
        Finding(f"Had no turn, unlike {later}", len(places.left_out_for_a_later_press(line))),
        Finding("Audit differences", opening.differences, not opening.differences),
        Finding("Seconds until the last person left", f"{opening.seconds:.0f}"),
        *(
            Finding(f"Processor seconds, {part}", f"{seconds:.1f}")
            for part, seconds in opening.processor_seconds.items()
        ),
        Finding("The largest web process", f"{opening.megabytes:.0f} MB"),
    ]


def _times(seconds: list[float]) -> list[str]:
    return [f"{1000 * figure:,.0f}" for figure in (median(seconds or [0]), _p99(seconds))]


def _p99(seconds: list[float]) -> float:
    return sorted(seconds or [0])[len(seconds) * 99 // 100]

"""Notice times that start again, because their format leaves out a larger unit."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import product
from operator import sub

from ...errors import InvalidInput
from ...exact import Vector
from .dates import NANOSECONDS_A_DAY as DAY
from .formats import Dates

HOUR = DAY // 24
# By the largest unit that is written: the span after which it starts again, and what that means.
CYCLES = {
    "year": (36_525 * DAY, "the years seem to cross 1969, where two digits change century"),
    "month": (366 * DAY, "the days seem to pass New Year"),
    "day": (31 * DAY, "the days seem to pass a month's end"),
    "hour": (DAY, "the times seem to pass midnight"),
    "minute": (HOUR, "the minutes seem to pass an hour"),
    "second": (HOUR // 60, "the seconds seem to pass a minute"),
}
HALF_DAYS = (12 * HOUR, "the times seem to be on a 12-hour clock")
STEPS_PER_STRAY = 4  # times are otherwise ordered if this many go forward for each that does not


class Wraps:
    """A jump is a step of over half a cycle, and so a shorter one the other way round."""

    def __init__(self, name: str, form: Dates) -> None:
        self.name, self.form = name, form
        self.cycles = {*filter(None, [CYCLES.get(form.unit)]), HALF_DAYS}
        self.latest: list[int] = []  # the last time, once there is one
        self.steps: Counter[bool] = Counter()  # by whether they rise
        self.jumps: dict[tuple[tuple[int, str], bool], tuple[int, int]] = {}  # first line, count

    def include(self, lines: Sequence[int], days: Vector) -> None:
        times, form = days.over(DAY), self.form
        has_afternoon = any((form.start + time) % DAY >= 13 * HOUR for time in times)
        if has_afternoon or form.has_zone or "%p" in (form.date_format or ""):
            self.cycles.discard(HALF_DAYS)
        steps, self.latest = list(map(sub, times, (self.latest or times[:1]) + times)), times[-1:]
        self.steps.update(step > 0 for step in steps if step)
        for cycle, (line, step) in product(sorted(self.cycles), zip(lines, steps)):
            if abs(step) < cycle[0] < 2 * abs(step):
                first, count = self.jumps.get((cycle, step > 0), (line, 0))
                self.jumps[cycle, step > 0] = first, count + 1

    def check(self) -> None:
        for (cycle, rises), (line, count) in self.jumps.items():
            strays, forward = self.steps[rises] - count, self.steps[not rises]
            is_lone_fall = not rises and self.steps[rises] == 1
            is_ordered = STEPS_PER_STRAY * strays <= forward and (forward or is_lone_fall)
            if is_ordered and cycle in self.cycles:
                raise InvalidInput(
                    f"line {line}, column {self.name!r}: {cycle[1]}. Write them in full."
                    " If they are right as they are, sort the rows by them"
                )

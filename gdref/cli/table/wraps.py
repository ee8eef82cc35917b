"""Notice times that start again, because their format leaves out a larger unit."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from operator import sub

from ...errors import InvalidInput
from ...exact import Vector
from .dates import CYCLES, NANOSECONDS_A_DAY, NANOSECONDS_AN_HOUR, Cycle
from .formats import Dates

HALF_DAY = Cycle(length=12 * NANOSECONDS_AN_HOUR, name="half day")
ONE_PM = 13 * NANOSECONDS_AN_HOUR
SYMPTOMS = {
    "century": "the years seem to cross 1969, where two digits change century",
    "year": "the days seem to pass New Year",
    "month": "the days seem to pass a month's end",
    "day": "the times seem to pass midnight",
    "half day": "the times seem to be on a 12-hour clock",
    "hour": "the minutes seem to pass an hour",
    "minute": "the seconds seem to pass a minute",
}
STEPS_PER_STRAY = 4  # times run one way if this many steps do for each step that does not


class Wraps:
    """Watches for a jump such as 23:00 to 00:00, in times that otherwise run one way.

    A jump is a step of more than half a cycle, since the other way round the clock is shorter.
    """

    def __init__(self, name: str, form: Dates) -> None:
        self.name, self.form = name, form
        self.cycles = {*filter(None, [CYCLES.get(form.unit)]), HALF_DAY}
        self.latest: list[int] = []  # the last time, once there is one
        self.steps: Counter[bool] = Counter()  # by whether they rise
        self.jumps: dict[tuple[Cycle, bool], tuple[int, int]] = {}  # first line, count

    def include(self, lines: Sequence[int], days: Vector) -> None:
        times, form = days.over(NANOSECONDS_A_DAY), self.form
        has_afternoon = any((form.start + time) % NANOSECONDS_A_DAY >= ONE_PM for time in times)
        if has_afternoon or form.has_zone or "%p" in (form.date_format or ""):
            self.cycles.discard(HALF_DAY)
        steps, self.latest = list(map(sub, times, (self.latest or times[:1]) + times)), times[-1:]
        self.steps.update(step > 0 for step in steps if step)
        for cycle, (line, step) in product(sorted(self.cycles), zip(lines, steps)):
            if abs(step) < cycle.length < 2 * abs(step):
                first, count = self.jumps.get((cycle, step > 0), (line, 0))
                self.jumps[cycle, step > 0] = first, count + 1

    def check(self) -> None:
        for (cycle, rises), (line, count) in self.jumps.items():
            strays, forward = self.steps[rises] - count, self.steps[not rises]
            is_lone_fall = not rises and self.steps[rises] == 1
            is_ordered = STEPS_PER_STRAY * strays <= forward and (forward or is_lone_fall)
            if is_ordered and cycle in self.cycles:
                raise InvalidInput(
                    f"line {line}, column {self.name!r}: {SYMPTOMS[cycle.name]}."
                    " Write them in full, as in 2024-01-31 23:00."
                    " If they are right as they are, sort the rows by them"
                )

"""Small, irregular cases on which to measure an implementation."""

from __future__ import annotations

import math
import random
from collections.abc import Callable
from dataclasses import replace
from typing import Optional

from ..case import Case
from ..cases.tables import at_own_start
from ..expected.bounds import gamma
from ..expected.comparison import Subject, matches_formula
from ..failure import Failure
from ..settings import Declaration

LARGEST_X = 2.0
LARGEST_Y = 40.0  # also for w and b. Steps this large meet no usual rule for stopping
USUAL_ROWS = 5
USUAL_ALPHA = 0.1  # well below the limit for such x, if the cost is a mean
ENOUGH_DECIMALS = 5  # with fewer, y grows until its printed digits say as much
FEW_STEPS = 3
GENTLE_ALPHA = 0.01  # so that a few steps do not magnify an error, under any convention
CLEARLY = 100  # times the rounding of a reply
PROBES = 6  # enough that some number of some reply shows all its digits
WILD = 1e100  # a larger answer says nothing, and its powers would overflow

Reply = Optional[list[float]]


def probe(
    operation: str,
    declared: Declaration,
    index: int = 0,
    *,
    m: int = USUAL_ROWS,
    n: int = 1,
    steps: int = 1,
    alpha: float = USUAL_ALPHA,
    y_scale: float = 1.0,
) -> Case:
    """Every number uses all its bits. `random()` gives the same ones in every Python version."""
    generator = random.Random(f"{index} {m}")
    if declared.decimals is not None:
        y_scale *= 10.0 ** max(0, ENOUGH_DECIMALS - declared.decimals)

    def draw(count: int, largest: float) -> list[float]:
        return [largest * (2 * generator.random() - 1) for _ in range(count)]

    xs = [draw(n, LARGEST_X) for _ in range(m)]
    *w, b = draw(n + 1, LARGEST_Y * y_scale)
    case = Case(operation, xs, draw(m, LARGEST_Y * y_scale), w, b, alpha=alpha, steps=steps)
    return at_own_start(case, declared)


def usual_probe(subject: Subject, operation: str, index: int = 0, y_scale: float = 1.0) -> Case:
    n = subject.declared.min_features
    return probe(
        operation,
        subject.declared,
        index,
        m=n + 6,
        n=n,
        steps=FEW_STEPS,
        alpha=GENTLE_ALPHA,
        y_scale=y_scale,
    )


def some_probes(subject: Subject, operation: str) -> list[Case]:
    """With the fewest features that it takes, and with one more if it takes that."""
    declared = subject.declared
    widths = [declared.nearest_width(declared.min_features + i % 2) for i in range(PROBES)]
    return [
        probe(operation, declared, i, m=n + 4 + i, n=n, steps=FEW_STEPS, alpha=GENTLE_ALPHA)
        for i, n in enumerate(widths)
    ]


def padded(case: Case, n: int) -> Case:
    """With columns of zeros, up to n features. They change no right answer."""
    zeros = [0.0] * (n - case.n)
    return replace(case, xs=[row + zeros for row in case.xs], w=case.w + zeros)


def reply_to(subject: Subject, case: Case) -> Reply:
    """The answer, or None if there is none that could serve as evidence."""
    try:
        numbers = subject.ask(case)
    except Failure:
        return None
    return numbers if all(abs(number) < WILD for number in numbers) else None  # NaN is not


def is_right(subject: Subject, cases: list[Case]) -> bool:
    try:
        for case in cases:
            matches_formula(subject, case)
    except Failure as failure:
        if failure.is_stuck:
            raise  # silence shows nothing either way
        return False
    return True


def resolution(subject: Subject, case: Case, numbers: list[float]) -> float:
    """The least difference between two replies that is more than their rounding."""
    size = max(map(abs, [*numbers, *case.point]))
    return CLEARLY * (gamma(case, subject.declared) * size + subject.declared.printing_error(size))


def differ(subject: Subject, case: Case, first: Reply, second: Reply) -> bool:
    if first is None or second is None:
        return False
    if len(first) != len(second):  # as with a history that grows from call to call
        return True
    return math.dist(first, second) > resolution(subject, case, first)


def first_where(is_reached: Callable[[int], bool], low: int, high: int) -> int:
    """A number that is reached while the one before is not. `high` is reached, and `low` is not."""
    while high - low > 1:
        middle = (low + high) // 2
        if is_reached(middle):
            high = middle
        else:
            low = middle
    return high

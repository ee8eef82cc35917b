"""Probes: small pseudo-random cases that are used to measure an implementation."""

import math
import random
from collections.abc import Callable
from dataclasses import replace

from ..case import Case
from ..cases.tables import at_own_start
from ..expected.bounds import gamma
from ..expected.comparison import Subject, matches_formula
from ..failure import Failure
from ..settings import Declaration

LARGEST_X = 2.0
LARGEST_Y = 40.0  # also for w and b. The steps are then too large to trigger a stopping rule
USUAL_ROWS = 5
USUAL_ALPHA = 0.1  # well below the limit for such x, if the cost is a mean
ENOUGH_DECIMALS = 5  # if it prints fewer, y is scaled up to get as many significant digits
FEW_STEPS = 3
GENTLE_ALPHA = 0.01  # so that a few steps do not magnify an error, under any convention
CLEARLY = 100  # two replies differ if they are this many rounding errors apart
PROBES = 6  # enough that at least one number does not happen to end in 0
WILD = 1e100  # larger answers are ignored, because their powers would overflow

Reply = list[float] | None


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
    """A case of full-precision random numbers. They are the same in every Python version."""
    generator = random.Random(f"{index} {m}")
    if declared.decimals is not None:
        y_scale *= 10.0 ** max(0, ENOUGH_DECIMALS - declared.decimals)

    def draw(count: int, largest: float) -> list[float]:
        return [largest * (2 * generator.random() - 1) for _ in range(count)]

    xs = [draw(n, LARGEST_X) for _ in range(m)]
    *w, b = draw(n + 1, LARGEST_Y * y_scale)
    case = Case(operation, xs, ys=draw(m, LARGEST_Y * y_scale), w=w, b=b, alpha=alpha, steps=steps)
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
    """Probes with the fewest features that it takes, and with one more if it takes that many."""
    declared = subject.declared
    widths = [declared.nearest_width(declared.min_features + i % 2) for i in range(PROBES)]
    return [
        probe(operation, declared, i, m=n + 4 + i, n=n, steps=FEW_STEPS, alpha=GENTLE_ALPHA)
        for i, n in enumerate(widths)
    ]


def padded(case: Case, n: int) -> Case:
    """Add columns of zeros to make n features. This changes no right answer."""
    zeros = [0.0] * (n - case.n)
    return replace(case, xs=[row + zeros for row in case.xs], w=case.w + zeros)


def reply_to(subject: Subject, case: Case) -> Reply:
    """The answer, or None if there was an error or the answer is huge or NaN."""
    try:
        numbers = subject.ask(case)
    except Failure:
        return None
    return numbers if all(abs(number) < WILD for number in numbers) else None


def is_right(subject: Subject, cases: list[Case]) -> bool:
    try:
        for case in cases:
            matches_formula(subject, case)
    except Failure as failure:
        if failure.is_stuck:
            raise  # a time-out does not show whether it is right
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
    """Bisect for the n where is_reached turns true. It must be false at `low`, true at `high`."""
    while high - low > 1:
        middle = (low + high) // 2
        if is_reached(middle):
            high = middle
        else:
            low = middle
    return high

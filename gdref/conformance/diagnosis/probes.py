"""Small, irregular cases on which to measure an implementation."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import replace
from typing import Optional

from ..case import Case
from ..expected.comparison import Subject, matches_formula
from ..failure import Failure
from ..settings import Declaration

LARGEST_X = 2.0
LARGEST_Y = 40.0  # also for w and b. Steps this large meet no usual rule for stopping
USUAL_ROWS = 5
USUAL_ALPHA = 0.1  # well below the limit for such x, if the cost is a mean
ENOUGH_DECIMALS = 5  # with fewer, y grows until its printed digits say as much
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
    return case.from_zero() if declared.zero_start and operation == "descend" else case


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


def first_where(is_reached: Callable[[int], bool], low: int, high: int) -> int:
    """A number that is reached while the one before is not. `high` is reached, and `low` is not."""
    while high - low > 1:
        middle = (low + high) // 2
        if is_reached(middle):
            high = middle
        else:
            low = middle
    return high

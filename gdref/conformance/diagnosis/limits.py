"""Measure an implementation's limits: the features that it takes, and the digits that it keeps."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal
from itertools import takewhile

from ..case import Case
from ..cases.gentle import gentle
from ..expected.comparison import Subject
from ..failure import Failure
from ..protocol import MOST_FEATURES
from .probes import (
    FEW_STEPS,
    GENTLE_ALPHA,
    PROBES,
    is_right,
    padded,
    probe,
    reply_to,
    some_probes,
    usual_probe,
)

FULL_DIGITS = 16  # so many are as good as a float64
UNSEEN_BY_FLOAT32 = 1 + 2.0**-36
SEEN_BY_FLOAT32 = 1 + 2.0**-10
FEW_BITS = 16
SPARE_ROWS = 3  # beyond the features, so that a table has one best line
NUMBER_WORDS = {1: "one", 2: "two", 3: "three"}


def feature_limits(subject: Subject, operation: str) -> dict[str, int]:
    """Declarations for a routine that refuses some widths, or leaves the later features unread."""

    declared = subject.declared

    def case_with(n: int, index: int) -> Case:
        if operation == "fit":
            return gentle([1.0 + index] * n)
        m = MOST_FEATURES + SPARE_ROWS
        return probe(operation, declared, index, m=m, n=n, steps=FEW_STEPS, alpha=GENTLE_ALPHA)

    def takes(n: int) -> bool:
        # Columns of zeros add no work, so a routine that refuses them too refuses the width.
        for case in (
            case_with(n, 0),
            case_with(n, 1),
            padded(case_with(declared.min_features, 0), n),
        ):
            other = replace(case, xs=[[*row[:-1], 1 + row[-1] ** 2] for row in case.xs])
            before = None
            try:
                before = subject.ask(case)
                if not all(map(math.isfinite, before)) or subject.ask(other) != before:
                    return True
            except Failure as failure:
                if before or failure.is_stuck:  # silence is no evidence of a limit
                    return True
        return False

    widths = list(filter(subject.declared.takes, range(1, MOST_FEATURES + 1)))
    if not widths or (takes(widths[0]) and takes(widths[-1])):
        return {}
    taken = list(filter(takes, widths))
    if not taken or taken != list(range(taken[0], taken[-1] + 1)):
        return {}
    limits = {}
    if taken[0] > widths[0]:
        limits["min_features"] = taken[0]
    if taken[-1] < widths[-1]:
        limits["max_features"] = taken[-1]
    return limits


def widest_right(subject: Subject, operation: str, most: int) -> int | None:
    """It may answer wrongly on some widths before it refuses any. Its limit is below them."""
    declared = subject.declared
    if most == declared.min_features:
        return most

    def is_right_with(n: int) -> bool:
        wider = subject.assuming(min_features=n, max_features=n)
        return is_right(wider, some_probes(wider, operation))

    return max(takewhile(is_right_with, range(declared.min_features, most + 1)), default=None)


def some_numbers(subject: Subject, operation: str, y_scale: float = 1.0) -> list[float]:
    cases = (usual_probe(subject, operation, index, y_scale) for index in range(PROBES))
    return [number for case in cases for number in reply_to(subject, case) or [] if number]


def printed_digits(subject: Subject, operation: str) -> dict[str, int]:
    """The digits or decimals that replies are cut to, where the exact answers go on for ever."""
    small, large = (
        [Decimal(repr(number)).normalize() for number in some_numbers(subject, operation, y_scale)]
        for y_scale in (1.0, 1e3)
    )
    if len(set(small)) < PROBES // 2 or not large:
        return {}

    def digits(number: Decimal) -> int:
        return len(number.as_tuple().digits)

    def decimals(number: Decimal) -> int:
        return digits(number) - number.adjusted() - 1

    most_digits = max(map(digits, small + large))
    most_decimals = max(map(decimals, small + large))
    # Whichever is fixed is reached by nearly all the numbers, large or small.
    at_most_digits = sum(digits(number) == most_digits for number in small + large)
    at_most_decimals = sum(decimals(number) == most_decimals for number in small + large)
    if max(map(digits, small)) >= FULL_DIGITS:
        return {}
    if at_most_decimals > at_most_digits:
        return {"decimals": max(most_decimals, 0)}
    return {"digits": most_digits} if most_digits < FULL_DIGITS else {}


def uses_float32(subject: Subject, operation: str) -> bool:
    """Whether its replies are all float32 values, or it is blind to all but 24 bits of an input."""
    declared = subject.declared
    numbers = some_numbers(subject, operation)
    # Numbers such as 1.5 are float32 values by chance.
    is_intricate = any((math.frexp(number)[0] * 2**FEW_BITS) % 1 for number in numbers)
    if is_intricate and all(
        abs(number - narrowed) <= 2 * declared.printing_error(number)
        for number, narrowed in zip(numbers, array("f", numbers))
    ):
        return True
    if declared.printing_error(1):
        return False  # few digits would hide a small change just as well

    def nudge_xs(case: Case, factor: float) -> Case:
        return replace(case, xs=[[row[0] * factor, *row[1:]] for row in case.xs[:1]] + case.xs[1:])

    def nudge_ys(case: Case, factor: float) -> Case:
        return replace(case, ys=[case.ys[0] * factor, *case.ys[1:]])

    def is_blind(nudge: Callable[[Case, float], Case], case: Case) -> bool:
        plain, slightly, clearly = (
            (reply_to(subject, nudge(case, factor)) or [0.0])[0]
            for factor in (1.0, UNSEEN_BY_FLOAT32, SEEN_BY_FLOAT32)
        )
        return plain == slightly != clearly

    cases = [usual_probe(subject, operation, index) for index in range(PROBES)]
    return any(all(is_blind(nudge, case) for case in cases) for nudge in (nudge_xs, nudge_ys))


def features(count: int) -> str:
    return "one feature" if count == 1 else f"{NUMBER_WORDS.get(count, count)} features"

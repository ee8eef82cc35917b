"""Measure an implementation's limits: the features that it takes, and the digits that it keeps."""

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

FULL_DIGITS = 16  # a number with this many digits has not been rounded
UNSEEN_BY_FLOAT32 = 1 + 2.0**-36
SEEN_BY_FLOAT32 = 1 + 2.0**-10
FEW_BITS = 16
SPARE_ROWS = 3  # how many more rows than features, so that the best line is unique
NUMBER_WORDS = {1: "one", 2: "two", 3: "three"}


def feature_limits(subject: Subject, operation: str) -> dict[str, int]:
    """The min_features and max_features to declare, if it rejects or ignores some features."""
    declared = subject.declared

    def case_with(n: int, index: int) -> Case:
        if operation == "fit":
            return gentle([1.0 + index] * n)
        m = MOST_FEATURES + SPARE_ROWS
        return probe(operation, declared, index, m=m, n=n, steps=FEW_STEPS, alpha=GENTLE_ALPHA)

    def takes(n: int) -> bool:
        # Also try columns of zeros. They leave the problem as easy as before, so if they cause an
        # error, the number of features must be the reason.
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
                if before or failure.is_stuck:  # a time-out does not show a limit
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
    """The most features, up to `most`, with which it is right and does not merely run."""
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
    """The number of digits or decimals that its replies are rounded to, if they are."""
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

    if max(map(digits, small)) >= FULL_DIGITS:
        return {}
    all_digits, all_decimals = list(map(digits, small + large)), list(map(decimals, small + large))
    most_digits, most_decimals = max(all_digits), max(all_decimals)
    # With %.4f nearly every number has 4 decimals, and with %.4g nearly every one has 4 digits.
    if all_decimals.count(most_decimals) > all_digits.count(most_digits):
        return {"decimals": max(most_decimals, 0)}
    return {"digits": most_digits} if most_digits < FULL_DIGITS else {}


def uses_float32(subject: Subject, operation: str) -> bool:
    """Whether its replies are all float32 values, or it ignores an input's bits after the 24th."""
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
        return False  # rounded output would hide a small change too

    def nudge_xs(case: Case, factor: float) -> Case:
        return replace(case, xs=[[row[0] * factor, *row[1:]] for row in case.xs[:1]] + case.xs[1:])

    def nudge_ys(case: Case, factor: float) -> Case:
        return replace(case, ys=[case.ys[0] * factor, *case.ys[1:]])

    def is_blind(nudge: Callable[[Case, float], Case], case: Case) -> bool:
        plain, slightly, clearly = (
            (reply_to(subject, nudge(case, factor)) or [0.0])[0]
            for factor in (1.0, UNSEEN_BY_FLOAT32, SEEN_BY_FLOAT32)
        )
        return slightly == plain and clearly != plain

    cases = [usual_probe(subject, operation, index) for index in range(PROBES)]
    return any(all(is_blind(nudge, case) for case in cases) for nudge in (nudge_xs, nudge_ys))


def features(count: int) -> str:
    return "one feature" if count == 1 else f"{NUMBER_WORDS.get(count, count)} features"

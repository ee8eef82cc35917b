"""Measure an implementation's limits: the features that it takes, and the digits that it keeps."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable
from dataclasses import replace
from decimal import Decimal

from ..case import Case
from ..cases.tables import SPAN, Table, as_run, made_up
from ..expected.comparison import Subject
from ..failure import Failure
from ..protocol import MOST_FEATURES, MOST_ROWS, SCALERS
from .observations import FEW_STEPS, GENTLE_ALPHA, differ, usual_probe
from .probes import first_where, is_right, probe, reply_to

FULL_DIGITS = 16  # so many are as good as a float64
PROBES = 6  # enough that some number of some reply shows all its digits
UNSEEN_BY_FLOAT32 = 1 + 2.0**-36
SEEN_BY_FLOAT32 = 1 + 2.0**-10
FEW_BITS = 16
SPARE_ROWS = 3  # beyond the features, so that a table has one best line
LARGEST_Y_POWER = 9
NUMBER_WORDS = {1: "one", 2: "two", 3: "three"}


def feature_limits(subject: Subject, operation: str) -> dict[str, int]:
    """Declarations for a routine that refuses some widths, or leaves the later features unread."""

    def takes(n: int) -> bool:
        m = MOST_FEATURES + SPARE_ROWS
        case = probe(operation, subject.declared, m=m, n=n, steps=FEW_STEPS, alpha=GENTLE_ALPHA)
        other = replace(case, xs=[[*row[:-1], 1 + row[-1] ** 2] for row in case.xs])
        try:
            before, after = subject.ask(case), subject.ask(other)
        except Failure as failure:
            return failure.is_stuck  # which is no evidence of a limit
        return before != after or not all(map(math.isfinite, before))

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


def extent(subject: Subject, operation: str) -> str:
    """Where an implementation that is right on a plain table goes wrong, if that can be found."""
    try:
        return first_wrong_change(subject, operation)
    except Failure:
        return ""


def first_wrong_change(subject: Subject, operation: str) -> str:
    declared = subject.declared
    fewest = declared.min_features
    plain = Table(m=declared.nearest_width(MOST_FEATURES) + SPARE_ROWS, n=fewest, lowest_x=1)

    def is_wrong(**changes: int) -> bool:
        case = made_up(operation, plain._replace(**changes), declared)
        return not is_right(subject, [as_run(case, declared, FEW_STEPS)])

    if is_wrong():
        return plain_slip(subject, usual_probe(subject, operation))
    for n in filter(declared.takes, range(fewest + 1, MOST_FEATURES + 1)):
        if is_wrong(n=n):
            return f"right with {features(n - 1)}; wrong from {NUMBER_WORDS.get(n, n)}"
    if is_wrong(lowest_x=-SPAN // 2):
        return "right while x is positive; wrong with negative x"
    if is_wrong(m=MOST_ROWS):
        m = first_where(lambda m: is_wrong(m=m), plain.m, MOST_ROWS)
        return f"right with {m - 1} rows; wrong with {m}"
    for power in range(plain.y_power + 1, LARGEST_Y_POWER):
        if is_wrong(y_power=power):
            return f"right with y up to about 1e{power + 1}; wrong with y ten times as large"
    return ""


def plain_slip(subject: Subject, case: Case) -> str:
    """Two things that spoil every answer, and that no formula shows clearly."""

    def with_first_moved_last(case: Case) -> list[float]:
        first, *rest = subject.ask(case)
        return [*rest, first]

    if case.operation == "predict":
        fewer = replace(case, xs=case.xs[:-1], ys=case.ys[:-1])
        if differ(subject, case, subject.ask(case)[:-1], subject.ask(fewer)):
            return "swayed by the other rows, as when it scales each batch by itself"
    elif case.operation not in SCALERS and is_right(
        Subject(with_first_moved_last, subject.declared), [case]
    ):
        return "right but for the order of its results: b must come last"
    return ""


def features(count: int) -> str:
    return "one feature" if count == 1 else f"{NUMBER_WORDS.get(count, count)} features"

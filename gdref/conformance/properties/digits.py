"""Count the correct digits on the hard cases. This does not affect the verdict."""

import math

from ...closed_form import least_squares
from ...hypothesis import predict
from ..case import Case
from ..cases.hard import hard_cases
from ..expected.answers import expected
from ..expected.comparison import Subject
from ..failure import Failure

MOST_DIGITS = 15


def grades(subject: Subject, operations: list[str]) -> dict[str, float | None]:
    """For each hard case, the correct digits in the least accurate number, or None if no answer."""
    found: dict[str, float | None] = {}
    for title, case in hard_cases():
        if case.operation in operations and subject.declared.takes(case.n):
            name = f"{case.operation}, {title}"
            try:
                found[name] = correct_digits(subject, case)
            except Failure as failure:
                found[name] = None
                if failure.is_stuck:
                    break
    return found


def correct_digits(subject: Subject, case: Case) -> float:
    actual = subject.ask(case)
    if not all(map(math.isfinite, actual)):
        return 0.0
    if case.operation == "least_squares":
        best = least_squares(case.xs, case.ys)
        right = [*best.w, best.b]
        if best.dependent:  # so only the predictions are unique
            actual, right = (predict(case.xs, point[:-1], point[-1]) for point in (actual, right))
    else:
        right = expected(case, subject.declared).values
    error = max(abs(a - b) / (abs(b) or 1) for a, b in zip(actual, right))
    bounded = min(max(error, 10.0**-MOST_DIGITS), 1)
    return round(math.log10(1 / bounded), 1)

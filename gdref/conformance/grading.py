"""Hard numerical cases. They are graded in correct digits, and fail no ordinary implementation."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from ..closed_form import least_squares
from ..hypothesis import predict
from .cases import Case, on_data
from .failure import Failure
from .reference import expected
from .trial import Trial

MOST_DIGITS = 15
CELSIUS = (3.1, 7.7, 12.4, 15.9, 18.2, 23.6, 27.3, 31.8)


def hard_cases() -> Iterator[tuple[str, Case]]:
    ys = [10.3, 13.1, 15.8, 19.4, 22.2, 24.9, 28.1, 31.3]
    times = [[1_700_000_000.0 + 60 * i] for i in range(8)]
    yield "Unix times", on_data("least_squares", times, ys)
    apart = [[1e7 * (i + 1), float(i * i % 3)] for i in range(8)]
    yield "scales 1e7 apart", on_data("least_squares", apart, ys)
    powers = [[float(x**k) for k in range(1, 6)] for x in range(20, 28)]
    yield "powers up to x^5", on_data("least_squares", powers, ys)
    temperatures = [[c, c * 1.8 + 32] for c in CELSIUS]
    yield "dependent columns", on_data("least_squares", temperatures, ys)
    for operation in "cost", "gradient":
        yield "Unix times", replace(on_data(operation, times, ys), w=[0.05], b=-84_999_990.0)
    yield "Unix times", on_data("z_score", [[1_700_000_000 + i / 10] for i in range(8)])
    yield "a constant 0.1", on_data("z_score", [[0.1]] * 3)
    yield "a range of 3e-16", on_data("min_max", [[1e-16], [2e-16], [4e-16]])


def grades(trial: Trial, operations: list[str]) -> dict[str, float | None]:
    """Correct digits in the worst number, or None where there was no answer."""
    found: dict[str, float | None] = {}
    for title, case in hard_cases():
        if case.operation in operations and trial.declared.takes(case.n):
            name = f"{case.operation}, {title}"
            try:
                found[name] = correct_digits(trial, case)
            except Failure as failure:
                found[name] = None
                if failure.is_stuck:
                    break
    return found


def correct_digits(trial: Trial, case: Case) -> float:
    actual = trial.ask(case)
    if not all(map(math.isfinite, actual)):
        return 0.0
    if case.operation == "least_squares":
        best = least_squares(case.xs, case.ys)
        right = [*best.w, best.b]
        if best.dependent:  # so only the predictions are unique
            actual, right = (predict(case.xs, point[:-1], point[-1]) for point in (actual, right))
    else:
        right = expected(case, trial.declared).values
    error = max(abs(a - b) / (abs(b) or 1) for a, b in zip(actual, right))
    bounded = min(max(error, 10.0**-MOST_DIGITS), 1)
    return round(math.log10(1 / bounded), 1)

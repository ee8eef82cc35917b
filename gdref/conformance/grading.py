"""Hard numerical cases. They are graded in correct digits, and fail no implementation."""

from __future__ import annotations

import math
from collections.abc import Iterator

from ..closed_form import least_squares
from ..hypothesis import predict
from .cases import Case
from .properties import Trial
from .reference import expected
from .subject import Failure


def hard_cases() -> Iterator[tuple[str, Case]]:
    def case(operation: str, xs: list[list[float]], ys: list[float]) -> Case:
        return Case(operation, xs, ys, [0.0] * len(xs[0]))

    ys = [10.3, 13.1, 15.8, 19.4, 22.2, 24.9, 28.1, 31.3]
    times = [[1_700_000_000.0 + 60 * i] for i in range(8)]
    yield "Unix times", case("least_squares", times, ys)
    apart = [[1e7 * (i + 1), float(i * i % 3)] for i in range(8)]
    yield "scales 1e7 apart", case("least_squares", apart, ys)
    powers = [[float(x**k) for k in range(1, 6)] for x in range(20, 28)]
    yield "powers up to x^5", case("least_squares", powers, ys)
    temperatures = [[c, c * 1.8 + 32] for c in (3.1, 7.7, 12.4, 15.9, 18.2, 23.6, 27.3, 31.8)]
    yield "dependent columns", case("least_squares", temperatures, ys)
    for operation in "cost", "gradient":
        yield "Unix times", case(operation, times, ys)._replace(w=[0.05], b=-84_999_990.0)
    yield "Unix times", case("z_score", [[1_700_000_000 + i / 10] for i in range(8)], ys)
    yield "a constant 0.1", case("z_score", [[0.1]] * 3, ys[:3])
    yield "a range of 3e-16", case("min_max", [[1e-16], [2e-16], [4e-16]], ys[:3])


def grades(trial: Trial, operations: list[str]) -> dict[str, float | None]:
    """Correct digits in the worst number, up to 15, or None where there was no answer."""
    found: dict[str, float | None] = {}
    for title, case in hard_cases():
        if case.operation in operations and case.n <= (trial.declared.max_features or case.n):
            name = f"{case.operation}, {title}"
            try:
                found[name] = correct_digits(trial, case)
            except Failure as failure:
                found[name] = None
                if failure.kind == "time-out":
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
    return round(0 - math.log10(min(max(error, 1e-15), 1)), 1)

"""The right answer to a case, from gdref itself, with the error that is allowed."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ..closed_form import least_squares
from ..curvature import max_learning_rate
from ..derivatives import gradient
from ..descent import descend
from ..hypothesis import predict
from ..mse import cost
from . import bounds
from .adapter_host import SCALERS
from .bounds import Matrix
from .cases import Case
from .declaration import Declaration
from .exact_reference import ANSWERS, RELATIVE_ERRORS, scaler_named

# Several times the cases of one check, so that the next file of a class finds them all.
REMEMBERED = 8192


class Expected(NamedTuple):
    values: list[float]
    allowed: list[float]


@lru_cache(maxsize=REMEMBERED)
def expected(case: Case, declared: Declaration) -> Expected:
    values, allowed = FORMULAS[case.operation](case, declared)
    printed = [
        error + declared.printing_error(abs(value) + error) for value, error in zip(values, allowed)
    ]
    return Expected(values=values, allowed=printed)


def rate_limit(case: Case, declared: Declaration) -> float:
    """The α below which the declared update is sure to converge, by RATE-1 or SEQ-2."""
    if declared.update == "simultaneous":
        return max_learning_rate(case.xs, convention=declared.convention)
    curvature = bounds.hessian(case, bounds.c_of(case, declared))
    return 2 / max(row[j] for j, row in enumerate(curvature))


def expect_predict(case: Case, declared: Declaration) -> Expected:
    values = predict(case.xs, case.w, case.b)
    return Expected(values=values, allowed=bounds.of_predictions(case, declared))


def expect_cost(case: Case, declared: Declaration) -> Expected:
    value = cost(case.xs, case.ys, case.w, case.b, convention=declared.convention_of("cost"))
    return Expected(values=[value], allowed=[bounds.of_cost(case, declared)])


def expect_gradient(case: Case, declared: Declaration) -> Expected:
    dw, db = gradient(case.xs, case.ys, case.w, case.b, convention=declared.convention)
    return Expected(values=[*dw, db], allowed=bounds.of_gradient(case, declared))


def expect_descend(case: Case, declared: Declaration) -> Expected:
    path = path_of(case, declared)
    allowed = bounds.of_run(case, declared, path)
    # Any point from just before the first step at which it may stop will do.
    stop = first_stop(case, declared, path, allowed)
    if stop is not None:
        for j, values in enumerate(zip(*path[stop - 1 :])):
            allowed[j] += max(abs(value - values[-1]) for value in values)
    return Expected(values=path[-1], allowed=allowed)


def path_of(case: Case, declared: Declaration) -> Matrix:
    """The start, and the point after each step."""
    path = [case.point]
    descend(
        **case.arguments(),
        convention=declared.convention,
        update=declared.update,
        on_step=lambda step: path.append([*step.w, step.b]),
    )
    return path


def first_stop(case: Case, declared: Declaration, path: Matrix, blur: list[float]) -> int | None:
    """The first step that meets a declared rule for stopping, if rounding is in its favour."""
    for step, (old, new) in enumerate(zip(path, path[1:]), start=1):
        if declared.min_step:
            move = max(abs(a - b) - 2 * error for a, b, error in zip(old, new, blur))
            if move < declared.min_step:
                return step
        if declared.min_cost_change:
            before, after = (
                expect_cost(replace(case.at(point), operation="cost"), declared)
                for point in (old, new)
            )
            fall = before.values[0] - after.values[0] - before.allowed[0] - after.allowed[0]
            if fall < declared.min_cost_change:
                return step
    return None


def expect_least_squares(case: Case, declared: Declaration) -> Expected:
    line = least_squares(case.xs, case.ys)
    theta = [*line.w, line.b]
    allowed = bounds.of_closed_form(case, declared, theta)
    return Expected(values=theta, allowed=[allowed] * len(theta))


def expect_scaled(case: Case, declared: Declaration) -> Expected:
    scaler = scaler_named(case.operation, case, declared)
    rows = scaler.transform(case.xs)
    allowed = bounds.of_scaled(case, declared, rows, scaler.spreads)
    return Expected(values=[value for row in rows for value in row], allowed=allowed)


def expect_of_port(case: Case, declared: Declaration) -> Expected:
    values = ANSWERS[case.operation](case, declared)
    share = RELATIVE_ERRORS.get(case.operation, 0.0)
    allowed = [share * abs(value) if math.isfinite(value) else 0.0 for value in values]
    return Expected(values=values, allowed=allowed)


FORMULAS: dict[str, Callable[[Case, Declaration], Expected]] = {
    "predict": expect_predict,
    "cost": expect_cost,
    "gradient": expect_gradient,
    "descend": expect_descend,
    "least_squares": expect_least_squares,
    **dict.fromkeys(SCALERS, expect_scaled),
    **dict.fromkeys(ANSWERS, expect_of_port),
}

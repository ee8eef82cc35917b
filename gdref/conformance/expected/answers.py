"""The right answer to a case, from gdref itself, with the error that is allowed."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from ...closed_form import best_intercept, least_squares
from ...curvature import condition_number, max_learning_rate
from ...derivatives import gradient
from ...descent import descend, run
from ...errors import InvalidInput, PrecisionLost
from ...fitting import fit
from ...hypothesis import predict
from ...moments import gram_of
from ...mse import Convention, cost
from ...scaling import Scaler, mean_normalization, min_max, z_score
from ...update import sequential_step
from ..case import Case
from ..protocol import HISTORY, SCALERS, STATUSES, flattened
from ..settings import Declaration
from . import bounds
from .bounds import Matrix

# The size of the caches. It holds every case of a check, so that --each computes them only once.
REMEMBERED = 8192
# The specification does not fix the last digits of an eigenvalue. Every other result is exact.
EIGENVALUE_ERROR = 1e-9
FROM_EIGENVALUES = ("max_learning_rate", "condition_number")


class Expected(NamedTuple):
    values: list[float]
    allowed: list[float]


Answer = Callable[[Case, Declaration], Expected]


@lru_cache(maxsize=REMEMBERED)
def expected(case: Case, declared: Declaration) -> Expected:
    values, allowed = ANSWERS[case.operation](case, declared)
    printed = [
        error + declared.printing_error(abs(value) + error) for value, error in zip(values, allowed)
    ]
    return Expected(values=values, allowed=printed)


def rate_limit(case: Case, declared: Declaration) -> float:
    """The α below which the declared update is sure to converge, by RATE-1 or SEQ-2."""
    if declared.update == "simultaneous":
        return limit_of_descent(tuple(map(tuple, case.xs)), declared.convention)
    curvature = bounds.hessian(case, bounds.c_of(case, declared))
    return 2 / max(row[j] for j, row in enumerate(curvature))


@lru_cache(maxsize=REMEMBERED)
def limit_of_descent(xs: tuple[tuple[float, ...], ...], convention: Convention) -> float:
    return max_learning_rate(xs, convention=convention)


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
    # With a declared stopping rule, accept any point from just before the rule is first met.
    stop = first_stop(case, declared, path, allowed)
    if stop is not None:
        for j, values in enumerate(zip(*path[stop - 1 :])):
            allowed[j] += max(abs(value - values[-1]) for value in values)
    return Expected(values=path[-1], allowed=allowed)


def expect_history(case: Case, declared: Declaration) -> Expected:
    """The cost at the start and after each step."""
    path, as_cost = path_of(case, declared), replace(case, operation="cost")
    values, allowed = [], []
    for point, drift in zip(path, bounds.along_run(case, declared, path)):
        [value], [own_error] = expect_cost(as_cost.at(point), declared)
        values.append(value)
        allowed.append(own_error + bounds.of_moved_cost(as_cost.at(point), declared, drift))
    return Expected(values=values, allowed=allowed)


def fewest_steps(case: Case, declared: Declaration) -> int:
    """The fewest steps that a run may take, given the declared stopping rules."""
    if not (declared.min_step or declared.min_cost_change):
        return case.steps
    path = path_of(case, declared)
    stop = first_stop(case, declared, path, bounds.of_run(case, declared, path))
    return case.steps if stop is None else stop - 1


def path_of(case: Case, declared: Declaration) -> Matrix:
    """The start, and the point after each step."""
    path = [case.point]
    run(
        gram_of(case.xs, case.ys),
        case.point,
        case.alpha,
        case.steps,
        declared.convention,
        declared.update,
        min_step=0.0,
        after_step=lambda _, theta: path.append(theta),
    )
    return path


def first_stop(case: Case, declared: Declaration, path: Matrix, blur: list[float]) -> int | None:
    """The first step that could meet a declared stopping rule, allowing for rounding error."""
    for step, (old, new) in enumerate(pairwise(path), start=1):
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


def alone(answer: Callable[[Case, Declaration], list[float]], share: float = 0.0) -> Answer:
    """An answer for `--exact`. The allowed relative error is `share`."""

    def expect(case: Case, declared: Declaration) -> Expected:
        values = answer(case, declared)
        allowed = [share * abs(value) if math.isfinite(value) else 0.0 for value in values]
        return Expected(values=values, allowed=allowed)

    return expect


def scaler_named(name: str, case: Case, declared: Declaration) -> Scaler:
    if name == "z_score":
        return z_score(case.xs, ddof=declared.ddof)
    return min_max(case.xs) if name == "min_max" else mean_normalization(case.xs)


def inverse(name: str, case: Case, declared: Declaration) -> list[float]:
    return flattened(scaler_named(name, case, declared).inverse_transform(case.xs))


def unscale(name: str, case: Case, declared: Declaration) -> list[float]:
    return flattened(scaler_named(name, case, declared).unscale(case.w, case.b))


def descend_status(case: Case, declared: Declaration) -> list[float]:
    run = descend(**case.arguments(), convention=declared.convention, update=declared.update)
    return [*run.w, run.b, run.cost, run.steps, STATUSES.index(run.status)]


def one_sweep(case: Case, declared: Declaration) -> list[float]:
    return flattened(sequential_step(**case.arguments(), convention=declared.convention))


def dependent_columns(case: Case, declared: Declaration) -> list[float]:
    dependent = least_squares(case.xs, [0] * case.m).dependent
    return [1 if j in dependent else 0 for j in range(case.n)]


def r_squared(case: Case, declared: Declaration) -> list[float]:
    value = least_squares(case.xs, case.ys).r_squared
    return [math.nan if value is None else value]


def fitted(case: Case, declared: Declaration) -> list[float]:
    line = fit(case.xs, case.ys)
    return [*line.w, line.b]


def learning_rate_limit(case: Case, declared: Declaration) -> list[float]:
    return [max_learning_rate(case.xs, convention=declared.convention)]


def raises(error: type[Exception], call: Callable[..., object], case: Case) -> list[float]:
    try:
        call(**case.arguments())
    except error:
        return [1]
    return [0]


ANSWERS: dict[str, Answer] = {
    "predict": expect_predict,
    "cost": expect_cost,
    "gradient": expect_gradient,
    "descend": expect_descend,
    HISTORY: expect_history,
    "least_squares": expect_least_squares,
    **dict.fromkeys(SCALERS, expect_scaled),
    "descend_status": alone(descend_status),
    "sequential_step": alone(one_sweep),
    "dependent_columns": alone(dependent_columns),
    "r_squared": alone(r_squared),
    "fit": alone(fitted),
    "precision_lost": alone(lambda case, _: raises(PrecisionLost, least_squares, case)),
    "invalid_input": alone(lambda case, _: raises(InvalidInput, descend, case)),
    "best_intercept": alone(lambda case, _: [best_intercept(case.xs, case.ys, case.w)]),
    "condition_number": alone(lambda case, _: [condition_number(case.xs)], EIGENVALUE_ERROR),
    "max_learning_rate": alone(learning_rate_limit, EIGENVALUE_ERROR),
    **{f"{name}_inverse": alone(partial(inverse, name)) for name in SCALERS},
    **{f"{name}_unscale": alone(partial(unscale, name)) for name in SCALERS},
}

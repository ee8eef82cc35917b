"""The right answer to a case, and how far rounding may take a sound implementation from it.

docs/spec.md derives the bounds. Each is γ times the formula on absolute values.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from operator import mul
from typing import NamedTuple

from .. import scaling
from ..closed_form import least_squares
from ..curvature import condition_number, max_learning_rate
from ..derivatives import gradient
from ..descent import descend
from ..hypothesis import predict
from ..mse import cost, factor
from .cases import SCALERS, Case, Declaration

Matrix = list[list[float]]


class Expected(NamedTuple):
    values: list[float]
    allowed: list[float]


def expected(case: Case, declared: Declaration) -> Expected:
    operation = "scale" if case.operation in SCALERS else case.operation
    values, allowed = FORMULAS[operation](case, declared, gamma(case, declared))
    if declared.digits:
        printing = 10.0 ** (1 - declared.digits) / 2
        allowed = [error + printing * (abs(v) + error) for v, error in zip(values, allowed)]
    return Expected(values, allowed)


def gamma(case: Case, declared: Declaration) -> float:
    """Twice the relative error of the longest chain of roundings."""
    unit_roundoff = 2.0**-24 if declared.precision == "float32" else 2.0**-53
    return 2 * (case.m + case.n + 8) * unit_roundoff


def dot(a: Iterable[float], b: Iterable[float]) -> float:
    return math.fsum(map(mul, a, b))


def design(case: Case) -> Matrix:
    return [[*row, 1.0] for row in case.xs]


def c_of(case: Case, declared: Declaration) -> float:
    return factor(declared.convention_of(case.operation), case.m).round()


def prediction_sizes(case: Case, point: list[float]) -> list[float]:
    """Σ |wⱼxⱼ| + |b| for each row."""
    return [dot(map(abs, row), map(abs, point)) for row in design(case)]


def gradient_sizes(case: Case, c: float) -> Matrix:
    """The matrix that takes [|w₁|, …, |wₙ|, |b|, 1] to 2c · Σ (Σ |wx| + |b| + |y|) · |xⱼ|."""
    columns = [list(map(abs, column)) for column in [*zip(*design(case)), case.ys]]
    return [[2 * c * dot(a, b) for b in columns] for a in columns[:-1]]


def hessian(case: Case, c: float) -> Matrix:
    columns = list(zip(*design(case)))
    return [[2 * c * dot(a, b) for b in columns] for a in columns]


def rate_limit(case: Case, declared: Declaration) -> float:
    if declared.update == "simultaneous":
        return max_learning_rate(case.xs, convention=declared.convention)
    return 2 / max(row[j] for j, row in enumerate(hessian(case, c_of(case, declared))))


def smallest_eigenvalue(xs: Matrix) -> float:
    """Of XᵀX, which is the Hessian of half_sse."""
    return 2 / max_learning_rate(xs, convention="half_sse") / condition_number(xs)


def expect_predict(case: Case, declared: Declaration, gamma: float) -> Expected:
    sizes = prediction_sizes(case, case.point)
    return Expected(predict(**case.arguments()), [gamma * size for size in sizes])


def expect_cost(case: Case, declared: Declaration, gamma: float) -> Expected:
    sizes = [size + abs(y) for size, y in zip(prediction_sizes(case, case.point), case.ys)]
    value = cost(**case.arguments(), convention=declared.convention_of("cost"))
    return Expected([value], [2 * gamma * c_of(case, declared) * dot(sizes, sizes)])


def expect_gradient(case: Case, declared: Declaration, gamma: float) -> Expected:
    dw, db = gradient(**case.arguments(), convention=declared.convention)
    sizes = gradient_sizes(case, c_of(case, declared))
    return Expected([*dw, db], [gamma * dot(row, [*map(abs, case.point), 1]) for row in sizes])


def expect_descend(case: Case, declared: Declaration, gamma: float) -> Expected:
    path = [case.point]
    descend(
        **case.arguments(),
        convention=declared.convention,
        update=declared.update,
        on_step=lambda step: path.append([*step.w, step.b]),
    )
    c, alpha, size = c_of(case, declared), case.alpha, case.n + 1
    curvature, sizes = hessian(case, c), gradient_sizes(case, c)
    in_turn = declared.update == "sequential"

    def carry(error: list[float]) -> list[float]:
        """What one step makes of an error in the parameters."""
        new = list(error)
        for j, row in enumerate(curvature):
            new[j] -= alpha * dot(row, new if in_turn else error)
        return new

    allowed = [0.0] * size
    # effects[k] is what an error of 1 in parameter k has become by the end of the run.
    effects = [[float(j == k) for j in range(size)] for k in range(size)]
    for old, new in reversed(list(zip(path, path[1:]))):
        reach = [max(abs(a), abs(b)) for a, b in zip(old, new)]
        made: list[float] = []
        for j in range(size):
            passed_on = alpha * dot(map(abs, curvature[j]), made) if in_turn else 0.0
            made.append(gamma * (reach[j] + alpha * dot(sizes[j], [*reach, 1])) + passed_on)
        allowed = [total + dot(map(abs, row), made) for total, row in zip(allowed, zip(*effects))]
        effects = list(map(carry, effects))

    # With --min-step, any point from just before the first small step on will do.
    for k in range(1, len(path)) if declared.min_step else ():
        moves = [abs(a - b) - 2 * error for a, b, error in zip(path[k], path[k - 1], allowed)]
        if max(moves) < (declared.min_step or 0):
            rest = zip(allowed, zip(*path[k - 1 :]))
            allowed = [error + max(abs(v - values[-1]) for v in values) for error, values in rest]
            break
    return Expected(path[-1], allowed)


def expect_least_squares(case: Case, declared: Declaration, gamma: float) -> Expected:
    line = least_squares(case.xs, case.ys)
    theta = [*line.w, line.b]
    x_size = math.hypot(*(value for row in design(case) for value in row))
    disturbance = x_size * (x_size * math.hypot(*theta) + math.hypot(*case.ys))
    allowed = gamma * len(theta) * disturbance / smallest_eigenvalue(case.xs)
    return Expected(theta, [allowed] * len(theta))


def expect_scale(case: Case, declared: Declaration, gamma: float) -> Expected:
    options = {"ddof": declared.ddof} if case.operation == "z_score" else {}
    scaler = getattr(scaling, case.operation)(case.xs, **options)
    ratios = [max(map(abs, column)) / s for column, s in zip(zip(*case.xs), scaler.spreads)]
    pairs = [pair for row in scaler.transform(case.xs) for pair in zip(row, ratios)]
    return Expected([z for z, _ in pairs], [2 * gamma * r * (1 + abs(z) * r) for z, r in pairs])


FORMULAS = {
    "predict": expect_predict,
    "cost": expect_cost,
    "gradient": expect_gradient,
    "descend": expect_descend,
    "least_squares": expect_least_squares,
    "scale": expect_scale,
}

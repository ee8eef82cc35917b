"""Bounds on the rounding error of a correct implementation.

Section 12 of docs/spec.md derives each bound. Most are γ times the value that the formula gives
when every term in it is replaced by its absolute value.
"""

import math
from collections.abc import Iterable, Iterator
from operator import add, mul

from ...curvature import condition_number, max_learning_rate
from ...mse import factor
from ..case import Case
from ..settings import UNIT_ROUNDOFF, Declaration

Matrix = list[list[float]]
OTHER_ROUNDINGS = 8  # from converting inputs and applying factors, on top of the sums' m + n


def gamma(case: Case, declared: Declaration) -> float:
    """Twice the relative error of the longest chain of roundings."""
    return 2 * (case.m + case.n + OTHER_ROUNDINGS) * UNIT_ROUNDOFF[declared.precision]


def dot(a: Iterable[float], b: Iterable[float]) -> float:
    return math.fsum(map(mul, a, b))


def design(case: Case) -> Matrix:
    """X: the features, with a last column of ones."""
    return [[*row, 1.0] for row in case.xs]


def errors_at(case: Case, point: list[float]) -> list[float]:
    return [dot(row, point) - y for row, y in zip(design(case), case.ys)]


def c_of(case: Case, declared: Declaration) -> float:
    return factor(declared.convention_of(case.operation), case.m).round()


def hessian(case: Case, c: float) -> Matrix:
    columns = list(zip(*design(case)))
    return [[2 * c * dot(a, b) for b in columns] for a in columns]


def smallest_eigenvalue(xs: Matrix) -> float:
    """The smallest eigenvalue of XᵀX, which is the Hessian of half_sse."""
    largest = 2 / max_learning_rate(xs, convention="half_sse")
    return largest / condition_number(xs)


def prediction_sizes(case: Case, point: list[float]) -> list[float]:
    """P = Σ |wⱼxⱼ| + |b| for each row."""
    return [dot(map(abs, row), map(abs, point)) for row in design(case)]


def gradient_sizes(case: Case, c: float) -> Matrix:
    """The matrix that takes [|w₁|, …, |wₙ|, |b|, 1] to Gⱼ = 2c · Σ (P + |y|) · |xⱼ|."""
    columns = [list(map(abs, column)) for column in [*zip(*design(case)), case.ys]]
    return [[2 * c * dot(a, b) for b in columns] for a in columns[:-1]]


def of_predictions(case: Case, declared: Declaration) -> list[float]:
    return [gamma(case, declared) * size for size in prediction_sizes(case, case.point)]


def of_cost(case: Case, declared: Declaration) -> float:
    sizes = [size + abs(y) for size, y in zip(prediction_sizes(case, case.point), case.ys)]
    return 2 * gamma(case, declared) * c_of(case, declared) * dot(sizes, sizes)


def of_moved_cost(case: Case, declared: Declaration, drift: list[float]) -> float:
    """How much the cost can change if each parameter j is off by up to drift[j]."""
    moves = prediction_sizes(case, drift)
    errors = map(abs, errors_at(case, case.point))
    return c_of(case, declared) * (2 * dot(errors, moves) + dot(moves, moves))


def of_gradient(case: Case, declared: Declaration) -> list[float]:
    sizes = gradient_sizes(case, c_of(case, declared))
    return [gamma(case, declared) * dot(row, [*map(abs, case.point), 1]) for row in sizes]


def of_run(case: Case, declared: Declaration, path: Matrix) -> list[float]:
    """The allowed error at the end of a run: each step's error, propagated through later steps."""
    allowed = [0.0] * (case.n + 1)
    for made, effects in zip(reversed(step_errors(case, declared, path)), carried(case, declared)):
        allowed = [total + dot(row, made) for total, row in zip(allowed, effects)]
    return allowed


def along_run(case: Case, declared: Declaration, path: Matrix) -> Iterator[list[float]]:
    """The allowed error at each point of the path.

    Calling `of_run` for each point would take quadratic time. This takes linear time, by assuming
    that every step made the largest error of any step so far.
    """
    largest = [0.0] * (case.n + 1)
    totals = [[0.0] * (case.n + 1) for _ in largest]
    yield largest
    for made, effects in zip(step_errors(case, declared, path), carried(case, declared)):
        largest = list(map(max, largest, made))
        totals = [list(map(add, total, row)) for total, row in zip(totals, effects)]
        yield [dot(row, largest) for row in totals]


def step_errors(case: Case, declared: Declaration, path: Matrix) -> Matrix:
    """How far each step's own rounding can move each parameter."""
    c = c_of(case, declared)
    curvature = hessian(case, c)
    sizes = gradient_sizes(case, c)
    relative = gamma(case, declared)
    in_turn = declared.update == "sequential"

    def made_by_step(old: list[float], new: list[float]) -> list[float]:
        reach = [max(abs(a), abs(b)) for a, b in zip(old, new)]
        made: list[float] = []
        for j, row in enumerate(curvature):
            passed_on = case.alpha * dot(map(abs, row), made) if in_turn else 0.0
            own = relative * (reach[j] + case.alpha * dot(sizes[j], [*reach, 1]))
            made.append(own + passed_on)
        return made

    return list(map(made_by_step, path, path[1:]))


def carried(case: Case, declared: Declaration) -> Iterator[Matrix]:
    """Yield a matrix for 0, 1, 2, … steps: [j][k] is the effect on θⱼ of an error of 1 in θₖ."""
    curvature = hessian(case, c_of(case, declared))
    in_turn = declared.update == "sequential"

    def after_step(error: list[float]) -> list[float]:
        new = list(error)
        for j, row in enumerate(curvature):
            new[j] -= case.alpha * dot(row, new if in_turn else error)
        return new

    errors = [along_axis(k, 1.0, case.n + 1) for k in range(case.n + 1)]
    while True:
        yield [list(map(abs, row)) for row in zip(*errors)]
        errors = list(map(after_step, errors))


def along_axis(axis: int, length: float, size: int) -> list[float]:
    return [length if j == axis else 0.0 for j in range(size)]


def of_closed_form(case: Case, declared: Declaration, theta: list[float]) -> float:
    x_size = math.hypot(*(value for row in design(case) for value in row))
    disturbance = x_size * (x_size * math.hypot(*theta) + math.hypot(*case.ys))
    smallest = smallest_eigenvalue(case.xs)  # 0 if the columns are dependent, so θ is not unique
    return gamma(case, declared) * len(theta) * disturbance / smallest if smallest else math.inf


def of_scaled(case: Case, declared: Declaration, rows: Matrix, spreads: list[float]) -> list[float]:
    ratios = [max(map(abs, column)) / spread for column, spread in zip(zip(*case.xs), spreads)]
    relative = gamma(case, declared)
    return [2 * relative * r * (1 + abs(z) * r) for row in rows for z, r in zip(row, ratios)]

"""The safe way to descend: scale the data, choose alpha, and go on until the minimum is certain.

Floats would stall short of the minimum, so this descent is in fixed point.
"""

from ._eigenvalues import extremes
from ._gram import Gram
from ._portable import BITS
from ._precision import check_floats_hold
from ._types import Iterator, Optional, Rows, Theta
from .closed_form import normal_equations
from .errors import NotConverged
from .exact import Ratio, Vector, dot, from_ratios
from .moments import Data, gram_of
from .records import Fit
from .squared_error import cost_at, r_squared_at

FRACTION_BITS = 90
ONE = 1 << FRACTION_BITS
TARGET_BITS = BITS + 11  # the predictions are to be right well past a float's last bit
NEGLIGIBLE_BITS = BITS + 2  # descent only nears a zero, so its remains are dropped
WORK_BUDGET, FEWEST_STEPS_ALLOWED, STEP_OVERHEAD = 10**8, 2000, 5
STEPS_PER_CONDITION = 11  # each κ steps divide the distance from the best predictions by e²


def fit(xs: Data, ys: Optional[Rows] = None) -> Fit:
    """Gradient descent on z-scores, with the result in the data's own units. [FIT-1] [FIT-2]

    >>> line = fit([100, 200, 300, 400, 500], [210, 410, 610, 810, 1010])
    >>> line.w, line.b
    ([2.0], 10.0)
    """
    data = gram_of(xs, ys)
    dependent = normal_equations(data)[1]
    problem = ZScored(data, [j for j in range(data.n) if j not in dependent])
    steps, point = max(enumerate(problem.path()))

    theta = problem.in_own_units(point)
    *w, b = theta.round()
    cost, r_squared = cost_at(data, w + [b]), r_squared_at(data, w + [b])
    alpha = Ratio(problem.alpha, ONE).round()
    result = Fit(
        w=w, b=b, cost=cost, r_squared=r_squared, dependent=dependent, alpha=alpha, steps=steps
    )
    check_floats_hold(result, theta, data, intercept=True)
    return result


def path(data: Gram) -> Iterator[tuple[int, Theta]]:
    """Points on the way of `fit`'s descent, from its start: the steps so far, and θ."""
    dependent = normal_equations(data)[1]
    problem = ZScored(data, [j for j in range(data.n) if j not in dependent])
    due = 0.0
    for steps, point in enumerate(problem.path()):
        if steps >= due:
            yield steps, problem.in_own_units(point).round()
            due = steps * 1.02


class ZScored:
    """On z-scores the best intercept is 0, and the gradient is correlations·[point, −1]."""

    def __init__(self, data: Gram, kept: list[int]) -> None:
        self.data, self.kept = data, kept
        variations = [data.centered(j, j) or Ratio(1) for j in range(data.y + 1)]
        self.scales = scales = [(Ratio(1) / variation).sqrt() for variation in variations]
        self.correlations = [
            [(data.centered(i, j) * ONE * scales[i] * scales[j]).floor() for j in kept + [data.y]]
            for i in kept
        ]
        square = [row[:-1] for row in self.correlations] or [[ONE]]
        trace = sum(row[j] for j, row in enumerate(square))
        found = extremes([[(value << 88) // trace for value in row] for row in square], 88)
        smallest, largest = (Ratio(value * trace, 1 << 88) for value in found)
        self.alpha = (Ratio(2 * ONE**2) / (smallest + largest)).floor()  # the quickest fixed rate
        # The distance from the best predictions, squared, is at most |gradient|²/λmin.
        self.enough = (smallest * ONE).floor() >> (2 * TARGET_BITS)

        condition = (largest / smallest).floor()
        self.budget = max(WORK_BUDGET // (len(kept) + STEP_OVERHEAD) ** 2, FEWEST_STEPS_ALLOWED)
        if STEPS_PER_CONDITION * (condition + 1) > self.budget:
            slow = NotConverged(
                f"the scaled condition number is about {condition}: use least_squares"
            )
            slow.condition_number = (largest / smallest).round()
            raise slow

    def path(self) -> Iterator[list[int]]:
        point, alpha = [0] * len(self.kept), self.alpha
        for _ in range(self.budget + 1):
            yield point
            extended = point + [-ONE]
            slopes = [dot(row, extended) >> FRACTION_BITS for row in self.correlations]
            if dot(slopes, slopes) <= self.enough:
                return
            point = [v - ((alpha * slope) >> FRACTION_BITS) for v, slope in zip(point, slopes)]

    def in_own_units(self, point: list[int]) -> Vector:
        data = self.data
        w = [Ratio(0)] * data.n
        for j, value in zip(self.kept, point):
            if abs(value) > (ONE >> NEGLIGIBLE_BITS):
                w[j] = Ratio(value, ONE) * self.scales[j] / self.scales[data.y]
        means = from_ratios([data.mean(j) for j in range(data.n)])
        b = data.mean(data.y) - from_ratios(w).dot(means)
        if data.centered(data.y, data.y) > b * b * (data.m << (2 * NEGLIGIBLE_BITS)):
            b = Ratio(0)
        return from_ratios(w + [b])

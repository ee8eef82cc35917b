"""Least squares: the minimum of the cost, with no descent.

Let X be the table of features with a last column of ones, so that X·θ holds the predictions. The
gradient is then 2c · (XᵀX·θ − Xᵀy). It is zero where the normal equations hold: XᵀX·θ = Xᵀy.

`data` holds the sum of products of each pair of columns, and so every entry of XᵀX and of Xᵀy. Any
exact elimination solves the equations, and gives the same θ as `NormalEquations`, which is quicker.
"""

from ._cholesky import NormalEquations
from ._columns import whole_problem
from ._gram import Gram
from ._inputs import as_flag, weights_in
from ._types import Numbers, Optional, Rows
from .exact import Ratio, Vector, from_ratios
from .hypothesis import f
from .moments import Data, gram_of
from .records import Solution
from .squared_error import check_floats_hold, cost_at, r_squared_at


def one_feature(data: Gram) -> Vector:
    """The normal equations solved by hand: w = Σ (x − x̄)(y − ȳ) / Σ (x − x̄)² and b = ȳ − w·x̄.

    `data.centered(p, q)` is Σ (p − p̄)(q − q̄), for the columns at the positions p and q.
    """
    x, y = 0, data.y  # the positions of the feature's column and of the targets'
    w = data.centered(x, y) / data.centered(x, x)
    b = data.mean(y) - w * data.mean(x)
    return from_ratios([w, b])


def normal_equations(data: Gram, intercept: bool = True) -> tuple[NormalEquations, list[int]]:
    """XᵀX·θ = Xᵀy over the columns that add something new, and the features that do not. [LSQ-2]

    A column adds nothing if the kept ones predict it to within the rounding of the inputs.
    """
    equations = NormalEquations(data)
    if intercept:
        equations.keep_if_independent(data.ones)
    dependent: list[int] = []
    for j in range(data.n):
        if not equations.keep_if_independent(j):
            dependent.append(j)
    return equations, dependent


def minimum(data: Gram, intercept: bool = True) -> tuple[Vector, list[int]]:
    """The θ of least cost, unrounded, and the dependent features, whose weight is 0. [LSQ-1]"""
    equations, dependent = normal_equations(data, intercept)
    if data.n == 1 and intercept and not dependent:
        return one_feature(data), dependent  # the same θ, with nothing left to solve
    return equations.solve(), dependent


def least_squares(xs: Data, ys: Optional[Rows] = None, *, intercept: bool = True) -> Solution:
    """The w and b at which the gradient is zero, each rounded once.

    >>> least_squares([1, 2, 3, 4, 5], [5, 7, 9, 11, 13])
    Solution(w=[2.0], b=3.0, cost=0.0, r_squared=1.0, dependent=[])
    """
    intercept = as_flag(intercept, "intercept")
    data = gram_of(xs, ys)
    exact, dependent = minimum(data, intercept)
    theta = exact.round()
    solution = Solution(
        w=weights_in(theta, data),
        b=theta[-1],
        cost=cost_at(data, theta),
        r_squared=r_squared_at(data, theta, intercept),
        dependent=dependent,
    )
    check_floats_hold(solution, exact, data)
    return solution


def best_intercept(xs: Rows, ys: Rows, w: Numbers) -> float:
    """b = mean(y − w·x), which has the least cost when the slopes are held fixed. [LSQ-3]

    >>> round(best_intercept([0.5, 2.3, 2.9], [1.4, 1.9, 3.2], w=[0.64]), 6)
    0.950667
    """
    whole = whole_problem(xs, ys, w, b=0)
    gaps = [y - f(x, whole.w, b=0) for x, y in zip(whole.xs, whole.ys)]
    return (Ratio(sum(gaps), len(gaps)) * whole.y_unit).round()

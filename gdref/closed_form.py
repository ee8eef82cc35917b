"""Least squares: the minimum of the cost, with no descent."""

from .cholesky import Cholesky
from .hypothesis import f
from .inputs import data
from .line import round_line
from .moments import Gram
from .records import Solution

if False:  # for type checkers only
    from .inputs import Numbers, Rows
    from .moments import Moments


def least_squares(
    xs: "Rows | Moments", ys: "Numbers | None" = None, *, intercept: bool = True
) -> Solution:
    """θ = [w₁, …, wₙ, b] where the gradient is zero: the normal equations XᵀX·θ = Xᵀy. [LSQ-1]

    >>> least_squares([1, 2, 3, 4, 5], [5, 7, 9, 11, 13])
    Solution(w=[2.0], b=3.0, cost=0.0, r_squared=1.0, dependent=[])
    """
    gram = Gram(xs, ys)
    xtx, dependent = factorize(gram, intercept)
    theta = xtx.solve()  # against Xᵀy, which the moments hold too
    return round_line(Solution, gram, theta, intercept, dependent)


def factorize(gram: Gram, intercept: bool = True) -> tuple[Cholesky, list[int]]:
    """XᵀX for the ones and each feature that adds something new, and the features left out."""
    xtx = Cholesky(gram)
    if intercept:
        xtx.keep(gram.n)
    return xtx, [j for j in range(gram.n) if not xtx.keep(j)]


def best_intercept(xs: "Rows", ys: "Numbers", w: "Numbers") -> float:
    """b = mean(y − w·x), which has the least cost when the slopes are held fixed. [LSQ-3]

    >>> round(best_intercept([0.5, 2.3, 2.9], [1.4, 1.9, 3.2], w=[0.64]), 6)
    0.950667
    """
    x, y = data(xs, ys)
    return (y - f(x, w, 0)).mean().round()

"""The cost: J = c · Σ (f(x) − y)², with c set by the convention."""

from .exact import Ratio
from .hypothesis import f
from .inputs import choose, data

if False:  # for type checkers only
    from .inputs import Number, Numbers, Rows

CONVENTIONS = ("half_mse", "mse", "half_sse", "sse")


def cost(
    xs: "Rows", ys: "Numbers", w: "Numbers", b: "Number", *, convention: str = "half_mse"
) -> float:
    """J = c · Σ (f(x) − y)², a convex function of w and b. [COST-1] [COST-3]

    >>> cost([1, 2, 3, 4, 5], [5, 7, 9, 11, 13], w=[0], b=0, convention="half_sse")
    222.5
    """
    x, y = data(xs, ys)
    c = factor(convention, len(y))
    errors = f(x, w, b) - y
    return (c * errors.dot(errors)).round()


def factor(convention: str, m: int) -> Ratio:
    """The c of each convention, for m rows. [COST-2]"""
    choose(CONVENTIONS, convention, "convention")
    half = 2 if convention.startswith("half") else 1
    return Ratio(1, half * m if convention.endswith("mse") else half)

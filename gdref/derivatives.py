"""The gradient of the cost: how fast J rises with each parameter.

∂J/∂wⱼ = 2c · Σ e · xⱼ        ∂J/∂b = 2c · Σ e
"""

from ._columns import whole_problem
from ._types import Ints, Number, Numbers, Rows, Sequence
from .exact import Ratio, dot
from .mse import Convention, errors, factor


def derivatives(e: Ints, columns: Sequence[Ints], c: Ratio) -> tuple[list[Ratio], Ratio]:
    """∂J/∂wⱼ for each feature j, and ∂J/∂b. [GRAD-1] [GRAD-2]

    e holds the error of every row, and column j holds feature j of every row.
    """
    dw = [2 * c * dot(e, x_j) for x_j in columns]
    db = 2 * c * sum(e)
    return dw, db


def slope_from_sums(xx_j: Ints, xy_j: int, theta: Ints) -> int:
    """Σ e·xⱼ with no pass over the rows. Times 2c, it is the derivative that `descend` uses.

    Take θ = [w₁, …, wₙ, b], and give b a feature that is always 1. Then e = θ·x − y, and
    Σ e·xⱼ = θ·(Σ x·xⱼ) − Σ y·xⱼ. It is linear in the rows, so it can be taken from their sums,
    xx_j and xy_j, which no step changes. Being exact, it has the same bits. [ROUND-3]

    >>> slope_from_sums(xx_j=[1 * 1 + 2 * 2, 1 + 2], xy_j=3 * 1 + 5 * 2, theta=[4, 1])
    10
    """
    return dot(theta, xx_j) - xy_j


def gradient(
    xs: Rows, ys: Rows, w: Numbers, b: Number, *, convention: Convention = "half_mse"
) -> tuple[list[float], float]:
    """The derivatives of the J that `cost` gives, as (dw, db), each rounded once.

    >>> gradient([1, 2, 3, 4, 5], [5, 7, 9, 11, 13], w=[0], b=0)
    ([-31.0], -9.0)
    """
    whole = whole_problem(xs, ys, w, b)
    e = errors(whole.xs, whole.ys, whole.w, whole.b)
    dw, db = derivatives(e, whole.columns, factor(convention, whole.m))
    return (
        [(dw_j * whole.y_unit * whole.x_unit(j)).round() for j, dw_j in enumerate(dw)],
        (db * whole.y_unit).round(),
    )

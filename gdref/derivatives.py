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

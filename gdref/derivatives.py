"""The gradient of the cost."""

from .hypothesis import f
from .inputs import data
from .mse import factor

if False:  # for type checkers only
    from .inputs import Number, Numbers, Rows


def gradient(
    xs: "Rows", ys: "Numbers", w: "Numbers", b: "Number", *, convention: str = "half_mse"
) -> tuple[list[float], float]:
    """The derivatives of the J that `cost` gives, as (dw, db). [GRAD-1] [GRAD-2]

        ∂J/∂wⱼ = 2c · Σ (f(x) − y) · xⱼ
        ∂J/∂b  = 2c · Σ (f(x) − y)

    >>> gradient([1, 2, 3, 4, 5], [5, 7, 9, 11, 13], w=[0], b=0)
    ([-31.0], -9.0)
    """
    x, y = data(xs, ys)
    c = factor(convention, len(y))
    errors = f(x, w, b) - y
    dw = [(c * 2 * errors.dot(x_j)).round() for x_j in x]
    db = (c * 2 * errors.sum()).round()
    return dw, db

"""The model: f(x) = w·x + b.

A row x holds n features, w holds a weight for each, and b is the intercept. Tags such as [MODEL-1]
are clauses of docs/spec.md.

Each formula here and in the next modules is written over plain lists of ints, so it is exact. The
public function under it restates the caller's numbers as ints, in very small units, as money is
counted in cents. It applies the formula, multiplies by the unit, and rounds once, to the nearest
float. `whole` holds those whole numbers. Predictions and errors are in `y_unit`, as y is, and
feature j is in `x_unit(j)`.
"""

from ._columns import whole_model
from ._types import Ints, Number, Numbers, Rows
from .exact import dot


def f(x: Ints, w: Ints, b: int) -> int:
    """The prediction for one row: w₁x₁ + … + wₙxₙ + b. [MODEL-1]

    >>> f([3, 4], w=[2, 5], b=1)
    27
    """
    return dot(w, x) + b


def predict(xs: Rows, w: Numbers, b: Number) -> list[float]:
    """f(x) for each row x.

    >>> predict([1, 2, 3], w=[2], b=3)
    [5.0, 7.0, 9.0]
    """
    whole = whole_model(xs, w, b)
    return whole.times_y_unit([f(x, whole.w, whole.b) for x in whole.xs])

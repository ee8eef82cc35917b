"""One step: θⱼ ← θⱼ − α · ∂J/∂θⱼ, for each parameter in θ = [w₁, …, wₙ, b].

There are two ways to take it, and they differ in one word: where the derivative is measured.
`derivative(θ, j)` is ∂J/∂θⱼ at θ, rounded once. The step itself is in ordinary floats.
"""

from math import isfinite

from ._inputs import as_positive, as_rows, as_theta, weights_in
from ._types import Callable, Number, Numbers, Rows, Theta, get_args
from .derivatives import gradient
from .errors import InvalidInput
from .moments import gram_of
from .mse import Convention
from .records import Update as Update  # re-exported, to stand beside UPDATES
from .squared_error import derivative_of

UPDATES: tuple[Update, ...] = get_args(Update)


def simultaneous(old: Theta, derivative: Callable[[Theta, int], float], alpha: float) -> Theta:
    """Gradient descent: each derivative is measured at the old θ. [STEP-1] [STEP-2] [STEP-3]"""
    new = old.copy()
    for j in range(len(old)):
        new[j] = old[j] - alpha * derivative(old, j)
    return new


def sequential(old: Theta, derivative: Callable[[Theta, int], float], alpha: float) -> Theta:
    """NOT gradient descent: each derivative sees the moves made before it. [SEQ-1] [SEQ-3]"""
    new = old.copy()
    for j in range(len(old)):
        new[j] = old[j] - alpha * derivative(new, j)
    return new


def simultaneous_step(
    xs: Rows, ys: Rows, w: Numbers, b: Number, alpha: Number, *, convention: Convention = "half_mse"
) -> tuple[list[float], float]:
    """(w, b) after one step of gradient descent.

    >>> simultaneous_step([1, 2], [3, 5], w=[0], b=0, alpha=0.5)
    ([3.25], 2.0)
    """
    rows = as_rows(xs, w, ys)
    old = as_theta(w, b)
    dw, db = gradient(rows, ys, old[:-1], old[-1], convention=convention)
    slopes = dw + [db]  # all at the old θ, so one pass over the rows serves
    new = simultaneous(old, lambda _, j: slopes[j], as_positive(alpha, "alpha"))
    return weights_in(new, rows, w), new[-1]


def sequential_step(
    xs: Rows, ys: Rows, w: Numbers, b: Number, alpha: Number, *, convention: Convention = "half_mse"
) -> tuple[list[float], float]:
    """(w, b) after one sweep of Gauss–Seidel relaxation, which is NOT gradient descent.

    >>> sequential_step([1, 2], [3, 5], w=[0], b=0, alpha=0.5)
    ([3.25], -0.4375)
    """
    # Each derivative is at a new θ, which would take a pass over the rows. So the rows are summed
    # up once, into the products of each pair of columns. Those give the same derivatives. [ROUND-3]
    data = gram_of(xs, ys)
    old = as_theta(w, b, data)
    derivative = derivative_of(data, convention, "sequential")
    new = sequential(old, derivative, as_positive(alpha, "alpha"))
    if not all(map(isfinite, new)):
        raise InvalidInput("the step overflows the float range")
    return weights_in(new, data), new[-1]

"""One step. A point is the list [w₁, …, wₙ, b]."""

from .derivatives import gradient
from .inputs import parameters, positive, real, require
from .moments import Gram
from .mse import factor
from .portable import INF

if False:  # for type checkers only
    from collections.abc import Callable

    from .exact import Ratio
    from .inputs import Number, Numbers, Rows

UPDATES = ("simultaneous", "sequential")


def simultaneous(point: list[float], slopes: list[float], alpha: float) -> list[float]:
    """Every parameter moves against its derivative at the old point. [STEP-1] [STEP-2] [STEP-3]"""
    return [parameter - alpha * slope for parameter, slope in zip(point, slopes)]


def sequential(gram: Gram, c: "Ratio", alpha: float) -> "Callable[[list[float]], list[float]]":
    """Each parameter in turn moves against its derivative at the newest point. [SEQ-1] [SEQ-3]"""
    derivatives = [gram.gradient(c, j, j + 1) for j in range(gram.n + 1)]

    def step(point: list[float]) -> list[float]:
        point = list(point)
        for j, derivative in enumerate(derivatives):
            point[j] -= alpha * derivative(point)[0]
            if abs(point[j]) == INF:
                raise OverflowError  # the next derivative has no value
        return point

    return step


def simultaneous_step(
    xs: "Rows",
    ys: "Numbers",
    w: "Numbers",
    b: "Number",
    alpha: "Number",
    *,
    convention: str = "half_mse",
) -> tuple[list[float], float]:
    """One step of gradient descent: w ← w − α·∂J/∂w and b ← b − α·∂J/∂b, both at once.

    >>> simultaneous_step([1, 2], [3, 5], w=[0], b=0, alpha=0.5)
    ([3.25], 2.0)
    """
    point = parameters(w, b, 0, real)  # as floats; `gradient` checks how many there are
    *w, b = point
    dw, db = gradient(xs, ys, w, b, convention=convention)
    *w, b = simultaneous(point, dw + [db], positive(alpha, "alpha"))
    return w, b


def sequential_step(
    xs: "Rows",
    ys: "Numbers",
    w: "Numbers",
    b: "Number",
    alpha: "Number",
    *,
    convention: str = "half_mse",
) -> tuple[list[float], float]:
    """Not gradient descent: one sweep of Gauss–Seidel relaxation over w₁, …, wₙ, b.

    >>> sequential_step([1, 2], [3, 5], w=[0], b=0, alpha=0.5)
    ([3.25], -0.4375)
    """
    gram = Gram(xs, ys)
    step = sequential(gram, factor(convention, gram.m), positive(alpha, "alpha"))
    try:
        point = step(parameters(w, b, gram.n, real))
    except OverflowError:
        require(False, "the step", "in the float range", INF)
    return point[:-1], point[-1]

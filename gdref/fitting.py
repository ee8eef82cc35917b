"""The safe way to descend: scale the data, choose alpha, and go on until the minimum is certain."""

from .closed_form import factorize
from .eigenvalues import extremes
from .errors import NotConverged
from .exact import Ratio, dot, vector
from .line import round_line
from .moments import Gram
from .portable import BITS
from .records import Fit

if False:  # for type checkers only
    from collections.abc import Callable

    from .exact import Vector
    from .inputs import Numbers, Rows
    from .moments import Moments


def fit(
    xs: "Rows | Moments",
    ys: "Numbers | None" = None,
    _watch: "Callable[[int, Callable[[], Vector]], object] | None" = None,  # for progress and plots
) -> Fit:
    """Gradient descent on z-scores, with the result in the data's own units. [FIT-1] [FIT-2]

    >>> line = fit([100, 200, 300, 400, 500], [210, 410, 610, 810, 1010])
    >>> line.w, line.b
    ([2.0], 10.0)
    """
    gram = Gram(xs, ys)
    dependent = factorize(gram)[1]
    kept = [j for j in range(gram.n) if j not in dependent]
    scales = [(Ratio(1) / (gram.centered(j, j) or Ratio(1))).sqrt() for j in range(gram.n + 2)]

    # Floats would stall short of the minimum, so the descent is in fixed point, with 90 bits.
    # On z-scores the best intercept is 0, and the gradient is correlations·[*point, −1].
    one = 1 << 90
    correlations = [
        [(gram.centered(i, j) * one * scales[i] * scales[j]).floor() for j in kept + [-1]]
        for i in kept
    ]
    point = [0] * len(kept)

    def line() -> "Vector":
        """The point in the data's units. Descent only nears a zero, so its remains are dropped."""
        w = [Ratio(0)] * gram.n
        for j, value in zip(kept, point):
            if abs(value) > one >> BITS + 2:
                w[j] = Ratio(value, one) * scales[j] / scales[-1]
        b = gram.mean(-1) - vector(w).dot(vector(list(map(gram.mean, range(gram.n)))))
        if gram.centered(-1, -1) > b * b * (gram.m << 2 * BITS + 4):
            b *= 0
        return vector(w + [b])

    smallest, largest = extremes(correlations or [[one]])
    alpha = (Ratio(2 * one**2) / (smallest + largest)).floor()  # the quickest fixed rate
    condition = (largest / smallest).floor()
    # Each `condition` steps divide the distance from the best predictions by e² or more.
    budget = max(10**8 // (len(kept) + 5) ** 2, 2000)
    if 11 * condition + 11 > budget:
        raise NotConverged(f"the scaled condition number is about {condition}: use least_squares")

    # That distance, squared, is at most |gradient|²/λmin. Aim well past a float's last bit.
    enough = (smallest * one).floor() >> 2 * BITS + 22
    for steps in range(budget + 1):
        if _watch:
            _watch(steps, line)
        extended = point + [-one]
        slopes = [dot(row, extended) >> 90 for row in correlations]
        if dot(slopes, slopes) <= enough or steps == budget:
            break
        point = [value - (alpha * slope >> 90) for value, slope in zip(point, slopes)]
    return round_line(Fit, gram, line(), True, dependent, Ratio(alpha, one).round(), steps)

"""Well-conditioned ("gentle") data for `fit`, on which descent with usual settings converges."""

import math
from collections.abc import Iterator, Sequence

from ..case import Case, on_data
from ..expected.bounds import along_axis, dot
from ..protocol import MOST_FEATURES
from ..settings import Declaration

# On this data the Hessian of half_mse has eigenvalues between 0.8 and 7. So after 1,000 steps at
# α = 0.01, the predictions are within 0.001 standard deviations of y of the best ones.
GENTLE_DEVIATION = 2.0  # of each feature
GENTLE_MEAN = 0.8  # the norm of the features' means: enough to expose a missing intercept
GENTLE_OVERLAP = 0.25  # mixes each feature with the one before, so none can be fitted alone
GENTLE_ROWS = 7  # how many more rows than features
MOST_GENTLE_ROWS = 80  # with 100, α = 0.01 would diverge under sse, whatever x is
MOST_GENTLE_FEATURES = 3
MOST_SPARE_ROWS = 4  # with more, α = 0.01 would diverge under sse on that many features


def gentle(slopes: Sequence[float], spare_rows: int = 0) -> Case:
    """A table for `fit`, made of cosine waves, which are centred and uncorrelated."""
    n = len(slopes)
    m = n + GENTLE_ROWS + spare_rows
    intercept = math.copysign(GENTLE_DEVIATION * math.hypot(*slopes), slopes[0])

    def wave(k: int, i: int) -> float:
        return math.sqrt(2) * math.cos(math.pi * k * (i + 0.5) / m) if k else 0.0

    def feature(j: int, i: int) -> float:
        swing = wave(j + 1, i) + GENTLE_OVERLAP * wave(j, i)
        return round(GENTLE_MEAN / math.sqrt(n) + GENTLE_DEVIATION * swing, 1)

    xs = [[feature(j, i) for j in range(n)] for i in range(m)]
    noise = [wave(m - 1, i) / 2 for i in range(m)]
    ys = [round(dot(slopes, x) + intercept + more, 1) for x, more in zip(xs, noise)]
    return on_data("fit", xs, ys)


def gentle_cases(declared: Declaration, operation: str = "fit") -> Iterator[Case]:
    for n in sorted({declared.nearest_width(n + 1) for n in range(MOST_GENTLE_FEATURES)}):
        yield gentle([2.0] + [1.0] * (n - 1))
        yield gentle([-1.0] + [3.0] * (n - 1), spare_rows=MOST_SPARE_ROWS)


def gentle_shapes(declared: Declaration, operation: str) -> Iterator[Case]:
    """Gentle tables that look like real data: symmetric, with zeros, repeated rows or large y."""
    for n in sorted({declared.nearest_width(n) for n in (1, 2, MOST_FEATURES)}):
        # Each feature is nonzero in just two rows, at ±reach. So all are centred and uncorrelated.
        reach = float(math.ceil(math.sqrt(n + 1)))
        xs = [along_axis(j, side * reach, n) for j in range(n) for side in (-1, 1)] + [[0.0] * n]
        line = [dot([2.0 - j % 4 for j in range(n)], x) for x in xs]
        yield on_data(operation, xs, line)
        yield on_data(operation, xs, [1000 * (y - max(line) - i) for i, y in enumerate(line)])
        yield on_data(operation, xs, [1.0 if any(x) else 0.0 for x in xs])
        yield on_data(operation, [*xs, xs[0], xs[0]], [*line, 0.0, 0.0])
    if declared.takes(1):
        xs = [[float((-1) ** i)] for i in range(MOST_GENTLE_ROWS)]
        yield on_data(operation, xs, [x * i / len(xs) for i, [x] in enumerate(xs)])

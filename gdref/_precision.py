"""Say why floats cannot hold a fitted line, and what would help."""

from ._gram import Gram
from ._portable import BITS, INF
from ._types import Optional, Union
from .errors import PrecisionLost
from .exact import Ratio, Vector
from .records import Fit, Solution

LARGE_TERM = Ratio(1, 2**2)  # a term wⱼ·xⱼ under half the size of y is not blamed (squared)
LARGE_OFFSET = 10**2  # an offset under ten standard deviations costs under a digit (squared)


def precision_lost(line: Union[Solution, Fit], exact: Vector, data: Gram) -> PrecisionLost:
    j, offset = blame(line.w, exact, data)
    name = "ys" if j == data.y else f"xs column {j}"
    advice = f"subtract {offset} from" if offset else "rescale or drop"
    lost = PrecisionLost(f"floats cannot represent this line accurately: {advice} {name}")
    lost.result = line
    lost.column = None if j == data.y else j
    lost.offset = offset
    return lost


def blame(w: list[float], exact: Vector, data: Gram) -> tuple[int, Optional[float]]:
    """Blame a weight outside the float range, or the largest term wⱼ·xⱼ, or y if all are small."""
    culprit, largest = data.y, LARGE_TERM * data.dot(data.y, data.y)
    for j in range(data.n):
        w_j = Ratio(exact.tops[j], exact.bottom)
        if w_j and abs(w[j]) in (0, INF):
            return j, None
        term = w_j * w_j * data.dot(j, j)
        if term > largest:
            culprit, largest = j, term
    return culprit, helpful_offset(data, culprit)


def helpful_offset(data: Gram, j: int) -> Optional[float]:
    """The column's mean, if it is far larger than the spread, so that subtracting it would help."""
    mean, variation = data.mean(j), data.centered(j, j)
    size = abs(mean.round())
    if data.dot(j, j) <= variation * LARGE_OFFSET or size == INF:
        return None
    if variation > Ratio(data.m) or size > 2**BITS:
        return mean.floor()  # a whole offset keeps int and Decimal columns exact
    return mean.round()

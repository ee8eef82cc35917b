"""Refuse a fitted line that floats cannot hold. [ROUND-4]"""

from ._gram import Gram
from ._portable import BITS, INF
from ._types import Optional, Union
from .errors import PrecisionLost
from .exact import Ratio, Vector, from_floats
from .records import Fit, Solution

ALLOWED_MOVE = Ratio(1, 100**2)  # 1% of y's standard deviation, squared
LARGE_TERM = Ratio(1, 2**2)  # half the size of y, squared: a smaller term is not to blame
LARGE_OFFSET = 10**2  # ten deviations, squared: subtracting less would win no digit


def check_floats_hold(line: Union[Solution, Fit], exact: Vector, data: Gram) -> None:
    theta = line.w + [line.b]
    if INF not in map(abs, theta):
        moved = data.squared_length(from_floats(theta) - exact)
        if moved <= ALLOWED_MOVE * data.variation() or moved <= data.rounding_of_y():
            return

    j, offset = blame(line.w, exact, data)
    name = "ys" if j == data.y else f"xs column {j}"
    advice = f"subtract {offset} from" if offset else "rescale or drop"
    lost = PrecisionLost(f"no floats hold this line: {advice} {name}")
    lost.result = line
    lost.column = None if j == data.y else j
    lost.offset = offset
    raise lost


def blame(w: list[float], exact: Vector, data: Gram) -> tuple[int, Optional[float]]:
    """A weight that left the float range, or else the largest term, or y if it outweighs them."""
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
    """The column's mean, if that dwarfs its spread."""
    mean, variation = data.mean(j), data.centered(j, j)
    size = abs(mean.round())
    if data.dot(j, j) <= variation * LARGE_OFFSET or size == INF:
        return None
    if variation > Ratio(data.m) or size > 2**BITS:
        return mean.floor()  # a whole offset keeps int and Decimal columns exact
    return mean.round()

"""Round a fitted line to floats, and refuse one that floats cannot hold."""

from .errors import PrecisionLost
from .exact import Ratio, floats
from .portable import BITS, INF, WIDE

if False:  # for type checkers only
    from collections.abc import Callable
    from typing import TypeVar

    from .exact import Vector
    from .moments import Gram

    Record = TypeVar("Record")


def round_line(
    record: "Callable[..., Record]", gram: "Gram", x: "Vector", intercept: bool, *args: object
) -> "Record":
    """record(w, b, cost, r_squared, *args) for the parameters x as floats. [ROUND-4] [LSQ-4]"""
    *w, b = point = x.round()
    if INF in map(abs, point):
        result = record(w, b, INF, -INF, *args)
    else:
        rounded = floats(point)
        error = gram.squares(rounded)
        total = gram.centered(-1, -1) if intercept else gram.dot(-1, -1)
        r_squared = ((total - error) / total).round() if total else None
        result = record(w, b, (error / Ratio(2 * gram.m)).round(), r_squared, *args)

        moved = gram.squares(rounded - x, 0)
        y_rounding = Ratio(gram.noise[-1], gram.bottom << (104 if WIDE else 98))  # of one last bit
        if not (total and moved * 10000 > total and moved > y_rounding):
            return result

    # Blame a weight that left the float range, or else the largest term, or y if it outweighs them.
    j, largest, offset = -1, gram.dot(-1, -1) / Ratio(4), None
    for k in range(gram.n):
        if x.tops[k] and abs(w[k]) in (0, INF):
            j = k
            break
        term = gram.dot(k, k) * Ratio(x.tops[k] ** 2, x.bottom**2)
        if term > largest:
            j, largest = k, term
    else:
        mean, spread = gram.mean(j), gram.centered(j, j)
        size = abs(mean.round())
        if gram.dot(j, j) > spread * 100 and size < INF:
            # A whole offset keeps int and Decimal columns exact.
            offset = mean.floor() if spread > Ratio(gram.m) or size > 1 << BITS else mean.round()
    name = "ys" if j < 0 else f"xs column {j}"
    advice = f"subtract {offset} from" if offset else "rescale or drop"
    lost = PrecisionLost(f"no floats hold this line: {advice} {name}")
    lost.result, lost.column, lost.offset = result, None if j < 0 else j, offset
    raise lost

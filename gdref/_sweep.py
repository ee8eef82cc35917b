"""Whether sequential sweeps grow, past the bound below which they surely settle. [SEQ-2]"""

from ._gram import Gram
from .exact import Ratio, dot

FRACTION_BITS = 90
SQUARINGS = 40
GROWN_BITS = 300


def sweep_grows(data: Gram, rate: Ratio) -> bool:
    """Whether a sweep with αH = rate·XᵀX has an eigenvalue of size 1 or more."""
    rate = rate * Ratio(1000000001, 1000000000) / data.bottom**2  # so that exactly 1 grows too
    size = data.n + 1
    rows = [
        [data.sums[i][j] * data.lifts[i] * data.lifts[j] for j in range(size)] for i in range(size)
    ]
    sweep = []
    for k in range(size):
        error = [0] * size
        error[k] = 1 << FRACTION_BITS
        for j in range(size):
            error[j] -= (rate * dot(rows[j], error)).floor()
        sweep.append(error)
    for _ in range(SQUARINGS):  # each squaring doubles the number of sweeps
        sweep = [[dot(row, column) >> FRACTION_BITS for column in zip(*sweep)] for row in sweep]
        if sum(map(dot, sweep, sweep)) >> GROWN_BITS:
            return True
    return False

"""The running sums of products of the columns [x₁, …, xₙ, 1, y]."""

from ._columns import Column
from ._inputs import refusal
from ._products import products
from ._types import Matrix, Sequence
from .exact import lcm

MAX_FEATURES = 2000  # the sums then take about 150 MB, and a closed form many minutes


class Totals:
    """Immutable. Columns i and j ≤ i have the product sums[i][j] / (bottoms[i] · bottoms[j]).

    Each column has its own denominator, so that one tiny value widens no other column. noise[j] is
    on the scale of sums[j][j], and says how much of that may be rounding in the caller's numbers.
    """

    def __init__(self, m: int, bottoms: list[int], sums: Matrix, noise: list[int]) -> None:
        self.m = m
        self.n = len(bottoms) - 2 if m else 0
        self.bottoms = bottoms
        self.sums = sums
        self.noise = noise

    def __add__(self, other: "Totals") -> "Totals":
        if not self.m or not other.m:
            return self if self.m else other
        if other.n != self.n:
            raise refusal("the number of features", self.n, other.n)
        mine, its = self.widened(other.bottoms), other.widened(self.bottoms)
        sums = list(map(added, mine.sums, its.sums))
        return Totals(self.m + other.m, mine.bottoms, sums, added(mine.noise, its.noise))

    def widened(self, others: list[int]) -> "Totals":
        """The same totals, over denominators that are multiples of the others too."""
        bottoms = [lcm(pair) for pair in zip(self.bottoms, others)]
        if bottoms == self.bottoms:
            return self
        lifts = [new // old for new, old in zip(bottoms, self.bottoms)]
        sums = [
            [value * lift_i * lift_j for value, lift_j in zip(row, lifts)]
            for row, lift_i in zip(self.sums, lifts)
        ]
        noise = [value * lift * lift for value, lift in zip(self.noise, lifts)]
        return Totals(self.m, bottoms, sums, noise)


NO_ROWS = Totals(0, [], [], [])


def added(left: list[int], right: list[int]) -> list[int]:
    return [a + b for a, b in zip(left, right)]


def totals_of(columns: Sequence[Column]) -> Totals:
    """The totals of some rows, given as the feature columns and then the target column."""
    m, n = len(columns[0]), len(columns) - 1
    if n > MAX_FEATURES:
        raise refusal("the number of features", f"at most {MAX_FEATURES}", n)
    sums = products([column.tops for column in columns])
    noise = [column.noise(row[-1]) for column, row in zip(columns, sums)]
    bottoms = [column.bottom for column in columns]

    # The column of ones goes before y. Its products are plain sums.
    *x_sums, y_sum = [sum(column.tops) for column in columns]
    sums[n].insert(n, y_sum)
    sums.insert(n, x_sums + [m])
    noise.insert(n, 0)
    bottoms.insert(n, 1)
    return Totals(m, bottoms, sums, noise)

"""The running sums of products of the columns [x₁, …, xₙ, 1, y]."""

from ._inputs import as_exact, refusal
from ._noise import noise_of
from ._tables import as_numbers, as_row, check_same_length
from ._types import Any, Matrix, Sequence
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
        self.columns: Matrix = []  # the data itself, where that is smaller than its sums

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


def check_width(n: int) -> None:
    if n > MAX_FEATURES:
        raise refusal("the number of features", f"at most {MAX_FEATURES}", n)


class Tally:
    """Totals that grow a row at a time, with the same small effort for each."""

    def __init__(self, totals: Totals) -> None:
        self.summed: Totals = totals

    def totals(self) -> Totals:
        return self.summed

    def add_rows(self, xs: Sequence[Any], ys: Sequence[Any]) -> None:
        check_same_length(xs, ys, self.summed.m)
        for x, y in zip(xs, ys):
            self.add_row(as_row(x), y)

    def add_row(self, x: list[Any], y: Any) -> None:
        m, n = self.summed.m, self.summed.n or max(len(x), 1)
        check_width(n)
        values = as_numbers(x, f"xs row {m}", n) + [1] + as_numbers(y, f"ys row {m}", 1)
        exact = [
            as_exact(value, "xs row {}, column {}", m, j) for j, value in enumerate(values[:-1])
        ]
        exact.append(as_exact(values[-1], "ys row {}", m))
        sums = [[a.top * b.top for b in exact[: i + 1]] for i, a in enumerate(exact)]
        noise = [
            noise_of(value, exact[j].top, exact[j].bottom, is_target=j > n) * sums[j][j]
            for j, value in enumerate(values)
        ]
        self.summed += Totals(1, [value.bottom for value in exact], sums, noise)

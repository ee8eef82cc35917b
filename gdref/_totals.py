"""The running sums of products of the columns [x₁, …, xₙ, 1, y]."""

from math import isfinite

from ._inputs import as_exact, as_numbers, as_row, check_same_length, refusal, wrong_length
from ._portable import BITS, FULL_PYTHON, TYPE_CHECKING, float_ratio
from ._types import Any, Matrix, Sequence
from .exact import lcm

if TYPE_CHECKING or FULL_PYTHON:
    from ._numbers import bits_of

MAX_FEATURES = 2000  # the sums then take about 150 MB, and a closed form many minutes
NOISE_BITS = 2 * (BITS - 1)  # so that this interpreter's last bit has a noise of 1
# τ in last bits, by a type's significant bits. 32 covers a value printed with 15 digits. Narrow
# floats can spare only enough for a few operations, and float16 for two.
TAU = {53: 32, 11: 2}
NARROW_TAU = 4


def noise_of(top: int, bottom: int, bits: int, is_target: bool) -> int:
    """How much rounding top / bottom may have had, in a type of that many bits. [LSQ-2] [STOP-2]

    That is τ of a feature, or the last bit of a target, as a share of the number. The noise is its
    square, in units of 2^-NOISE_BITS. Exact types, with 0 bits, have none. Nor has a whole number,
    if its type could have held a half as well.
    """
    if not bits or (top % bottom == 0 and abs(top) < bottom << (bits - 1)):
        return 0
    last_bits = 1 if is_target else TAU.get(bits, NARROW_TAU)
    return (last_bits * last_bits) << (2 * (BITS - bits))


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


class RowTally:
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
        totals = self.summed
        n = totals.n or len(x) or 1
        if len(x) != n:
            raise wrong_length(f"xs row {totals.m}", n, x)
        if not totals.m:
            totals = no_rows_of(n)
        values: list[tuple[int, int, int]] = []  # each one's top, bottom and bits
        for j, value in enumerate(x + [1, y]):
            if type(value) is float and isfinite(value):
                top, bottom = float_ratio(value)
                values.append((top, bottom, BITS))
            else:
                values.append((1, 1, 0) if j == n else self.checked(value, j, is_target=j > n))
        for j, (_, bottom, _) in enumerate(values):
            if totals.bottoms[j] % bottom:
                totals = totals.widened([value[1] for value in values])

        tops: list[int] = []
        noise: list[int] = []
        for j, (top, bottom, bits) in enumerate(values):
            weight = noise_of(top, bottom, bits, j > n)
            top *= totals.bottoms[j] // bottom
            tops.append(top)
            noise.append(totals.noise[j] + weight * top * top)
        sums = [[total + a * b for total, b in zip(row, tops)] for row, a in zip(totals.sums, tops)]
        self.summed = Totals(totals.m + 1, totals.bottoms, sums, noise)

    def checked(self, value: Any, j: int, is_target: bool) -> tuple[int, int, int]:
        """Any other value than a finite float: its top, its bottom, and its type's bits."""
        m = self.summed.m
        if is_target:
            [value] = as_numbers(value, f"ys row {m}", 1)
        exact = as_exact(value, "ys row {}" if is_target else "xs row {}, column {}", m, j)
        bits = bits_of(value) if FULL_PYTHON else BITS if type(value) is float else 0
        return exact.top, exact.bottom, bits


def no_rows_of(n: int) -> Totals:
    check_width(n)
    return Totals(0, [1] * (n + 2), [[0] * (i + 1) for i in range(n + 2)], [0] * (n + 2))

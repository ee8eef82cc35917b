"""The running sums of products of the columns [x₁, …, xₙ, 1, y]."""

from math import isfinite

from ._inputs import as_exact, as_numbers, as_row, check_same_length, refusal, wrong_length
from ._portable import BITS, FULL_PYTHON, TYPE_CHECKING, float_ratio, gcd
from ._possible import is_each_feature_possible, is_possible
from ._types import Any, Matrix, Sequence
from .errors import InvalidInput
from .exact import lcm, scaled

if TYPE_CHECKING or FULL_PYTHON:
    from ._numbers import bits_of

MAX_FEATURES = 2000  # the sums then take about 150 MB, and a closed form many minutes
# Noise is in units of a 64-bit float's ε², even on boards, so that sums can move between them.
WIDEST_BITS = 53
NOISE_BITS = 2 * (WIDEST_BITS - 1)
# τ/ε in LSQ-2, by a type's significant bits. 32 covers a value that was printed with 15 digits.
# Narrow floats have few bits to spare, so they allow for a few roundings, and float16 for two.
TAU = {53: 32, 11: 2}
NARROW_TAU = 4
MOST_NOISE_BITS = 86  # a float16 has a noise of 2 to this power, and no type has more
SHORT_BOTTOM_BITS = 2 * BITS  # a denominator up to this length is not worth reducing
IMPOSSIBLE = "these sums are impossible: was a row removed that had not been added?"


def noise_of(top: int, bottom: int, bits: int, is_target: bool) -> int:
    """How much rounding top / bottom may have had, in a type of that many bits. [LSQ-2] [STOP-2]

    The relative error is τ for a feature and ε for a target. The noise is its square, in units of
    2^-NOISE_BITS. Exact types, given as 0 bits, have none. Nor does a whole number such as 3.0,
    unless it is so large that its type has no bit left for a fraction.
    """
    if not bits or (top % bottom == 0 and abs(top) < (bottom << (bits - 1))):
        return 0
    last_bits = 1 if is_target else TAU.get(bits, NARROW_TAU)
    return (last_bits * last_bits) << (2 * (WIDEST_BITS - bits))


class Totals:
    """For j ≤ i, the dot product of columns i and j is sums[i][j] / (bottoms[i] · bottoms[j]).

    Each column has its own denominator, so a tiny value lengthens only that column. noise[j] is
    on the scale of sums[j][j], and says how much of that may be rounding in the caller's numbers.

    The numbers are never changed in place. If they came from a removal or a text, they are
    `in_doubt` until `check_whole` has confirmed that they are possible.
    """

    def __init__(
        self, m: int, bottoms: list[int], sums: Matrix, noise: list[int], in_doubt: bool = False
    ) -> None:
        self.m = m
        self.n = len(bottoms) - 2 if m else 0
        self.bottoms = bottoms
        self.sums = sums
        self.noise = noise
        self.in_doubt = in_doubt
        self.columns: Matrix = []  # the data itself, kept only if it is smaller than its sums

    def __add__(self, other: "Totals") -> "Totals":
        if not self.m or not other.m:
            return self if self.m else other
        if other.n != self.n:
            raise refusal("the number of features", self.n, other.n)
        mine, its = self.widened(other.bottoms), other.widened(self.bottoms)
        sums = list(map(added, mine.sums, its.sums))
        noise, in_doubt = added(mine.noise, its.noise), self.in_doubt or other.in_doubt
        return Totals(self.m + other.m, mine.bottoms, sums, noise, in_doubt)

    def __sub__(self, other: "Totals") -> "Totals":
        if not other.m:
            return self
        sums = [scaled(row, -1) for row in other.sums]
        return (self + Totals(-other.m, other.bottoms, sums, scaled(other.noise, -1))).vetted()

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
        return Totals(self.m, bottoms, sums, noise, self.in_doubt)

    def narrowed(self) -> "Totals":
        """The same totals, over short denominators that depend on nothing but their values.

        Each column's denominator starts at 1, and takes on only the factors that its sums need.
        """
        bottoms: list[int] = []
        sums: Matrix = []
        noise: list[int] = []
        for j, (old, row) in enumerate(zip(self.bottoms, self.sums)):
            # Its products with the earlier columns, which have their new denominators already.
            products = [(row[k] * bottoms[k], old * self.bottoms[k]) for k in range(j)]
            column_sum = self.sums[max(j, self.n)][min(j, self.n)], old * self.bottoms[self.n]
            new = 1
            for top, bottom in products + [column_sum]:
                new *= denominator_of(top * new, bottom)
            for square in row[j], self.noise[j]:
                new *= denominator_of(square * new * new, old * old)
            bottoms.append(new)
            products.append((row[j] * new, old * old))
            sums.append([top * new // bottom for top, bottom in products])
            noise.append(self.noise[j] * new * new // (old * old))
        return Totals(self.m, bottoms, sums, noise, self.in_doubt)

    def vetted(self) -> "Totals":
        """Check totals from a removal or a text, and reduce long denominators. [ROUND-5]"""
        if not is_each_feature_possible(self.sums, self.m):
            raise InvalidInput(IMPOSSIBLE)
        for noise, row in zip(self.noise, self.sums):
            if not 0 <= noise <= (row[-1] << MOST_NOISE_BITS):
                raise InvalidInput(f"{IMPOSSIBLE} Use the same types that it was added with")
        self.in_doubt = self.n != 1  # for one feature, those checks were complete
        if not self.m:
            self.check_whole()
            return NO_ROWS
        # Otherwise a tiny value would keep its column's denominator long after it was removed.
        return self.narrowed() if max(self.bottoms) >> SHORT_BOTTOM_BITS else self

    def check_whole(self) -> None:
        """Check all the columns together. That is slow, so it waits until the sums are used."""
        if self.in_doubt and not is_possible(self.sums, self.m):
            raise InvalidInput(IMPOSSIBLE)
        self.in_doubt = False


NO_ROWS = Totals(0, [], [], [])


def added(left: list[int], right: list[int]) -> list[int]:
    return [a + b for a, b in zip(left, right)]


def denominator_of(top: int, bottom: int) -> int:
    """The denominator of top / bottom in its lowest terms."""
    return bottom // gcd(bottom, top % bottom)


def check_width(n: int) -> None:
    if n > MAX_FEATURES:
        raise refusal("the number of features", f"at most {MAX_FEATURES}", n)


class RowTally:
    """Running totals that change one row at a time, so that every call takes about as long."""

    def __init__(self, totals: Totals) -> None:
        self.summed: Totals = totals

    def totals(self) -> Totals:
        return self.summed

    def add_rows(self, xs: Sequence[Any], ys: Sequence[Any]) -> None:
        check_same_length(xs, ys, self.summed.m)
        for x, y in zip(xs, ys):
            self.add_row(as_row(x), y)

    def add_row(self, x: list[Any], y: Any) -> None:
        self.summed = with_row(self.summed, x, y, 1, self.summed.m)

    def remove_row(self, x: list[Any], y: Any) -> None:
        self.summed = with_row(self.summed, x, y, -1, "to remove").vetted()


def with_row(totals: Totals, x: list[Any], y: Any, sign: int, label: object) -> Totals:
    """The totals plus or minus one row. An error refers to the row by its label."""
    n = totals.n or len(x) or 1
    if len(x) != n:
        raise wrong_length(f"xs row {label}", n, x)
    if not totals.m:
        totals = no_rows_of(n)
    values: list[tuple[int, int, int]] = []  # each one's top, bottom and bits
    for j, value in enumerate(x + [1, y]):
        if type(value) is float and isfinite(value):
            top, bottom = float_ratio(value)
            values.append((top, bottom, BITS))
        else:
            values.append((1, 1, 0) if j == n else checked(value, label, j, is_target=j > n))
    for j, (_, bottom, _) in enumerate(values):
        if totals.bottoms[j] % bottom:
            totals = totals.widened([value[1] for value in values])

    tops: list[int] = []
    noise: list[int] = []
    for j, (top, bottom, bits) in enumerate(values):
        weight = sign * noise_of(top, bottom, bits, j > n)
        top *= totals.bottoms[j] // bottom
        tops.append(top)
        noise.append(totals.noise[j] + weight * top * top)
    rows = zip(totals.sums, scaled(tops, sign))
    sums = [[total + a * b for total, b in zip(row, tops)] for row, a in rows]
    return Totals(totals.m + sign, totals.bottoms, sums, noise, totals.in_doubt)


def checked(value: Any, label: object, j: int, is_target: bool) -> tuple[int, int, int]:
    """The top, bottom and significant bits of any value that is not a finite float."""
    if is_target:
        [value] = as_numbers(value, f"ys row {label}", 1)
    exact = as_exact(value, "ys row {}" if is_target else "xs row {}, column {}", label, j)
    if FULL_PYTHON:
        return exact.top, exact.bottom, bits_of(value)
    return exact.top, exact.bottom, BITS if type(value) is float else 0


def no_rows_of(n: int) -> Totals:
    check_width(n)
    return Totals(0, [1] * (n + 2), [[0] * (i + 1) for i in range(n + 2)], [0] * (n + 2))

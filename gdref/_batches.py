"""Sum rows a batch at a time, which takes more memory than one by one but is far quicker.

Boards never load this module.
"""

from _thread import RLock
from itertools import compress
from math import frexp, hypot, isfinite, ldexp

from ._columns import Column, as_data
from ._inputs import BATCH
from ._numbers import bits_of, bits_of_type
from ._packing import products
from ._totals import RowTally, Totals, check_width, noise_of
from ._types import Any, Sequence
from .exact import dot

SURELY_FINITE = ldexp(1, 1023)  # not a literal: frozen firmware stores those in 32 bits


class BatchingTally(RowTally):
    """Running totals that queue rows and add them in batches. It is safe to share among threads."""

    def __init__(self, totals: Totals) -> None:
        super().__init__(totals)
        self.waiting: list[list[Any]] = []  # rows, each with its target at the end
        self.lock = RLock()

    def add_row(self, x: list[Any], y: Any) -> None:
        row = x + [y]
        with self.lock:
            if len(x) == self.summed.n > 0 and cannot_be_refused(row):
                self.waiting.append(row)
                if len(self.waiting) >= BATCH:
                    self.totals()
            else:
                self.totals()
                super().add_row(x, y)

    def remove_row(self, x: list[Any], y: Any) -> None:
        with self.lock:
            self.totals()
            super().remove_row(x, y)

    def add_rows(self, xs: Sequence[Any], ys: Sequence[Any]) -> None:
        self.summed += totals_of(as_data(xs, ys, self.summed.n, first_row=self.summed.m))

    def totals(self) -> Totals:
        with self.lock:
            if len(self.waiting) == 1:  # as in a sliding window, where a batch would be slower
                [row] = self.waiting
                super().add_row(row[:-1], row[-1])
            elif self.waiting:
                self.add_rows([row[:-1] for row in self.waiting], [row[-1] for row in self.waiting])
            self.waiting = []
            return self.summed


def cannot_be_refused(row: list[Any]) -> bool:
    """Only a row that is surely valid may be queued, so that `add` itself raises any error."""
    for value in row:
        if not isinstance(value, (float, int)) or not abs(value) < SURELY_FINITE:
            return False
    return True


def totals_of(columns: Sequence[Column]) -> Totals:
    """The totals of some rows, given as the feature columns and then the target column."""
    m, n = len(columns[0]), len(columns) - 1
    check_width(n)
    tops = [column.tops for column in columns]
    sums, (*x_sums, y_sum) = products(tops, list(map(square_bits, columns)))
    noise = [column_noise(columns[j], sums[j][j], is_target=j == n) for j in range(n + 1)]
    bottoms = [column.bottom for column in columns]

    # The column of ones goes before y. Its products are plain sums.
    sums[n].insert(n, y_sum)
    sums.insert(n, x_sums + [m])
    noise.insert(n, 0)
    bottoms.insert(n, 1)
    totals = Totals(m, bottoms, sums, noise)
    if 2 * m < n:  # a step by rows takes 2mn products, and one by moments n²
        totals.columns = tops[:n] + [[1] * m] + tops[n:]
    return totals


def square_bits(column: Column) -> int:
    """A bound on the bits of Σ top². For floats, `hypot` finds one five times as quickly."""
    if column.kinds == {float} and isfinite(length := hypot(*column.values)):
        return 2 * (frexp(length)[1] + column.bottom.bit_length())
    return (max(map(abs, column.tops)) ** 2 * len(column)).bit_length()


def column_noise(column: Column, squares: int, is_target: bool) -> int:
    """The column's allowance for rounding, Σ noise · top². `squares` is Σ top²."""
    tops, bottom, values = column.tops, column.bottom, column.values
    widths = set(map(bits_of_type, column.kinds)) - {0}
    if not widths:
        return 0
    if len(column.kinds) == 1:
        # Entries of one type all have the same noise, except small whole numbers, which have none.
        [bits] = widths
        if column.kinds == {float}:
            whole = list(compress(tops, map(float.is_integer, values)))
        else:
            whole = [top for top in tops if top % bottom == 0]
        if not values or max(map(abs, whole), default=0) < (bottom << (bits - 1)):
            noise = noise_of(1, 2, bits, is_target)  # 1/2 stands for any number with a fraction
            return noise * (squares - dot(whole, whole))
    pairs = zip(tops, map(bits_of, values))
    return sum(noise_of(top, bottom, bits, is_target) * top * top for top, bits in pairs)

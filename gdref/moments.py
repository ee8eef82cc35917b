"""The moments: the sums of products of the columns [x₁, …, xₙ, 1, y]. [ROUND-2] [ROUND-3]"""

from .exact import Ratio, Vector, affine, dot, lcm, products
from .inputs import as_row, batches, data, require
from .portable import BATCH

if False:  # for type checkers only
    from collections.abc import Callable
    from typing import Any

    from .inputs import Number, Numbers, Rows

    # m, n, the matrix of products row after row and then each column's noise, their denominator
    Totals = tuple[int, int, list[int], int]


class Moments:
    """All that the cost needs to know of a data set, in memory that does not grow with the rows.

    >>> moments = Moments([1, 2], [5, 7])
    >>> moments.add(3, 9)
    >>> moments == Moments([3], [9]) + Moments([2, 1], [7, 5])
    True
    """

    _totals: "Totals" = (0, 0, [], 1)  # pickles hold this name and shape: it is a stored format
    _waiting: "tuple[list[Any], ...]" = ()  # rows for the next batch, which is far quicker

    def __init__(self, xs: "Rows | None" = None, ys: "Numbers | None" = None) -> None:
        if xs is not None or ys is not None:
            for rows, targets in zip(batches(xs, "xs"), batches(ys, "ys")):
                if not (rows or targets):
                    break
                self._include(rows, targets)

    def add(self, x: "Numbers | Number", y: "Number") -> None:
        """Add one row. If it is refused, the sums stay as they were."""
        row = as_row(x)
        row = row if type(row) is list else [row]
        plain = all([isinstance(x, (float, int)) and abs(x) < 1e308 for x in row + [y]])
        if plain and len(row) == self._totals[1] > 0 and len(self._waiting) < BATCH:
            self._waiting += (row + [y],)
        else:
            self._sum()
            self._include([row], [y])

    def __add__(self, x: "Moments") -> "Moments":
        total = Moments()
        total._totals = combine(self._sum(), x._sum())
        return total

    def __eq__(self, x: object) -> bool:
        return (
            isinstance(x, Moments)
            and self._sum()[:2] == x._sum()[:2]
            and not any((Vector(*self._totals[2:]) - Vector(*x._totals[2:])).tops)
        )

    def __getstate__(self) -> "dict[str, Totals]":
        return {"_totals": self._sum()}

    def _include(self, xs: "Any", ys: "Any") -> None:
        m, n = self._totals[:2]
        self._totals = combine(self._totals, sum_up(*data(xs, ys, n, m)))

    def _sum(self) -> "Totals":
        if self._waiting:
            self._include([row[:-1] for row in self._waiting], [row[-1] for row in self._waiting])
            self._waiting = ()
        return self._totals


def sum_up(x: list[Vector], y: Vector) -> "Totals":
    require(len(x) <= 2000, "the number of features", "at most 2000", len(x))
    columns = x + [Vector([1] * len(y)), y]
    bottom = lcm([column.bottom for column in columns])
    sums = products(columns, bottom**2)
    noise = []
    for column, square in zip(columns, sums[:: len(columns) + 1]):
        if isinstance(column.noise, int):
            noise.append(square * column.noise)
        else:
            noise.append(dot(column.noise, [top**2 for top in column.over(bottom)]))
    return len(y), len(x), sums + noise, bottom**2


def combine(x: "Totals", y: "Totals") -> "Totals":
    if not (x[0] and y[0]):
        return x if x[0] else y
    require(x[1] == y[1], "the number of features", x[1], y[1])
    sums = Vector(*x[2:]) + Vector(*y[2:])
    return x[0] + y[0], x[1], sums.tops, sums.bottom


class Gram:
    """Moments as a matrix. Column n is the ones, and column n + 1, or −1, is y.

    Columns i and j have the product sums[i][j] / bottom. On that scale, noise[j] / 2⁹⁴ is τ²N:
    how much of column j's sum of squares may be the rounding that its entries arrived with.
    """

    def __init__(self, xs: "Rows | Moments", ys: "Numbers | None" = None) -> None:
        if isinstance(xs, Moments):
            require(ys is None, "ys", "left out", ys)
        else:
            xs = Moments(xs, ys)
        self.m, self.n, sums, self.bottom = xs._sum()
        if not self.m:
            data((), ())  # which says that there are no rows
        size = self.n + 2
        *self.sums, self.noise = [sums[i : i + size] for i in range(0, len(sums), size)]

    def dot(self, i: int, j: int) -> Ratio:
        return Ratio(self.sums[i][j], self.bottom)

    def mean(self, j: int) -> Ratio:
        return self.dot(j, self.n) / Ratio(self.m)

    def centered(self, i: int, j: int) -> Ratio:
        """Σ (xᵢ − mean)(xⱼ − mean)"""
        return self.dot(i, j) - self.mean(i) * self.dot(j, self.n)

    def squares(self, x: Vector, y: int = 1) -> Ratio:
        """Σ (f(x) − y)² at the parameters x = [w₁, …, wₙ, b]. With y = 0, Σ f(x)²."""
        tops = x.tops + [-y * x.bottom]
        return Ratio(dot(tops, [dot(row, tops) for row in self.sums]), self.bottom * x.bottom**2)

    def gradient(self, c: Ratio, i: int = 0, j: int = -1) -> "Callable[[list[float]], list[float]]":
        """The function from a point to the cost's derivatives: all, or those from i up to j."""
        return affine(self.sums[i:j], c * Ratio(2, self.bottom))

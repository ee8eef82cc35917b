"""The questions that the formulas ask of a data set's moments."""

from ._portable import mul
from ._totals import NOISE_BITS, Totals
from ._types import Iterator
from .exact import Ratio, Vector, dot, lcm, symmetric


class Gram:
    """The sums of products of the columns. They are numbered: the features, the ones, and y."""

    def __init__(self, totals: Totals) -> None:
        self.m, self.n = totals.m, totals.n
        self.ones, self.y = self.n, self.n + 1
        self.sums = symmetric(totals.sums)
        self.noise = totals.noise
        self.columns = totals.columns
        self.bottoms = totals.bottoms
        # A weight times its column's lift is over the common bottom. The sums need not widen.
        self.bottom = lcm(self.bottoms)
        self.lifts = [self.bottom // bottom for bottom in self.bottoms]

    def dot(self, i: int, j: int) -> Ratio:
        """Σ xᵢ·xⱼ over the rows"""
        return Ratio(self.sums[i][j], self.bottoms[i] * self.bottoms[j])

    def mean(self, j: int) -> Ratio:
        return self.dot(j, self.ones) / self.m

    def centered(self, i: int, j: int) -> Ratio:
        """Σ (xᵢ − mean)(xⱼ − mean)"""
        return self.dot(i, j) - self.mean(i) * self.dot(j, self.ones)

    def variation(self) -> Ratio:
        """V: Σ (y − ȳ)², or Σ y² for a constant y, or m for a y of zeros."""
        return self.centered(self.y, self.y) or self.dot(self.y, self.y) or Ratio(self.m)

    def rounding_of_y(self) -> Ratio:
        """R: the sum of the squares of the last bits of the targets that may have been rounded."""
        return Ratio(self.noise[self.y], self.bottoms[self.y] ** 2 << NOISE_BITS)

    def trace(self) -> Ratio:
        """The sum of XᵀX's diagonal."""
        squares = [self.sums[j][j] * self.lifts[j] ** 2 for j in range(self.y)]
        return Ratio(sum(squares), self.bottom**2)

    def errors_dots(self, theta: Vector) -> Iterator[Ratio]:
        """Σ e·xⱼ for each column j of X, where e = f(x) − y"""
        weights = list(map(mul, theta.tops + [-theta.bottom], self.lifts))
        for j in range(self.y):
            yield Ratio(dot(self.sums[j], weights), self.bottoms[j] * self.bottom * theta.bottom)

    def squared_errors(self, theta: Vector) -> Ratio:
        """Σ (f(x) − y)²"""
        return self.squared_length(Vector(theta.tops + [-theta.bottom], theta.bottom))

    def squared_length(self, theta: Vector) -> Ratio:
        """The sum of squares of a weighted sum of the first columns. For θ that is Σ f(x)²."""
        weights = list(map(mul, theta.tops, self.lifts))
        total = sum(weight * dot(row, weights) for weight, row in zip(weights, self.sums) if weight)
        return Ratio(total, (self.bottom * theta.bottom) ** 2)

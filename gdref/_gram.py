"""The quantities that the formulas need, computed from a data set's moments."""

from ._portable import mul
from ._totals import NOISE_BITS, Totals
from .exact import Ratio, Vector, lcm, quadratic_form, scaled, symmetric


class Gram:
    """The sum of products of each pair of columns. The features come first, then the ones and y."""

    def __init__(self, totals: Totals) -> None:
        self.m, self.n = totals.m, totals.n
        self.ones, self.y = self.n, self.n + 1
        self.sums = symmetric(totals.sums)
        self.noise = totals.noise
        self.columns = totals.columns
        self.bottoms = totals.bottoms
        # lifts[j] brings column j to the common denominator. Applied to θ, it keeps the sums short.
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
        """R in STOP-2: Σ (ε·y)² over the targets that may have been rounded."""
        return Ratio(self.noise[self.y], (self.bottoms[self.y] ** 2) << NOISE_BITS)

    def trace(self) -> Ratio:
        """The sum of XᵀX's diagonal."""
        squares = [self.sums[j][j] * self.lifts[j] ** 2 for j in range(self.y)]
        return Ratio(sum(squares), self.bottom**2)

    def whole_sums(self, theta: Vector) -> tuple[list[int], list[int], int, Ratio]:
        """θ, Σ x·y and Σ y² as ints on the scale of `sums`, and the unit of the errors."""
        lift_of_y = theta.bottom * self.lifts[self.y]
        xy = scaled(self.sums[self.y], lift_of_y)
        unit = Ratio(1, self.bottom * theta.bottom)
        return list(map(mul, theta.tops, self.lifts)), xy, xy[self.y] * lift_of_y, unit

    def squared_length(self, theta: Vector) -> Ratio:
        """Σ f(x)²"""
        weights, _, _, unit = self.whole_sums(theta)
        return unit * unit * quadratic_form(self.sums, weights)

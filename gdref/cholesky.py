"""Solve the normal equations in O(n³), to as many digits as rounding them correctly takes.

Exact elimination grows as n⁵. So the moments are factored once in fixed point, and each
solution is refined against its exact residual. docs/arithmetic.md has the error bounds.
"""

from .exact import Vector, diagonal, dot
from .portable import bit_length, isqrt

if False:  # for type checkers only
    from collections.abc import Iterator

    from .moments import Gram


class Cholesky:
    """L·Lᵀ ≈ XᵀX, for the columns X that have been kept so far."""

    lower: list[list[int]]
    upper: list[list[int]]  # Lᵀ, with rows and columns in reverse order

    def __init__(self, gram: "Gram") -> None:
        self.m = gram.m
        self.kept: list[int] = []
        squares = diagonal(gram.sums)
        self.top = top = bit_length(max(squares)) + 1 & -2
        # Each column is shifted left by its lift, to a squared length just under 2^top.
        self.lifts = lifts = [top - bit_length(value) >> 1 for value in squares]
        self.sums = [
            [value << i + j for value, j in zip(row, lifts)] for row, i in zip(gram.sums, lifts)
        ]
        self.noise = [value << 2 * j for value, j in zip(gram.noise, lifts)]
        self.reset(40)

    def reset(self, gain: int) -> None:
        self.gain = gain  # bits won by one refinement; the factor has three times as many
        self.growth = 0  # the trace of the inverse, which bounds how far errors grow
        self.lower, self.upper = [], []

    def keep(self, j: int) -> bool:
        """Keep column j, unless the kept ones reproduce it to within the inputs' rounding."""
        kept = self.kept
        if len(kept) == self.m:
            return False
        while True:
            # Extend L by one row. After a reset, the kept columns come first again.
            k = (kept + [j])[len(self.lower)]
            row, coefficients = self.approximate(self.column(k))
            bits = 6 * self.gain
            pivot = max((self.sums[k][k] << bits >> self.top) - dot(row, row), 1)
            growth = ((1 << bits) + dot(coefficients, coefficients)) // pivot + 1
            if k not in kept:
                if growth >> 36 and self.reproduces(j):
                    return False
                kept.append(j)
            self.growth += growth
            if 16 * len(self.sums) * self.growth >> self.gain:
                self.reset(2 * self.gain)
                continue
            row.append(isqrt(pivot))
            self.lower.append(row)
            self.upper = [[x] + rest for x, rest in zip(row[::-1], [[]] + self.upper)]
            if k == j:
                return True

    def solve(self) -> Vector:
        """θ with XᵀX·θ = Xᵀy, so nearly that each entry rounds as the exact one does.

        It has an entry for each feature and then the ones, with 0 for those not kept.
        """
        for z, residual, shift in self.refine(-1):
            ends = []
            for error in -1, 1, 0:
                theta = Vector([0] * (len(self.sums) - 1), 1 << shift + self.lifts[-1])
                for k, value in zip(self.kept, z):
                    theta.tops[k] = value + error << self.lifts[k]
                ends.append(theta.round())
            # Past this shift, a tie between two floats is hit exactly and nothing else is near one.
            if ends[0] == ends[1] or not any(residual) or shift > self.top * (len(z) + 1) + 1100:
                break
        return theta

    def column(self, j: int) -> list[int]:
        return [self.sums[j][k] for k in self.kept]

    def approximate(self, values: list[int]) -> tuple[list[int], list[int]]:
        """L⁻¹·values and (L·Lᵀ)⁻¹·values, in fixed point."""
        bits = 3 * self.gain
        half = substitute(self.lower, [value << bits >> self.top for value in values], bits)
        return half, substitute(self.upper, half[::-1], bits)[::-1]

    def refine(self, j: int) -> "Iterator[tuple[list[int], list[int], int]]":
        """Ever longer ints z, each within 1 of 2^shift times a coefficient of column j."""
        matrix = list(map(self.column, self.kept))
        residual = self.column(j)
        z, gain, rounds = [0] * len(residual), self.gain, 0
        while True:
            change = [(x >> 2 * gain - 1) + 1 >> 1 for x in self.approximate(residual)[1]]
            for k, row in enumerate(matrix):
                residual[k] = (residual[k] << gain) - dot(row, change)
                z[k] = (z[k] << gain) + change[k]
            rounds += 1
            if rounds > 1 and not rounds & rounds - 1:
                yield z, residual, rounds * gain

    def reproduces(self, j: int) -> bool:
        """Whether RSS ≤ τ²(Nⱼ + Σ cₖ²Nₖ) when column j is regressed on the kept ones. [LSQ-2]"""
        for z, residual, shift in self.refine(j):
            rss = ((self.sums[j][j] << shift) - dot(z, self.column(j)) << shift) - dot(z, residual)
            low = high = self.noise[j] << 2 * shift
            size = bit_length(rss)
            for k, value in zip(self.kept, map(abs, z)):
                high += self.noise[k] * (value + 1) ** 2
                if value:
                    low += self.noise[k] * (value - 1) ** 2
                    size += self.top - 2 * self.lifts[k]
            if rss - (len(z) ** 2 << self.top) << 94 > high:
                return False
            # An RSS is a whole number over a determinant, so one that is small enough is zero.
            # The sliver added to `low` settles an exact tie, which no estimate could.
            if not rss or size <= 2 * (shift + self.lifts[j]) or rss << 94 <= low + (low >> 200):
                break
        return True


def substitute(rows: list[list[int]], values: list[int], bits: int) -> list[int]:
    solution: list[int] = []
    for row, value in zip(rows, values):
        solution.append(((value << bits) - dot(row, solution)) // row[-1])
    return solution

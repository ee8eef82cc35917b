"""Iterative refinement: get any number of correct digits from an approximate solver.

Each round computes the exact residual of the normal equations, solves approximately for a
correction, and appends its digits to the answer. The solver's errors never add up, as the next
residual includes them. docs/arithmetic.md has the error bounds.
"""

from ._gram import Gram
from ._portable import BITS, LOWEST_PLACE, bit_length, mul
from ._types import Callable, Iterator
from .exact import Ratio, Vector, dot

SPARE_BITS = BITS + 11  # ROUND-4 and STOP-2 need a solution to 2^-this of y's deviation


class Basis:
    """The columns that have been kept. Each is scaled by 2^-size, to a length from ½ to 1."""

    def __init__(self, data: Gram) -> None:
        self.data = data
        self.kept: list[int] = []
        self.sizes = [size_of(data.dot(j, j)) for j in range(data.y + 1)]
        self.growth = 0  # trace((XᵀX)⁻¹) after scaling, which bounds how errors can grow

    def product(self, i: int, j: int, bits: int) -> int:
        """The dot product of two scaled columns, in fixed point."""
        return self.data.dot(i, j).floor(bits - self.sizes[i] - self.sizes[j])


def size_of(squared_length: Ratio) -> int:
    return (squared_length.exponent() + 1) // 2


class Refinement:
    """The regression of the target column on a basis, which each round makes more accurate.

    Coefficient k is within 1 of digits[k], in units of 2^(target's size − k's size − shift). The
    `residual` is exact: it is the negative gradient, multiplied by a denominator.
    """

    def __init__(self, basis: Basis, target: int) -> None:
        self.data = data = basis.data
        self.kept = basis.kept
        self.target = target
        self.sizes = [basis.sizes[k] for k in self.kept]
        # No coefficient is above √growth. Scaling the target by that puts them all within ±1.
        self.target_size = basis.sizes[target] + (bit_length(basis.growth) + 1) // 2
        self.top_size = max(self.sizes + [self.target_size])

        # One unit of each coefficient, as an integer weight on its column of `data.sums`.
        self.units = [data.lifts[k] << (self.top_size - basis.sizes[k]) for k in self.kept]
        self.target_unit = data.lifts[target] << (self.top_size - self.target_size)

        self.shift = 0
        self.digits = [0] * len(self.kept)
        self.residual = [data.sums[k][target] * self.target_unit for k in self.kept]

    def residual_in_fixed_point(self, bits: int) -> list[int]:
        data = self.data
        return [
            Ratio(value, data.bottoms[k] * data.bottom).floor(bits - self.top_size - size)
            for value, k, size in zip(self.residual, self.kept, self.sizes)
        ]

    def rounds(
        self, correct: Callable[[list[int]], list[int]], bits: int, gain: int
    ) -> Iterator[int]:
        """Refine without end, and yield the number of rounds done after 1, 2, 4, 8, … of them.

        `correct` solves the equations for a residual, in fixed point with that many bits. Its error
        must be less than half of 2^-gain.
        """
        matrix = [[self.data.sums[i][k] for k in self.kept] for i in self.kept]
        half = 1 << (bits - gain - 1)
        done, pause = 0, 1
        while True:
            correction = correct(self.residual_in_fixed_point(bits))
            change = [(value + half) >> (bits - gain) for value in correction]
            weights = list(map(mul, change, self.units))
            for k, row in enumerate(matrix):
                self.residual[k] = (self.residual[k] << gain) - dot(row, weights)
                self.digits[k] = (self.digits[k] << gain) + change[k]
            self.shift += gain
            done += 1
            if done == pause:
                yield done
                pause *= 2

    def theta(self, nudge: int = 0) -> Vector:
        """The coefficients so far, each moved by `nudge` units."""
        return self.in_own_units([digits + nudge for digits in self.digits], self.shift)

    def in_own_units(self, coefficients: list[int], shift: int) -> Vector:
        """Convert fixed-point coefficients to a θ in the data's units. Other columns get 0."""
        tops = [0] * self.data.y
        for k, value, size in zip(self.kept, coefficients, self.sizes):
            tops[k] = value << (self.top_size - size)
        return Vector(tops, 1 << (self.top_size - self.target_size + shift))

    def is_settled(self) -> bool:
        """Whether every coefficient now rounds to the same float as the exact one."""
        if not any(self.residual):
            return True
        data = self.data
        if self.shift < self.target_size - size_of(data.variation()) + SPARE_BITS:
            return False
        if self.theta(-1).round() == self.theta(1).round():
            return True
        # A value exactly halfway between two floats never passes that test. But a coefficient is an
        # integer over a determinant, so with this many bits it rounds correctly even then.
        denominator_bits = sum(bit_length(data.sums[k][k]) for k in self.kept)
        denominator_bits += bit_length(data.bottoms[self.target])
        return self.shift > denominator_bits + self.target_size - min(self.sizes) - LOWEST_PLACE + 2

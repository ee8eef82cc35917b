"""Solve the normal equations in O(n³), and tell which columns are dependent.

Exact elimination takes O(n⁵) time. So XᵀX is factored once in fixed point, as L·Lᵀ, and the factor
is the approximate solver for _refinement.py. docs/arithmetic.md defines the gain and the growth.
"""

from ._gram import Gram
from ._portable import FULL_PYTHON, bit_length, isqrt, mul
from ._refinement import Basis, Refinement
from ._totals import NOISE_BITS
from ._types import Matrix, Optional
from .exact import Ratio, Vector, dot

FIRST_GAIN = 40  # bits added by each round of refinement, so two rounds are enough for most floats
BITS_PER_GAIN = 3  # L has the gain's bits, and twice as many again to absorb its own errors
GROWTH_MARGIN = 16  # the error bound needs this · (n + 2) · growth to stay below 2^gain
TIE_BITS = 200  # the two sides of LSQ-2 count as equal if they agree to this many bits


class NormalEquations:
    """XᵀX·θ = Xᵀy, for the columns X that have been kept so far."""

    def __init__(self, data: Gram) -> None:
        self.basis = Basis(data)
        self._start_factor(FIRST_GAIN)
        # A column that adds far less growth than 1/τ² is surely independent, and needs no test.
        noise = max(data.noise[j] // (data.sums[j][j] or 1) + 1 for j in range(data.n))
        self.suspect_growth = min((1 << NOISE_BITS) // noise, 1 << FIRST_GAIN) // GROWTH_MARGIN

    def keep_if_independent(self, j: int) -> bool:
        """Keep column j, unless the kept ones reproduce it to within the inputs' rounding."""
        if len(self.basis.kept) == self.basis.data.m:
            return False
        row, growth = self._next_row(j)
        if growth >= self.suspect_growth and self._reproduces(j):
            return False
        self.basis.kept.append(j)
        self._append(row, growth)
        while len(self.lower) < len(self.basis.kept):  # the factor has been started afresh
            self._append(*self._next_row(self.basis.kept[len(self.lower)]))
        return True

    def solve(self) -> Vector:
        """θ, so accurate that each entry rounds as the exact one does. A column not kept gets 0."""
        solution = Refinement(self.basis, self.basis.data.y)
        rounds = solution.rounds(self._correct, self.bits, self.gain)
        while not solution.is_settled():
            next(rounds)
        return solution.theta()

    def _start_factor(self, gain: int) -> None:
        self.gain = gain
        self.bits = BITS_PER_GAIN * gain
        self.basis.growth = 0
        self.lower: Matrix = []
        self.upper: Matrix = []  # Lᵀ, with its rows and columns in reverse order

    def _next_row(self, j: int) -> tuple[list[int], int]:
        """The row that column j adds to L, and what it adds to the growth."""
        products = [self.basis.product(j, k, self.bits) for k in self.basis.kept[: len(self.lower)]]
        row = substitute(self.lower, products, self.bits)
        coefficients = substitute(self.upper, row[::-1], self.bits)
        pivot = max(self.basis.product(j, j, 2 * self.bits) - dot(row, row), 1)
        growth = ((1 << (2 * self.bits)) + dot(coefficients, coefficients)) // pivot + 1
        return row + [isqrt(pivot)], growth

    def _append(self, row: list[int], growth: int) -> None:
        """Extend L by a row, or start it afresh with twice the bits if they no longer suffice."""
        self.basis.growth += growth
        if GROWTH_MARGIN * len(self.basis.sizes) * self.basis.growth >= (1 << self.gain):
            self._start_factor(2 * self.gain)
            return
        self.lower.append(row)
        self.upper.insert(0, [])
        for entry, rest in zip(reversed(row), self.upper):
            rest.insert(0, entry)

    def _correct(self, residual: list[int]) -> list[int]:
        """(L·Lᵀ)⁻¹·residual"""
        half = substitute(self.lower, residual, self.bits)
        return substitute(self.upper, half[::-1], self.bits)[::-1]

    def _reproduces(self, j: int) -> bool:
        regression = Refinement(self.basis, j)
        rounds = regression.rounds(self._correct, self.bits, self.gain)
        verdict = None
        while verdict is None:
            next(rounds)
            verdict = is_dependent(regression)
        return verdict

    if FULL_PYTHON:

        def estimate(self, j: int) -> tuple[dict[int, Ratio], Ratio]:
            """Regress column j on the kept ones with no refinement: the coefficients and RSS."""
            row, _ = self._next_row(j)
            sizes = self.basis.sizes
            unit = sizes[j] - self.bits

            def shifted(value: int, bits: int) -> Ratio:
                return Ratio(value << max(bits, 0), 1 << max(-bits, 0))

            digits = reversed(substitute(self.upper, row[:-1][::-1], self.bits))
            coefficients = {k: shifted(a, unit - sizes[k]) for k, a in zip(self.basis.kept, digits)}
            return coefficients, shifted(row[-1] ** 2, 2 * unit)


def substitute(triangle: Matrix, values: list[int], bits: int) -> list[int]:
    """Solve a lower triangular system by forward substitution, in fixed point."""
    solution: list[int] = []
    for row, value in zip(triangle, values):
        solution.append(((value << bits) - dot(row, solution)) // row[-1])
    return solution


def is_dependent(regression: Refinement) -> Optional[bool]:
    """Whether RSS ≤ Nⱼ + Σ aₖ²Nₖ, or None if the aₖ are not yet accurate enough. [LSQ-2]"""
    data, kept, j = regression.data, regression.kept, regression.target
    own_weight = regression.target_unit << regression.shift
    weights = list(map(mul, regression.digits, regression.units))
    explained = dot(weights, [data.sums[j][k] for k in kept])
    rss = own_weight * (data.sums[j][j] * own_weight - explained) - dot(
        weights, regression.residual
    )
    # Each coefficient may be off by 1 in its last place, which moves the predictions by `length`.
    length = Ratio(data.bottom).floor(regression.top_size) + 1
    least_rss = rss - (len(kept) * length) ** 2

    least_noise = most_noise = data.noise[j] * own_weight**2
    determinant_bits = 0
    for k, weight, unit in zip(kept, map(abs, weights), regression.units):
        most_noise += data.noise[k] * (weight + unit) ** 2
        if weight:
            least_noise += data.noise[k] * (weight - unit) ** 2
            determinant_bits += bit_length(data.sums[k][k])

    if (least_rss << NOISE_BITS) > most_noise:
        return False
    # An RSS is an integer divided by a determinant, so one below 1/determinant is exactly zero.
    is_zero = (rss << determinant_bits) < own_weight**2
    if is_zero or (rss << NOISE_BITS) <= least_noise + (least_noise >> TIE_BITS):
        return True
    return None

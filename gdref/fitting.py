"""The safe way to descend: scale the data, choose α, and go on until the minimum is certain.

On z-scores the best intercept is ȳ, and the Hessian H is the matrix of correlations. So a step is
w ← w − α·(H·w − r), where r holds each feature's covariance with y. _leaps.py takes many such steps
at once, in a "leap". Between leaps, _refinement.py takes the exact gradient, until θ is certain.
"""

from ._eigenvalues import extremes
from ._gram import Gram
from ._inputs import weights_in
from ._leaps import Leap
from ._portable import BITS, FULL_PYTHON, bit_length, isqrt
from ._refinement import Basis, Refinement
from ._types import Iterator, Optional, Rows, Theta
from .closed_form import normal_equations
from .errors import NotConverged
from .exact import Ratio, Vector, dot, symmetric
from .moments import Data, gram_of
from .records import Fit
from .squared_error import check_floats_hold, cost_at, r_squared_at

LEAST_GAIN = 32  # bits of accuracy that a leap adds. With fewer, the extra leaps cost too much
GUARD_BITS = 16  # for the small factors in the error bounds
BITS_PER_CONDITION = Ratio(288, 100)  # 2/ln 2: κ steps divide the distance by at least e²
EASY_CONDITION = 256  # up to this κ, descent needs hardly any squaring and is never refused
MAX_WORK = 10**13  # about a minute


def fit(xs: Data, ys: Optional[Rows] = None) -> Fit:
    """Gradient descent on z-scores, with the result in the data's own units. [FIT-1] [FIT-2]

    >>> line = fit([100, 200, 300, 400, 500], [210, 410, 610, 810, 1010])
    >>> line.w, line.b
    ([2.0], 10.0)
    """
    data = gram_of(xs, ys)
    basis, dependent = choose_columns(data)
    descent = ScaledDescent(basis)
    exact, steps = descent.finish()
    theta = exact.round()
    line = Fit(
        w=weights_in(theta, data),
        b=theta[-1],
        cost=cost_at(data, theta),
        r_squared=r_squared_at(data, theta),
        dependent=dependent,
        alpha=descent.alpha.round(),
        steps=steps,
    )
    check_floats_hold(line, exact, data)
    return line


def choose_columns(data: Gram) -> tuple[Basis, list[int]]:
    """The columns that the closed form keeps, and the features that it leaves out."""
    equations, dependent = normal_equations(data)
    return equations.basis, dependent


class ScaledDescent:
    """Descent on the z-scores of a basis, whose first column is the ones. It is in fixed point."""

    def __init__(self, basis: Basis) -> None:
        self.basis = basis
        ones, *features = basis.kept
        count, growth_bits = max(len(features), 1), bit_length(basis.growth)
        # With few features long leaps are cheap, and one of them does the whole job.
        self.gain = LEAST_GAIN + (2 * BITS + growth_bits) // count
        self.bits = bits = self.gain + 3 * growth_bits // 2 + 3 * bit_length(count) + 2 * GUARD_BITS

        self.rows = basis.product(ones, ones, bits)
        self.means = [(basis.product(j, ones, bits) << bits) // self.rows for j in features]
        covariances = [
            [
                basis.product(features[i], features[j], bits)
                - ((self.means[i] * self.means[j] * self.rows) >> (2 * bits))
                for j in range(i + 1)
            ]
            for i in range(len(features))
        ]
        self.scales = [isqrt((1 << (3 * bits)) // row[-1]) for row in covariances]  # 1 / spread
        correlations = [
            [(value * scale_i * scale_j) >> (2 * bits) for value, scale_j in zip(row, self.scales)]
            for row, scale_i in zip(covariances, self.scales)
        ]
        hessian = symmetric(correlations)

        # Converting back from z-scores multiplies an error by up to the largest scale.
        scale_bits = bit_length(max(self.scales, default=1 << bits)) - bits
        wanted = self.gain + scale_bits + bit_length(count**2) + 2

        trace_bits, significant = bits + bit_length(count), wanted + 3 * GUARD_BITS
        smallest, largest = extremes(hessian or [[1 << bits]], trace_bits, significant)
        largest += largest >> (significant - 2)  # round λmax up, as too low a value could diverge
        check_work(count, Ratio(largest, smallest))
        self.alpha = Ratio(2 << bits, smallest + largest)  # the quickest fixed rate [SCALE-6]
        steps = steps_to_gain(wanted, smallest, largest)
        self.leap = Leap(hessian, bits, self.alpha, steps, accuracy=wanted + bit_length(count) + 2)

    def gradient(self, residual: list[int]) -> list[int]:
        """∂J/∂w on z-scores, from the residual of the normal equations."""
        return [
            ((((mean * residual[0]) >> self.bits) - value) * scale) >> self.bits
            for value, mean, scale in zip(residual[1:], self.means, self.scales)
        ]

    def unscale(self, scaled_w: list[int], residual: list[int]) -> list[int]:
        """Convert a move back from z-scores. The intercept comes first: b = ȳ − w·x̄. [SCALE-5]"""
        w = [(value * scale) >> self.bits for value, scale in zip(scaled_w, self.scales)]
        return [(residual[0] << self.bits) // self.rows - (dot(w, self.means) >> self.bits)] + w

    def finish(self) -> tuple[Vector, int]:
        """θ at the minimum, and the number of steps after which its floats stopped changing."""

        def correct(residual: list[int]) -> list[int]:
            _, move = max(self.leap.path(self.gradient(residual)))  # the last point on the path
            return self.unscale(move, residual)

        data = self.basis.data
        position = Refinement(self.basis, data.y)
        leaps = position.rounds(correct, self.bits, self.gain)
        steps, last = 0, [0.0] * data.n + [data.mean(data.y).round()]
        while not position.is_settled():
            count = next(leaps)
            rounded = position.theta().round()
            if rounded != last:
                steps, last = count * self.leap.steps, rounded
        return position.theta(), steps


def steps_to_gain(bits: int, smallest: int, largest: int) -> int:
    """The steps that divide the distance by 2^bits, as each divides it by (κ + 1)/(κ − 1)."""
    least_gain = BITS_PER_CONDITION * Ratio(smallest, largest)
    # Near κ = 1 a step gains far more. The eigenvalues' own errors are well under the guard.
    divisor = (largest + smallest) // (largest - smallest + (1 << GUARD_BITS))
    gain = max(least_gain, Ratio(bit_length(divisor) - 1))
    return (Ratio(bits) / gain).floor() + 1


def check_work(features: int, condition: Ratio) -> None:
    """Refuse a slow descent: log₂κ squarings of n³ products, each slower beyond 100 bits."""
    squarings = condition.exponent()
    work = features**3 * squarings * (100 + squarings) ** 2
    if work > MAX_WORK and condition > Ratio(EASY_CONDITION):
        task = f"descent on {features} features with a scaled condition number of about"
        error = NotConverged(f"{task} 2^{squarings} would take too long: use least_squares")
        error.condition_number = condition.round()
        raise error


if FULL_PYTHON:

    def path(data: Gram) -> Iterator[tuple[int, Theta]]:
        """Points along `fit`'s first leap, from its start: the steps so far, and θ."""
        basis, _ = choose_columns(data)
        descent, start = ScaledDescent(basis), Refinement(basis, data.y)
        residual = start.residual_in_fixed_point(descent.bits)
        for steps, w in descent.leap.path(descent.gradient(residual)):
            yield steps, start.in_own_units(descent.unscale(w, residual), descent.bits).round()

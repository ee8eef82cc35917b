"""Take very many steps of gradient descent at once, by squaring.

Let M = I − αH, and let g be the gradient at the start. The first step moves by −αg, and each later
one by M times the move before it. So if K steps move by d, the next K move by Mᴷ·d. With the
powers M, M², M⁴, …, each product doubles the number of steps taken.
"""

from ._portable import FULL_PYTHON, bit_length
from ._types import Iterator, Matrix
from .exact import Ratio, dot, symmetric


class Leap:
    """At least `steps` steps at once. Rounding adds about 2^-accuracy of the error at the start.

    The Hessian and all vectors are in fixed point, with `bits` bits.
    """

    def __init__(self, hessian: Matrix, bits: int, alpha: Ratio, steps: int, accuracy: int) -> None:
        self.alpha = alpha
        self.places = min(accuracy + bit_length(steps), bits)
        rate = alpha / (1 << (bits - self.places))
        self.step = [[-(rate * value).floor() for value in row] for row in hessian]  # M
        for j, row in enumerate(self.step):
            row[j] += 1 << self.places

        # A squaring halves the matrix-vector products still needed, but costs as much as n/2.
        self.squarings, self.repeats = 0, steps
        while self.repeats > len(hessian) // 2 + 2:
            self.squarings += 1
            self.repeats = (self.repeats + 1) // 2
        self.steps = self.repeats << self.squarings
        # A board has no room to keep the powers, and works them out again for each leap.
        self.kept_powers: list[tuple[Matrix, int]] = list(self.powers()) if FULL_PYTHON else []

    def powers(self) -> Iterator[tuple[Matrix, int]]:
        """M, M², M⁴, …, each with its bits. A squaring may double the error, so it drops a bit."""
        power, places = self.step, self.places
        yield power, places
        for _ in range(self.squarings):
            power, places = squared(power, places + 1), places - 1
            yield power, places

    def path(self, gradient: list[int]) -> Iterator[tuple[int, list[int]]]:
        """Yield the number of steps so far and their total move, starting from this gradient."""
        yield 0, [0] * len(gradient)
        powers = iter(self.kept_powers or self.powers())
        steps, move = 1, [-(self.alpha * slope).floor() for slope in gradient]
        yield steps, move
        for _ in range(self.squarings):
            steps, move = 2 * steps, followed_by(move, next(powers), move)
            yield steps, move
        last_power, total = next(powers), move
        for repeat in range(2, self.repeats + 1):
            total = followed_by(move, last_power, total)
            yield repeat * steps, total


def squared(matrix: Matrix, shift: int) -> Matrix:
    """A symmetric matrix times itself, divided by 2^shift."""
    triangle: Matrix = []
    for i, row in enumerate(matrix):
        triangle.append([dot(row, other) >> shift for other in matrix[: i + 1]])
    return symmetric(triangle)


def followed_by(first: list[int], power: tuple[Matrix, int], second: list[int]) -> list[int]:
    """first + Mᴷ·second: K steps that move by `first`, then steps that alone move by `second`."""
    matrix, places = power
    return [value + (dot(row, second) >> places) for value, row in zip(first, matrix)]

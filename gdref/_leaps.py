"""Take very many steps of gradient descent at once, by squaring.

Let M = I − αH, and let g be the gradient at the start. The first step moves by −αg, and each later
one by M times the move before it. So if K steps move by d, the next K move by Mᴷ·d. Squaring M
k times gives the powers that double K from 1 to 2ᵏ.
"""

from ._portable import bit_length
from ._types import Iterator, Matrix
from .exact import Ratio, dot, symmetric


class Leap:
    """A run of at least the steps wanted, which is right to `accuracy` bits of its start's error.

    The Hessian and all vectors are in fixed point, with `bits` bits.
    """

    def __init__(self, hessian: Matrix, bits: int, alpha: Ratio, steps: int, accuracy: int) -> None:
        self.alpha = alpha
        # A rounding error doubles at each squaring, so each later power can spare a bit.
        places = min(accuracy + bit_length(steps), bits)
        rate = alpha / (1 << (bits - places))
        power = [[-(rate * value).floor() for value in row] for row in hessian]
        for j, row in enumerate(power):
            row[j] += 1 << places
        self.powers = [(power, places)]

        # A squaring costs n/2 products with a vector, and halves those that a few leaps need.
        self.repeats = steps
        while self.repeats > len(hessian) // 2 + 2:
            power = squared(power, places + 1)
            places -= 1
            self.powers.append((power, places))
            self.repeats = (self.repeats + 1) // 2
        self.steps = self.repeats << (len(self.powers) - 1)

    def path(self, gradient: list[int]) -> Iterator[tuple[int, list[int]]]:
        """The steps so far and their whole move, from a start with this gradient."""
        yield 0, [0] * len(gradient)
        steps, move = 1, [-(self.alpha * slope).floor() for slope in gradient]
        yield steps, move
        for power in self.powers[:-1]:
            steps, move = 2 * steps, followed_by(move, power, move)
            yield steps, move
        total = move
        for repeat in range(2, self.repeats + 1):
            total = followed_by(move, self.powers[-1], total)
            yield repeat * steps, total

    def end(self, gradient: list[int]) -> list[int]:
        _, move = max(self.path(gradient))
        return move


def squared(matrix: Matrix, shift: int) -> Matrix:
    """A symmetric matrix times itself, over 2^shift."""
    return symmetric(
        [[dot(row, other) >> shift for other in matrix[: i + 1]] for i, row in enumerate(matrix)]
    )


def followed_by(first: list[int], power: tuple[Matrix, int], second: list[int]) -> list[int]:
    """The move of K steps and then of some more, given Mᴷ and each part's move from the start."""
    matrix, places = power
    return [value + (dot(row, second) >> places) for value, row in zip(first, matrix)]

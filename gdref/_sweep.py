"""Whether sequential sweeps fail to settle, past the bound below which they surely do. [SEQ-2]

A sweep multiplies the error by a matrix G, and so it does the move from one sweep to the next. The
moves die away exactly when every eigenvalue is under 1 in size, or is the 1 of a dependent column,
which moves nothing. So this follows the move from an arbitrary start, in fixed point.
"""

from ._gram import Gram
from ._portable import bit_length
from ._types import Iterator, Matrix
from .exact import Ratio, dot, symmetric

DECISIVE_BITS = 64  # moves that shrink or grow by this much have settled, or have diverged
SQUARINGS = 96  # moves that last for 2⁹⁶ sweeps are on the boundary; a float α is never that near
GUARD_BITS = 24
PRIME = 2**61 - 1  # powers modulo this make a start that no eigenvector of real data misses


def sweep_grows(data: Gram, rate: Ratio) -> bool:
    """Whether the sweep for αH = rate·XᵀX has an eigenvalue of size 1 or more."""
    diagonal = [rate * data.dot(j, j) for j in range(data.y)]
    determinant = Ratio(1)  # of G, and so the product of its eigenvalues
    for entry in diagonal:
        determinant *= Ratio(1) - entry
    if abs(determinant.top) >= determinant.bottom:
        return True

    # Large entries can swell a move for a while, and cancel, with no lasting growth.
    swell = 2 * max(diagonal).exponent()
    bits = SQUARINGS + DECISIVE_BITS + GUARD_BITS + 2 * swell
    scaled = symmetric(
        [[(rate * data.dot(i, j)).floor(bits) for j in range(i + 1)] for i in range(data.y)]
    )
    start = [(((j + 2) ** 99 % PRIME) << bits) // PRIME for j in range(data.y)]
    first = [new - old for new, old in zip(swept(start, scaled, bits), start)]
    grown = max(size_of(first), bits) + DECISIVE_BITS + swell
    for move in later_moves(first, scaled, bits):
        if not bits - DECISIVE_BITS < size_of(move) < grown:
            return size_of(move) >= grown
    return True


def size_of(move: list[int]) -> int:
    return bit_length(max(map(abs, move)))


def swept(error: list[int], scaled: Matrix, bits: int) -> list[int]:
    """G·error"""
    error = error.copy()
    for j, row in enumerate(scaled):
        error[j] -= dot(row, error) >> bits
    return error


def later_moves(move: list[int], scaled: Matrix, bits: int) -> Iterator[list[int]]:
    """Single sweeps first, for the price of one squaring, since they decide most cases."""
    n = len(move)
    for _ in range(n):
        move = swept(move, scaled, bits)
        yield move
    columns = [
        swept([1 << bits if j == k else 0 for j in range(n)], scaled, bits) for k in range(n)
    ]
    for _ in range(SQUARINGS):
        rows = list(zip(*columns))
        for _ in range(n // 4 + 1):  # a quarter of a squaring's work, which may spare several
            move = [dot(row, move) >> bits for row in rows]
            yield move
        columns = [[dot(row, column) >> bits for row in rows] for column in columns]

"""The smallest and largest eigenvalue of a matrix, in ints so that every interpreter agrees."""

from ._portable import isqrt
from ._types import Matrix
from .exact import dot


def extremes(matrix: Matrix, bits: int, significant: int) -> tuple[int, int]:
    """λmin and λmax, to `significant` bits, give or take about n². Neither is ever 0.

    The matrix must be positive semi-definite, with a trace of at most 2^bits.
    """
    bands = tridiagonal(matrix, bits)
    return bisect(bands, 0, bits, significant), bisect(bands, len(matrix) - 1, bits, significant)


def trace(matrix: Matrix) -> int:
    return sum(row[j] for j, row in enumerate(matrix))


def tridiagonal(matrix: Matrix, bits: int) -> list[tuple[int, int]]:
    """A tridiagonal matrix with the same eigenvalues, by Householder's reflections.

    Each of its rows is given as the diagonal entry, and the square of the entry to its left.
    """
    rounding = len(matrix) ** 2
    bands: list[tuple[int, int]] = []
    square = 0
    while trace(matrix) > rounding:
        entry, *below = matrix[0]
        bands.append((entry, square))
        square = dot(below, below)
        matrix = [row[1:] for row in matrix[1:]]
        if square:
            # This reflection zeroes the column below the entry, except for its first element.
            below[0] += isqrt(square) if below[0] > 0 else -isqrt(square)
            reflect(matrix, below, bits)
    return bands + [(0, 0)] * len(matrix)  # the rest is zero, as with more features than rows


def reflect(matrix: Matrix, v: list[int], bits: int) -> None:
    """Replace A with P·A·P for the reflection P = I − 2vvᵀ/vᵀv. That is A − v·qᵀ − q·vᵀ."""
    length = dot(v, v)
    p = [(dot(row, v) << (bits + 1)) // length for row in matrix]
    along = dot(p, v)
    q = [p_i - along * v_i // length for p_i, v_i in zip(p, v)]
    for row, v_i, q_i in zip(matrix, v, q):
        row[:] = [a - ((v_i * q_j + q_i * v_j) >> bits) for a, v_j, q_j in zip(row, v, q)]


def bisect(bands: list[tuple[int, int]], rank: int, bits: int, significant: int) -> int:
    """The eigenvalue that has `rank` others below it. Find its leading bit, and then the rest."""
    leading, too_high = 0, bits + 1
    while too_high - leading > 1:
        middle = (leading + too_high) // 2
        if count_below(bands, 1 << middle) <= rank:
            leading = middle
        else:
            too_high = middle
    found = 1 << leading
    for place in range(leading - 1, max(leading - significant, -1), -1):
        if count_below(bands, found + (1 << place)) <= rank:
            found += 1 << place
    return found


def count_below(bands: list[tuple[int, int]], guess: int) -> int:
    """The number of eigenvalues below the guess, which is that of A − guess·I's negative pivots."""
    pivot, below = 1, 0
    for entry, square in bands:
        pivot = (entry - guess - square // pivot) or 1
        if pivot < 0:
            below += 1
    return below

"""The test in _possible.py for many features, where exact elimination would take hours.

This one works in fixed point. It passes all sums that rows can have, and any that miss them by a
tiny share of their last unit. docs/arithmetic.md has the error bounds. Boards never load it.
"""

from math import isqrt

from ._types import Matrix
from .exact import dot, symmetric

MANY_COLUMNS = 12  # ten features, the ones and y
FINE_BITS = 64  # the tolerance is this many bits below the sums' last unit
USUAL_GROWTH_BITS = 64  # how far rounding errors may grow, on the first and quicker try
WORST_GROWTH_BITS = 3  # how far they can grow at most, for each column


def is_nearly_possible(triangle: Matrix, m: int) -> bool:
    sums = symmetric(triangle)
    worst = WORST_GROWTH_BITS * len(sums)
    return has_factor(sums, m, USUAL_GROWTH_BITS) or (
        worst > USUAL_GROWTH_BITS and has_factor(sums, m, worst)
    )


def has_factor(sums: Matrix, m: int, growth_bits: int) -> bool:
    """Whether the sums are nearly L·Lᵀ, for an L of at most m columns.

    This is Cholesky's method. Taking the largest pivot first keeps its errors small.
    """
    length_bits = max(row[j] for j, row in enumerate(sums)).bit_length() // 2 + 1
    shift = 2 * (length_bits + growth_bits + FINE_BITS)
    tolerance = 1 << (shift - FINE_BITS)
    factor: dict[int, list[int]] = {j: [] for j in range(len(sums))}  # L's unfinished rows
    diagonal = {j: row[j] << shift for j, row in enumerate(sums)}  # what they leave of the squares

    def unexplained(i: int, j: int) -> int:
        return (sums[i][j] << shift) - dot(factor[i], factor[j])

    for _ in range(min(m, len(sums))):
        pivot = max(diagonal, key=diagonal.__getitem__)
        if diagonal[pivot] <= tolerance:
            break
        root = isqrt(diagonal.pop(pivot))
        for j in diagonal:
            factor[j].append(unexplained(j, pivot) // root)
            diagonal[j] -= factor[j][-1] ** 2
    return all(
        abs(unexplained(i, j)) <= 2 * tolerance for i in diagonal for j in diagonal if j <= i
    )

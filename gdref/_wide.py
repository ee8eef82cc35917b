"""The test in _possible.py for many features, where exact elimination would take hours.

It finds the independent columns modulo a prime, and then tests those in fixed point.
docs/arithmetic.md has the reasons. Boards never load this module.
"""

from math import isqrt

from ._types import Matrix, Optional
from .exact import dot

MANY_COLUMNS = 12  # ten features, the ones and y
RANK_PRIME = 3**67 + 230  # a prime near 10³², far from any power of 2 or of 10
FIRST_FACTOR_BITS = 64
ROUNDING_PER_COLUMN = 8  # each column's rounding moves an eigenvalue by fewer last places than this


def is_wide_possible(triangle: Matrix, m: int) -> bool:
    kept = independent_columns(triangle)
    if kept is None or len(kept) > m:
        return False
    core = [[triangle[i][j] for j in kept if j <= i] for i in kept]
    margin, bits = ROUNDING_PER_COLUMN * len(core), FIRST_FACTOR_BITS
    # No eigenvalue of independent columns is 0, so with enough bits the smallest one's sign shows.
    while not has_factor(core, -margin, bits):
        if not has_factor(core, margin, bits):
            return False
        bits *= 2
    return True


def independent_columns(triangle: Matrix) -> Optional[list[int]]:
    """The columns with a pivot in elimination, or None if a zero pivot's row is not all zeros."""
    kept: list[int] = []
    inverses: list[int] = []  # of the pivots
    lower: Matrix = [[] for _ in triangle]
    for j in range(len(triangle)):
        weights = [value * inverse % RANK_PRIME for value, inverse in zip(lower[j], inverses)]
        column = [
            (row[j] - dot(done, weights)) % RANK_PRIME for row, done in zip(triangle[j:], lower[j:])
        ]
        if column[0]:
            kept.append(j)
            inverses.append(pow(column[0], -1, RANK_PRIME))
            for done, value in zip(lower[j:], column):
                done.append(value)
        elif any(column):
            return None
    return kept


def has_factor(triangle: Matrix, nudge: int, bits: int) -> bool:
    """Whether Cholesky's method succeeds, once `nudge` last places are added to the diagonal."""
    sizes = [(row[-1].bit_length() + 1) // 2 for row in triangle]  # to scale the diagonal to 1
    lower: Matrix = []
    for row, size in zip(triangle, sizes):
        *products, square = [(v << (2 * bits)) >> (size + other) for v, other in zip(row, sizes)]
        new: list[int] = []
        for product, earlier in zip(products, lower):
            new.append((product - dot(new, earlier)) // earlier[-1])
        pivot = square + (nudge << bits) - dot(new, new)
        if pivot <= 0:
            return False
        lower.append(new + [isqrt(pivot)])
    return True

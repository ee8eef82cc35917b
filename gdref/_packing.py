"""The dot product of every pair of columns. It is all the work of summing up wide data.

Python spends longer on starting a multiplication than on its digits. So several entries of a row
are packed side by side into one int, and one multiplication gives many products.
"""

from ._portable import bit_length
from ._types import Matrix
from .exact import dot

FEW_COLUMNS = 4  # with no more, packing does not pay
SLOTS = 24  # entries in one int; with more, the packing itself grows dear


def products(columns: Matrix) -> Matrix:
    """Entry [i][j] is the dot product of columns i and j, for j up to i."""
    size = len(columns)
    if size <= FEW_COLUMNS:
        return [[dot(columns[i], columns[j]) for j in range(i + 1)] for i in range(size)]

    # The widest columns go first, so that a slot need only hold its own square, and a sign.
    widths = [bit_length(max(map(abs, column)) ** 2 * len(column)) + 1 for column in columns]
    order = sorted(range(size), key=lambda j: -widths[j])
    sums = [[0] * (i + 1) for i in range(size)]
    for first in range(0, size, SLOTS):
        packed = [0] * len(columns[0])
        held: list[int] = []
        for i in order[first:]:
            if len(held) < SLOTS:
                width = widths[i]
                packed = [(row << width) + top for row, top in zip(packed, columns[i])]
                held.insert(0, i)
            total = dot(packed, columns[i])
            for j in held:
                rest = ((total >> (widths[j] - 1)) + 1) >> 1  # the nearest, as slots have signs
                product = total - (rest << widths[j])
                if j <= i:
                    sums[i][j] = product
                else:
                    sums[j][i] = product
                total = rest
    return sums

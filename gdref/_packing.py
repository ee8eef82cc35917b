"""The dot product of every pair of columns, which is most of the work of summing wide data.

Python spends longer on starting a multiplication than on its digits. So several entries of a row
are packed side by side into one int, and one multiplication gives many products. Boards
never load this module.
"""

from ._types import Matrix
from .exact import dot

FEW_COLUMNS = 4  # with this many or fewer, packing saves no time
SLOTS = 24  # entries in one int; with more, the packing itself takes too long


def products(columns: Matrix, square_bits: list[int]) -> tuple[Matrix, list[int]]:
    """The dot product [i][j] of columns i and j, for j up to i, and the sum of each column.

    Each column's sum of squares must be below 2^square_bits, for its entry in that list.
    """
    size = len(columns)
    if size == 2:
        return products_of_two(columns[0], columns[1], max(square_bits))
    if size <= FEW_COLUMNS:
        dots = [[dot(columns[i], columns[j]) for j in range(i + 1)] for i in range(size)]
        return dots, list(map(sum, columns))

    # With the widest columns first, no product in a slot exceeds that column's own square.
    widths = [bits + 1 for bits in square_bits]
    order = sorted(range(size), key=lambda j: -widths[j])
    dots, sums = [[0] * (i + 1) for i in range(size)], [0] * size
    for first in range(0, size, SLOTS):
        packed = columns[order[first]]
        held = [order[first]]  # the columns in the slots, from the lowest slot up
        for i in order[first:]:
            if len(held) < SLOTS and i not in held:
                width = widths[i]
                packed = [(row << width) + top for row, top in zip(packed, columns[i])]
                held.insert(0, i)
            for j, product in zip(held, slots(dot(packed, columns[i]), [widths[j] for j in held])):
                dots[max(i, j)][min(i, j)] = product
        for j, total in zip(held, slots(sum(packed), [widths[j] for j in held])):
            sums[j] = total
    return dots, sums


def products_of_two(xs: list[int], ys: list[int], square_bits: int) -> tuple[Matrix, list[int]]:
    """Pack x and y into one int. Its square then holds x², 2xy and y² in three slots."""
    width = square_bits + 2  # for the factor 2 and a sign
    packed = [(x << width) + y for x, y in zip(xs, ys)]
    yy, twice_xy, xx = slots(dot(packed, packed), [width] * 3)
    y_sum, x_sum = slots(sum(packed), [width] * 2)
    return [[xx], [twice_xy // 2, yy]], [x_sum, y_sum]


def slots(packed: int, widths: list[int]) -> list[int]:
    """The signed numbers in the slots, from the lowest up."""
    values: list[int] = []
    for width in widths:
        rest = ((packed >> (width - 1)) + 1) >> 1  # the nearest, not the floor
        values.append(packed - (rest << width))
        packed = rest
    return values

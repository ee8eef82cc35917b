"""Tell whether some rows could have the sums that are left after a removal. [ROUND-5]

m rows can have a matrix of sums of products just when it is positive semi-definite, with a rank of
at most m. A negative count or variance breaks that rule, and so does a correlation above 1.
"""

from ._portable import FULL_PYTHON, TYPE_CHECKING
from ._types import Matrix

if TYPE_CHECKING or FULL_PYTHON:
    from ._wide import MANY_COLUMNS, is_wide_possible


def is_possible(triangle: Matrix, m: int) -> bool:
    """Whether m rows can have these sums, by Bareiss's elimination. Its divisions are exact."""
    if FULL_PYTHON and len(triangle) > MANY_COLUMNS:
        return is_wide_possible(triangle, m)
    rank, divisor = 0, 1
    while triangle:
        triangle, last = triangle[:-1], triangle[-1]
        pivot = last[-1]
        if pivot > 0:
            triangle = [
                [(pivot * value - a * b) // divisor for value, b in zip(row, last)]
                for row, a in zip(triangle, last)
            ]
            rank, divisor = rank + 1, pivot
        elif any(last):  # a sum of squares is negative, or a column of zeros has a product
            return False
    return rank <= m


def is_each_feature_possible(triangle: Matrix, m: int) -> bool:
    """The same for each feature alone with the ones and y, which is quick enough for every row."""
    ones, y = triangle[-2:]
    for j, row in enumerate(triangle[:-2]):
        if not is_possible([[row[j]], [ones[j], ones[-1]], [y[j], y[-2], y[-1]]], m):
            return False
    return True

"""Tell whether some rows could have the sums that are left after a removal. [ROUND-5]

A matrix can be the sums of products of m rows if and only if it is positive semi-definite, with a
rank of at most m. A negative count or variance breaks that rule, as does a correlation above 1.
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
        elif any(last):  # a sum of squares is negative, or zeros have a nonzero product
            return False
    return rank <= m


def is_each_feature_possible(triangle: Matrix, m: int) -> bool:
    """Test each feature separately, with the ones and y. That is quick enough for every removal."""
    ones, y = triangle[-2:]
    for j, row in enumerate(triangle[:-2]):
        if not is_possible([[row[j]], [ones[j], ones[-1]], [y[j], y[-2], y[-1]]], m):
            return False
    return True

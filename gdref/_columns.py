"""The caller's data as exact columns. [INPUT-1]"""

from math import isfinite

from ._inputs import MAX_NUMBER_BITS, as_exact
from ._portable import FULL_PYTHON, TYPE_CHECKING
from ._tables import as_list, check_same_length, is_flat, transposed
from ._types import Any, Optional, Sequence
from .errors import InvalidInput
from .exact import Vector, from_floats, from_ratios

if TYPE_CHECKING or FULL_PYTHON:
    from ._foreign import exact_at_once

FLOATS, INTS = {float}, {int}  # the types of a plain column


class Column(Vector):
    """It keeps the caller's values and their types, which tell how they were rounded."""

    def __init__(self, exact: Vector, kinds: set[type], values: Sequence[Any]) -> None:
        self.tops, self.bottom = exact.tops, exact.bottom
        self.kinds = kinds
        self.values = values


def as_column(values: Sequence[Any], place: str, first_row: int = 0) -> Column:
    """`place` names a value in an error, with {} for its row."""
    kinds = set(map(type, values))
    exact: Optional[Vector] = None
    if kinds == FLOATS and isfinite(sum(values)):
        exact = from_floats(values)
    elif kinds == INTS and max(map(abs, values)) >> MAX_NUMBER_BITS == 0:
        exact = Vector(list(values))
    elif FULL_PYTHON:
        exact = exact_at_once(values, kinds)
    if exact is None:
        exact = from_ratios([as_exact(v, place, i) for i, v in enumerate(values, first_row)])
    return Column(exact, kinds, values)


def decimal_column(tops: list[int], bottom: int) -> Column:
    """Numbers that were written out in decimal digits. The whole ones carry no rounding."""
    return Column(Vector(tops, bottom), {int if bottom == 1 else str}, values=())


def columns_of(rows: Sequence[Any], name: str, n: int, first_row: int) -> list[Column]:
    """The n columns of the rows. If n is 0, there are as many as the first row has."""
    if not rows:
        raise InvalidInput(name + " has no rows")
    if n <= 1 and is_flat(rows):
        return [as_column(rows, name + " row {}", first_row)]
    return [
        as_column(values, name + " row {}, column " + str(j), first_row)
        for j, values in enumerate(transposed(rows, name, n, first_row))
    ]


def as_columns(xs: Any, n: int = 0) -> list[Column]:
    return columns_of(as_list(xs, "xs"), "xs", n, first_row=0)


def as_data(xs: Any, ys: Any, n: int = 0, first_row: int = 0) -> list[Column]:
    """The feature columns, and then the target column."""
    rows, targets = as_list(xs, "xs"), as_list(ys, "ys")
    check_same_length(rows, targets, first_row)
    return columns_of(rows, "xs", n, first_row) + columns_of(targets, "ys", 1, first_row)


def shaped_like(rows: Sequence[Any], columns: list[Vector]) -> list[Any]:
    """The columns as floats: a flat list if the rows are flat, or else rows."""
    rounded = [column.round() for column in columns]
    return rounded[0] if is_flat(rows) else list(map(list, zip(*rounded)))

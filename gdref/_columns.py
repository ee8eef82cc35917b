"""Convert the caller's data to integers, so that a formula runs on them with no rounding."""

from math import isfinite

from ._inputs import (
    as_exact,
    as_list,
    as_numbers,
    as_row,
    as_rows,
    check_same_length,
    is_flat,
    refusal,
    transposed,
)
from ._portable import FULL_PYTHON, TYPE_CHECKING, nearest_each
from ._types import Any, Matrix, Optional, Sequence
from .errors import InvalidInput
from .exact import MAX_NUMBER_BITS, Ratio, Vector, from_floats, from_ratios, lcm

if TYPE_CHECKING or FULL_PYTHON:
    from ._labels import column_labels
    from ._numbers import exact_at_once

FLOATS, INTS = {float}, {int}  # the types of a plain column


class Column(Vector):
    """An exact column. It also keeps the original values, whose types say how they were rounded."""

    def __init__(self, exact: Vector, kinds: set[type], values: Sequence[Any]) -> None:
        self.tops, self.bottom = exact.tops, exact.bottom
        self.kinds = kinds
        self.values = values


def as_column(values: Sequence[Any], place: str, first_row: int = 0) -> Column:
    """`place` describes a value in an error message, such as "xs row {}"."""
    kinds = set(map(type, values))
    exact: Optional[Vector] = None
    if kinds == FLOATS and isfinite(sum(values)):
        exact = from_floats(values)
    elif kinds == INTS and (max(map(abs, values)) >> MAX_NUMBER_BITS) == 0:
        exact = Vector(list(values))
    elif FULL_PYTHON:
        exact = exact_at_once(values, kinds)
    if exact is None:
        exact = from_ratios([as_exact(v, place, i) for i, v in enumerate(values, first_row)])
    return Column(exact, kinds, values)


def columns_of(rows: Sequence[Any], name: str, n: int, first_row: int) -> list[Column]:
    """The n columns of the rows. If n is 0, there are as many as the first row has."""
    if not rows:
        raise InvalidInput(name + " has no rows")
    if n <= 1 and is_flat(rows):
        return [as_column(rows, name + " row {}", first_row)]
    columns = transposed(rows, name, n, first_row)
    labels = column_labels(rows, len(columns)) if FULL_PYTHON else range(len(columns))
    return [
        as_column(values, name + " row {}, column " + str(label), first_row)
        for label, values in zip(labels, columns)
    ]


def as_columns(rows: Sequence[Any], n: int = 0) -> list[Column]:
    """The columns of xs. The commands may pass exact columns, which are used as they are."""
    if FULL_PYTHON and rows and type(rows[0]) is Column:
        return list(rows)
    return columns_of(rows, "xs", n, first_row=0)


def as_data(
    rows: Sequence[Any], targets: Sequence[Any], n: int = 0, first_row: int = 0
) -> list[Column]:
    """The feature columns, and then the target column."""
    check_same_length(rows, targets, first_row)
    return columns_of(rows, "xs", n, first_row) + columns_of(targets, "ys", 1, first_row)


def shaped_like(rows: Sequence[Any], columns: list[Vector]) -> list[Any]:
    """The columns as floats, laid out as `rows` was: as rows, as a flat list or as columns."""
    rounded = [column.round() for column in columns]
    if FULL_PYTHON and type(rows[0]) is Column:
        return rounded
    return rounded[0] if is_flat(rows) else list(map(list, zip(*rounded)))


class WholeNumbers:
    """xs, ys, w and b as ints, in the small units that hypothesis.py describes."""

    def __init__(
        self, columns: Matrix, per_x: list[int], w: Any, b: Any, y: Optional[Vector]
    ) -> None:
        weights = as_column(as_numbers(w, "w", len(columns)), "w[{}]")
        intercept = as_exact(b, "b")
        per_term = [weights.bottom * count for count in per_x]
        per_y = lcm(per_term + [intercept.bottom, y.bottom if y else 1])
        self.per_x = per_x
        self.y_unit = Ratio(1, per_y)
        self.m = len(columns[0])
        self.columns = columns
        self.xs = zip(*columns)  # the rows, which can be iterated only once
        self.ys = y.over(per_y) if y else []
        self.w = [top * (per_y // count) for top, count in zip(weights.tops, per_term)]
        self.b = intercept.top * (per_y // intercept.bottom)

    def x_unit(self, j: int) -> Ratio:
        return Ratio(1, self.per_x[j])

    def times_y_unit(self, values: list[int]) -> list[float]:
        """Each value · y_unit, rounded once."""
        return nearest_each(values, self.y_unit.bottom)


def whole_problem(xs: Any, ys: Any, w: Any, b: Any) -> WholeNumbers:
    *columns, y = as_data(as_rows(xs, w, ys), as_list(ys, "ys"))
    return WholeNumbers([x.tops for x in columns], [x.bottom for x in columns], w, b, y)


def whole_model(xs: Any, w: Any, b: Any) -> WholeNumbers:
    """Like `whole_problem`, for a prediction, which has no targets."""
    rows = as_rows(xs, w)
    has_names = type(rows) is not list  # read those by column, so that errors can name the column
    row = as_row(rows[0]) if len(rows) == 1 and not has_names else None
    if row:  # a single row converts far more quickly as one vector than as n columns
        x = as_column(row, "xs row 0, column {}")
        return WholeNumbers([[top] for top in x.tops], [x.bottom] * len(x.tops), w, b, None)
    weights = as_row(w)
    if len(rows) == len(weights) > 1 and is_flat(rows):
        raise refusal("xs", "a list of rows, even for one row", rows)
    columns = as_columns(rows)
    return WholeNumbers([x.tops for x in columns], [x.bottom for x in columns], weights, b, None)

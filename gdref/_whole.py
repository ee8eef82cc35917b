"""Restate a problem in whole numbers, so that a formula over plain lists runs with no rounding."""

from ._columns import as_column, as_data, columns_of
from ._inputs import as_exact, refusal
from ._portable import nearest_each
from ._tables import as_list, as_numbers, as_row, is_flat
from ._types import Any, Ints, Iterable, Matrix, Optional
from .exact import Ratio, Vector, lcm


class WholeNumbers:
    """xs, ys, w and b in units so small that each is an int, as money is in cents.

    Feature j counts x_unit(j). The targets, b and so every prediction and error count y_unit.
    """

    def __init__(
        self, columns: Matrix, per_x: list[int], w: Any, b: Any, y: Optional[Vector]
    ) -> None:
        weights = as_column(as_numbers(w, "w", len(columns)), "w[{}]")
        intercept = as_exact(b, "b")
        per_term = [weights.bottom * count for count in per_x]
        self._per_x = per_x
        self._per_y = per_y = lcm(per_term + [intercept.bottom, y.bottom if y else 1])
        self.m = len(columns[0])
        self.columns = columns
        self.ys = y.over(per_y) if y else []
        self.w = [top * (per_y // count) for top, count in zip(weights.tops, per_term)]
        self.b = intercept.top * (per_y // intercept.bottom)

    @property
    def xs(self) -> Iterable[Ints]:
        """The rows, one at a time."""
        return zip(*self.columns)

    @property
    def y_unit(self) -> Ratio:
        return Ratio(1, self._per_y)

    def x_unit(self, j: int) -> Ratio:
        return Ratio(1, self._per_x[j])

    def times_y_unit(self, values: list[int]) -> list[float]:
        """Each value · y_unit, rounded once."""
        return nearest_each(values, self._per_y)


def whole_problem(xs: Any, ys: Any, w: Any, b: Any) -> WholeNumbers:
    *columns, y = as_data(xs, ys)
    return WholeNumbers([x.tops for x in columns], [x.bottom for x in columns], w, b, y)


def whole_model(xs: Any, w: Any, b: Any) -> WholeNumbers:
    """The same with no targets."""
    rows = as_list(xs, "xs")
    row = as_row(rows[0]) if len(rows) == 1 else None
    if row:  # as in a sampling loop: one vector is far quicker than a column for each feature
        x = as_column(row, "xs row 0, column {}")
        return WholeNumbers([[top] for top in x.tops], [x.bottom] * len(x.tops), w, b, None)
    weights = as_row(w)
    if len(rows) == len(weights) > 1 and is_flat(rows):
        raise refusal("xs", "a list of rows, even for one row", rows)
    columns = columns_of(rows, "xs", 0, first_row=0)
    return WholeNumbers([x.tops for x in columns], [x.bottom for x in columns], weights, b, None)

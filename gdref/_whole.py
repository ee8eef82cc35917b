"""Restate a problem in whole numbers, so that a formula over plain lists runs with no rounding."""

from ._columns import as_columns, as_data
from ._inputs import refusal
from ._portable import nearest_each
from ._tables import as_exact_theta, as_list, as_row, is_flat
from ._types import Any, Ints, Iterable, Sequence
from .exact import Ratio, Vector, from_ratios, lcm


class WholeNumbers:
    """xs, ys, w and b in units so small that each is an int, as money is in cents.

    Feature j counts x_units[j]. The targets, b and so every prediction and error count y_unit.
    """

    def __init__(self, columns: Sequence[Vector], y: Vector, w: Any, b: Any) -> None:
        *weights, intercept = as_exact_theta(w, b, len(columns))
        theta = from_ratios([w_j / x.bottom for w_j, x in zip(weights, columns)] + [intercept])
        self._per_y = lcm((theta.bottom, y.bottom))
        self._bottoms = [x.bottom for x in columns]
        self.m = len(columns[0])
        self.columns = [x.tops for x in columns]
        self.ys = y.over(self._per_y)
        *self.w, self.b = theta.over(self._per_y)

    @property
    def xs(self) -> Iterable[Ints]:
        """The rows, one at a time."""
        return zip(*self.columns)

    @property
    def x_units(self) -> list[Ratio]:
        return [Ratio(1, bottom) for bottom in self._bottoms]

    @property
    def y_unit(self) -> Ratio:
        return Ratio(1, self._per_y)

    def times_y_unit(self, values: list[int]) -> list[float]:
        """Each value · y_unit, rounded once."""
        return nearest_each(values, self._per_y)


def whole_problem(xs: Any, ys: Any, w: Any, b: Any) -> WholeNumbers:
    *columns, y = as_data(xs, ys)
    return WholeNumbers(columns, y, w, b)


def whole_model(xs: Any, w: Any, b: Any) -> WholeNumbers:
    """The same with no targets."""
    rows, weights = as_list(xs, "xs"), as_row(w)
    if len(rows) == len(weights) > 1 and is_flat(rows):
        raise refusal("xs", "a list of rows, even for one row", rows)
    return WholeNumbers(as_columns(rows), Vector([]), weights, b)

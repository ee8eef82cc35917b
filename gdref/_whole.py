"""Restate a problem in whole numbers, so that a formula over plain lists runs with no rounding."""

from ._columns import as_columns, as_data
from ._portable import nearest_each
from ._tables import as_exact_theta
from ._types import Any, Ints, Sequence
from .exact import Ratio, Vector, from_ratios, lcm


class WholeNumbers:
    """xs, ys, w and b in units so small that each is an int, as money is in cents.

    Feature j counts x_units[j]. The targets, b and so every prediction and error count y_unit.
    """

    def __init__(self, columns: Sequence[Vector], y: Vector, w: Any, b: Any) -> None:
        *weights, intercept = as_exact_theta(w, b, len(columns))
        theta = from_ratios([w_j / x.bottom for w_j, x in zip(weights, columns)] + [intercept])
        self._per_y = lcm((theta.bottom, y.bottom))
        self._columns = columns
        self.xs: Sequence[Ints] = list(zip(*[x.tops for x in columns]))
        self.ys = y.over(self._per_y)
        *self.w, self.b = theta.over(self._per_y)

    @property
    def x_units(self) -> list[Ratio]:
        return [Ratio(1, x.bottom) for x in self._columns]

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
    return WholeNumbers(as_columns(xs), Vector([]), w, b)

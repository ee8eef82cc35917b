"""Feature scaling: x′ = (x − center) / spread, so that descent needs fewer steps.

Here x is a whole column, held exactly as a `Vector`. Arithmetic on it goes entry by entry.
"""

from ._columns import as_columns, shaped_like
from ._inputs import as_count, as_exact, as_ratios, as_rows, refusal, weights_in
from ._scales import Scales
from ._types import Any, Callable, Number, Numbers, Rows
from .exact import Ratio, Vector, from_ratios


def z_score(xs: Rows, *, ddof: int = 0) -> "Scaler":
    """center = mean, spread = √(Σ (x − mean)² / (m − ddof)). [SCALE-1]

    >>> z_score([2, 4, 4, 4, 5, 5, 7, 9]).transform([1, 5, 9])
    [-2.0, 0.0, 2.0]
    """
    ddof = as_count(ddof, "ddof")

    def standard_deviation(x: Vector) -> Ratio:
        m, deviations = len(x), x - x.mean()
        if ddof >= m:
            raise refusal("ddof", "below the number of rows", ddof)
        return (deviations.dot(deviations) / (m - ddof)).sqrt()  # fine enough to round correctly

    return scaler_for(xs, lambda x: (x.mean(), standard_deviation(x)))


def min_max(xs: Rows) -> "Scaler":
    """center = min, spread = max − min. [SCALE-2]

    >>> min_max([10, 20, 50]).transform([10, 20, 50])
    [0.0, 0.25, 1.0]
    """
    return scaler_for(xs, lambda x: (x.min(), x.max() - x.min()))


def mean_normalization(xs: Rows) -> "Scaler":
    """center = mean, spread = max − min. [SCALE-3]

    >>> mean_normalization([10, 30, 50]).transform([10, 30, 50])
    [-0.5, 0.0, 0.5]
    """
    return scaler_for(xs, lambda x: (x.mean(), x.max() - x.min()))


def scaler_for(xs: Rows, center_and_spread: Callable[[Vector], tuple[Ratio, Ratio]]) -> "Scaler":
    """Measure each column. A constant one gets a spread of 1, so it scales to zeros. [SCALE-4]"""
    rows = as_rows(xs)
    scales = map(center_and_spread, as_columns(rows))
    return Scaler._measured(rows, [(center, spread or Ratio(1)) for center, spread in scales])


class Scaler(Scales):
    """The centre and spread of each column of one data set, to be applied to any rows.

    `z_score`, `min_max` and `mean_normalization` make one. So does the call that it prints.

    >>> Scaler(centers=[10.0], spreads=[40.0]).transform([20, 50])
    [0.25, 1.0]
    """

    def transform(self, xs: Rows) -> list[Any]:
        """x′ = (x − center) / spread, rounded once, in the shape of xs."""
        rows = as_rows(xs, self)
        columns = zip(as_columns(rows, len(self._exact)), self._exact)
        return shaped_like(rows, [(x - center) / spread for x, (center, spread) in columns])

    def inverse_transform(self, xs: Rows) -> list[Any]:
        """x = x′ · spread + center [SCALE-5]"""
        rows = as_rows(xs, self)
        columns = zip(as_columns(rows, len(self._exact)), self._exact)
        return shaped_like(rows, [x * spread + center for x, (center, spread) in columns])

    def unscale(self, w: Numbers, b: Number) -> tuple[list[float], float]:
        """A line (w′, b′) on scaled features, in the data's own units. [SCALE-5]

        wⱼ = w′ⱼ / spreadⱼ  and  b = b′ − Σ wⱼ · centerⱼ
        """
        centers, spreads = zip(*self._exact)
        scaled_w = as_ratios(w, "w", len(centers))
        own_w = from_ratios([w_j / spread for w_j, spread in zip(scaled_w, spreads)])
        own_b = as_exact(b, "b") - own_w.dot(from_ratios(centers))
        theta = own_w.round() + [own_b.round()]
        return weights_in(theta, self, w), theta[-1]

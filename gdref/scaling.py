"""Feature scaling: x′ = (x − center) / spread, so that descent needs fewer steps.

Here x is a whole column, held exactly as a `Vector`. Arithmetic on it goes entry by entry.
"""

from ._columns import as_columns, shaped_like
from ._inputs import as_count, as_exact, as_ratios, as_rows, refusal, weights_in
from ._portable import FULL_PYTHON, INF, TYPE_CHECKING
from ._types import Any, Callable, Iterable, Number, Numbers, Rows
from .exact import Ratio, Vector, from_float, from_ratios

if TYPE_CHECKING or FULL_PYTHON:
    from ._labels import check_names, name_scaler, pass_names, watched
    from ._numbers import printed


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


def usable(spread: Ratio) -> Ratio:
    """The number to divide by: the spread as `spreads` reports it, where a float can hold it."""
    if not spread:
        return Ratio(1)  # a constant column scales to zeros [SCALE-4]
    rounded = spread.round()
    return from_float(rounded) if 0 < rounded < INF else spread


class Scaler:
    """The centre and spread of each column of one data set, to be applied to any rows.

    `z_score`, `min_max` and `mean_normalization` make one. So does the call that it prints.

    >>> Scaler(centers=[10.0], spreads=[40.0]).transform([20, 50])
    [0.25, 1.0]
    """

    def __init__(self, centers: Numbers, spreads: Numbers) -> None:
        exact_centers = as_ratios(centers, "centers")
        if not exact_centers:
            raise refusal("centers", "a number for each column", centers)
        exact_spreads = as_ratios(spreads, "spreads", len(exact_centers))
        for j, spread in enumerate(exact_spreads):
            if spread.top <= 0:
                raise refusal(f"spreads[{j}]", "above 0", spread.round())
        self._hold(zip(exact_centers, exact_spreads))
        if FULL_PYTHON:
            name_scaler(self, centers, spreads)

    def _hold(self, scales: Iterable[tuple[Ratio, Ratio]]) -> None:
        # The centre stays exact: rounded, it would collapse int timestamps. Pickles hold this list.
        self._exact = [(center, usable(spread)) for center, spread in scales]

    def __repr__(self) -> str:
        centers = [printed(center) for center, _ in self._exact] if FULL_PYTHON else self.centers
        return f"Scaler(centers={centers}, spreads={self.spreads})"

    @property
    def centers(self) -> list[float]:
        return [center.round() for center, _ in self._exact]

    @property
    def spreads(self) -> list[float]:
        return [spread.round() for _, spread in self._exact]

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
        if FULL_PYTHON:
            check_names(self, w)
        centers, spreads = zip(*self._exact)
        scaled_w = as_ratios(w, "w", len(centers))
        own_w = from_ratios([w_j / spread for w_j, spread in zip(scaled_w, spreads)])
        own_b = as_exact(b, "b") - own_w.dot(from_ratios(centers))
        theta = own_w.round() + [own_b.round()]
        return weights_in(theta, self, w), theta[-1]


def scaler_for(xs: Rows, center_and_spread: Callable[[Vector], tuple[Ratio, Ratio]]) -> Scaler:
    xs = watched(xs) if FULL_PYTHON else xs
    scaler = Scaler(centers=0, spreads=1)
    scaler._hold(map(center_and_spread, as_columns(xs)))
    if FULL_PYTHON:
        pass_names(xs, scaler)
    return scaler

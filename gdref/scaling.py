"""Feature scaling: x′ = (x − center) / spread, column by column."""

from .exact import Ratio, vector
from .inputs import count, features, iterate, number, parameters, require, sequence
from .portable import INF

if False:  # for type checkers only
    from collections.abc import Callable
    from typing import Any

    from .exact import Vector
    from .inputs import Number, Numbers, Rows


def z_score(xs: "Rows", *, ddof: int = 0) -> "Scaler":
    """center = mean, spread = √(Σ (x − mean)² / (m − ddof)). [SCALE-1]

    >>> z_score([2, 4, 4, 4, 5, 5, 7, 9]).transform([1, 5, 9])
    [-2.0, 0.0, 2.0]
    """

    def measure(x: "Vector") -> tuple[Ratio, Ratio]:
        divisor = len(x) - count(ddof, "ddof")
        require(divisor > 0, "ddof", "below the number of rows", ddof)
        deviations = x - x.mean()
        return x.mean(), (deviations.dot(deviations) / Ratio(divisor)).sqrt()

    return Scaler(xs, measure)


def min_max(xs: "Rows") -> "Scaler":
    """center = min, spread = max − min. [SCALE-2]

    >>> min_max([10, 20, 50]).transform([10, 20, 50])
    [0.0, 0.25, 1.0]
    """
    return Scaler(xs, lambda x: (Ratio(min(x.tops), x.bottom), span(x)))


def mean_normalization(xs: "Rows") -> "Scaler":
    """center = mean, spread = max − min. [SCALE-3]

    >>> mean_normalization([10, 30, 50]).transform([10, 30, 50])
    [-0.5, 0.0, 0.5]
    """
    return Scaler(xs, lambda x: (x.mean(), span(x)))


def span(x: "Vector") -> Ratio:
    return Ratio(max(x.tops) - min(x.tops), x.bottom)


class Scaler:
    """The centres and spreads of one data set, to be applied to any rows."""

    def __init__(self, xs: "Rows", measure: "Callable[[Vector], tuple[Ratio, Ratio]]") -> None:
        self._exact = []
        for center, spread in map(measure, features(xs)):
            # The centre stays exact: rounded, it would collapse int timestamps.
            if 0 < spread.round() < INF:
                spread = number(spread.round(), "xs")
            self._exact.append((center, spread or Ratio(1)))  # a constant column gets 1 [SCALE-4]

    @property
    def centers(self) -> list[float]:
        return [center.round() for center, _ in self._exact]

    @property
    def spreads(self) -> list[float]:
        return [spread.round() for _, spread in self._exact]

    def transform(self, xs: "Rows") -> "list[Any]":
        """x′ = (x − center) / spread"""
        return self._apply(xs, lambda x, center, spread: (x - center) * (Ratio(1) / spread))

    def inverse_transform(self, xs: "Rows") -> "list[Any]":
        """x = x′ · spread + center [SCALE-5]"""
        return self._apply(xs, lambda x, center, spread: x * spread + center)

    def unscale(self, w: "Numbers", b: "Number") -> tuple[list[float], float]:
        """A line on scaled features in the data's units: w′/spread, b′ − Σ w·center. [SCALE-5]"""
        centers, spreads = zip(*self._exact)
        *weights, intercept = parameters(w, b, len(centers))
        slopes = vector([weight / spread for weight, spread in zip(weights, spreads)])
        return slopes.round(), (intercept - slopes.dot(vector(centers))).round()

    def _apply(
        self, xs: "Rows", measure: "Callable[[Vector, Ratio, Ratio], Vector]"
    ) -> "list[Any]":
        xs = sequence(xs, "xs")
        pairs = zip(features(xs, len(self._exact)), self._exact)
        columns = [measure(x, *scale).round() for x, scale in pairs]
        return columns[0] if iterate(xs[0]) is None else list(map(list, zip(*columns)))

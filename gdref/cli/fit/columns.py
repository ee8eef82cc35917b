"""Keep a table's whole columns, since `--scale` must measure a column before scaling it."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import lcm
from typing import Any, cast

from ... import scaling
from ..._columns import Column, as_column
from ...exact import Vector
from ...moments import Moments, moments_of

SCALERS: dict[str, Callable[[Any], scaling.Scaler]] = {
    "z-score": scaling.z_score,
    "min-max": scaling.min_max,
    "mean-normalization": scaling.mean_normalization,
}
BATCH = 2048  # rows that are scaled at once


class WholeColumns:
    """The features, and then the target."""

    def __init__(self, count: int) -> None:
        self.columns = [Vector([]) for _ in range(count)]

    def extend(self, batch: Sequence[Vector]) -> None:
        for whole, part in zip(self.columns, batch):
            bottom = lcm(whole.bottom, part.bottom)
            whole.tops, whole.bottom = whole.over(bottom), bottom
            whole.tops += part.over(bottom)

    def scaled(self, kind: str) -> tuple[scaling.Scaler, Moments]:
        """The scaler, and the moments of the scaled features with the target."""
        scaler = SCALERS[kind]([exact(x.tops, x.bottom) for x in self.columns[:-1]])
        moments = Moments()
        for start in range(0, len(self.columns[0]), BATCH):
            *xs, y = (exact(x.tops[start : start + BATCH], x.bottom) for x in self.columns)
            scaled = scaler.transform(cast(Any, xs))  # given columns, it returns columns
            features = [as_column(floats, "a scaled feature") for floats in scaled]
            moments += moments_of([*features, y])
        return scaler, moments


def exact(tops: list[int], bottom: int) -> Column:
    return Column(Vector(tops, bottom), {Fraction}, values=())

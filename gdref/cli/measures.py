"""What reports and plots say about a point [w₁, …, wₙ, b], taken from the moments."""

from __future__ import annotations

import math

from ..exact import Ratio, floats
from ..moments import Gram
from ..mse import factor


def is_finite(point: list[float]) -> bool:
    return all(map(math.isfinite, point))


def cost_at(gram: Gram, point: list[float], convention: str) -> float:
    if not is_finite(point):
        return math.inf
    return (factor(convention, gram.m) * gram.squares(floats(point))).round()


def r_squared_at(gram: Gram, point: list[float]) -> float | None:
    if not is_finite(point):
        return -math.inf
    total = gram.centered(-1, -1)
    return ((total - gram.squares(floats(point))) / total).round() if total else None


def distance(gram: Gram, a: list[float], b: list[float]) -> float:
    """The root-mean-square gap between two lines' predictions, in y's standard deviations."""
    if not is_finite(a + b):
        return math.inf
    gap = floats(a) - floats(b)
    size = gram.centered(-1, -1) or Ratio(gram.m)  # for a constant y, the gap itself
    return (gram.squares(gap, 0) / size).sqrt().round()


def deviation(gram: Gram, j: int) -> float:
    return (gram.centered(j, j) / Ratio(gram.m)).sqrt().round()

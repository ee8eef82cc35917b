"""What reports and plots say about a point [w₁, …, wₙ, b], taken from the moments."""

import math

from ..._gram import Gram
from ...exact import Ratio, from_floats


def is_finite(point: list[float]) -> bool:
    return all(map(math.isfinite, point))


def distance(gram: Gram, a: list[float], b: list[float]) -> float:
    """The root-mean-square gap between two lines' predictions, in y's standard deviations."""
    if not is_finite(a + b):
        return math.inf
    gap = from_floats(a) - from_floats(b)
    size = gram.centered(gram.y, gram.y) or Ratio(gram.m)  # for a constant y, the gap itself
    return (gram.squared_length(gap) / size).sqrt().round()

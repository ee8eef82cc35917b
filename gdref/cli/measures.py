"""What reports and plots say about a point [w₁, …, wₙ, b], taken from the moments."""

from __future__ import annotations

from ..exact import Ratio, Vector, scaled
from ..moments import Gram
from ..mse import factor


def squared_error(gram: Gram, point: list[float]) -> Ratio:
    return gram.squares(Vector(*scaled(point)))


def cost_at(gram: Gram, point: list[float], convention: str = "half_mse") -> float:
    return (factor(convention, gram.m) * squared_error(gram, point)).rounded()


def r_squared_at(gram: Gram, point: list[float]) -> float | None:
    total = gram.centered(-1, -1)
    return ((total - squared_error(gram, point)) / total).rounded() if total else None


def distance(gram: Gram, a: list[float], b: list[float]) -> float:
    """The root-mean-square gap between two lines' predictions, in y's standard deviations."""
    gap = Vector(*scaled(a)) - Vector(*scaled(b))
    return (gram.squares(gap, 0) / gram.y_size()).sqrt().rounded()


def deviation(gram: Gram, j: int) -> float:
    return (gram.centered(j, j) / Ratio(gram.m)).sqrt().rounded()

"""All that `gdref fit` found, for the report and the plot."""

from __future__ import annotations

from dataclasses import dataclass, field

from .._gram import Gram
from ..moments import Moments
from ..mse import Convention
from ..records import Solution, Update


@dataclass
class Outcome:
    method: str
    gram: Gram
    point: list[float]  # [w₁, …, wₙ, b], in the data's own units
    cost: float
    r_squared: float | None
    closed_form: Solution
    convention: Convention = "half_mse"
    update: Update = "simultaneous"
    scale: str | None = None
    alpha: float | None = None
    steps: int | None = None
    status: str | None = None
    distance: float | None = None
    too_slow: str | None = None  # why `fit` gave way to the closed form
    descended: Moments | None = None  # what `descend` ran on, so scaled with --scale
    path: list[tuple[int, list[float]]] = field(default_factory=list)  # in the units of that

    def is_due(self, step: int) -> bool:
        """Whether the path needs this step: each of the first 50, and then ever fewer."""
        return not self.path or step >= self.path[-1][0] * 1.02

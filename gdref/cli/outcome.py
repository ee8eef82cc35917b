"""All that `gdref fit` found, for the report and the plot."""

from __future__ import annotations

from dataclasses import dataclass

from .._gram import Gram
from ..mse import Convention
from ..records import Solution, Status, Update

Path = list[tuple[int, list[float]]]  # step numbers, each with its point


@dataclass(frozen=True)
class Run:
    """A descent, by `fit` or with the user's settings."""

    alpha: float
    steps: int
    status: Status
    update: Update
    scale: str | None
    gram: Gram  # of the data in the path's units, so scaled with --scale
    path: Path  # empty unless it is to be drawn
    rate_limit: float | None = None  # where it explains why the run fell short


@dataclass(frozen=True)
class Outcome:
    method: str
    gram: Gram
    point: list[float]  # [w₁, …, wₙ, b], in the data's own units
    closed_form: Solution
    run: Run | None = None
    convention: Convention = "half_mse"
    has_intercept: bool = True
    too_slow: str | None = None  # why `fit` gave way to the closed form

    @property
    def best_point(self) -> list[float]:
        return self.closed_form.w + [self.closed_form.b]

    @property
    def has_diverged(self) -> bool:
        return self.run is not None and self.run.status == "diverged"

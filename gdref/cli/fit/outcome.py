"""All that `gdref fit` found, for the report and the plot."""

from dataclasses import dataclass

from ..._gram import Gram
from ...moments import Moments
from ...mse import Convention
from ...records import Solution, Status, Update
from ...squared_error import cost_at, r_squared_at

Path = list[tuple[int, list[float]]]  # step numbers, each with its point
BRIEF_STATUSES = {
    "converged": "converged",
    "max_steps": "steps ran out",
    "small_step": "steps grew too small",
    "diverged": "diverged",
}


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
    start: list[float] | None = None  # if the user gave one
    moments: Moments | None = None  # those that it descended on, if the user chose α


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
    def cost(self) -> float:
        return cost_at(self.gram, self.point, self.convention)

    def scores(self, point: list[float]) -> tuple[float, float | None]:
        """The cost, in the run's convention, and R²."""
        cost = cost_at(self.gram, point, self.convention)
        return cost, r_squared_at(self.gram, point, self.has_intercept)

    @property
    def has_diverged(self) -> bool:
        return self.run is not None and self.run.status == "diverged"


def runs_in(outcomes: list[Outcome]) -> list[tuple[Outcome, Run]]:
    return [(outcome, outcome.run) for outcome in outcomes if outcome.run]


def alpha_text(run: Run) -> str:
    """In full, so that two close rates can be told apart."""
    return repr(run.alpha).removesuffix(".0")


def best_of(outcomes: list[Outcome]) -> Outcome:
    """The answer: the first of least cost. A run that diverged counts only if all did."""
    return min(outcomes, key=lambda outcome: (outcome.has_diverged, outcome.cost))

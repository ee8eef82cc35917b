"""The three ways in which `gdref fit` gets its line, each from the moments."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from .. import descent, fitting, scaling
from ..closed_form import least_squares
from ..curvature import max_learning_rate
from ..errors import NotConverged, PrecisionLost
from ..moments import Moments, gram_of
from ..mse import Convention
from ..records import Solution, Update
from ..squared_error import cost_at
from .outcome import Outcome, Path, Run

SCALERS: dict[str, Callable[[list[list[Fraction]]], scaling.Scaler]] = {
    "z-score": scaling.z_score,
    "min-max": scaling.min_max,
    "mean-normalization": scaling.mean_normalization,
}
PATH_THINNING = 1.02  # a drawn path has each of the first 50 steps, and then ever fewer


@dataclass(frozen=True)
class Settings:
    """Those of a descent as the user tells it."""

    alpha: float
    steps: int
    convention: Convention
    update: Update
    min_step: float
    scale: str | None


def by_closed_form(
    moments: Moments, has_intercept: bool = True, too_slow: str | None = None
) -> Outcome:
    best = least_squares(moments, intercept=has_intercept)
    return Outcome(
        method="least-squares",
        gram=gram_of(moments),
        point=best.w + [best.b],
        closed_form=best,
        has_intercept=has_intercept,
        too_slow=too_slow,
    )


def by_fit(moments: Moments, wants_path: bool) -> Outcome:
    try:
        line = fitting.fit(moments)
    except NotConverged as refusal:
        cause = f"the scaled condition number is about {refusal.condition_number:.3g}"
        return by_closed_form(moments, too_slow=cause)
    gram, point = gram_of(moments), line.w + [line.b]
    run = Run(
        alpha=line.alpha,
        steps=line.steps,
        status="converged",
        update="simultaneous",
        scale="z-score",
        gram=gram,
        path=[*fitting.path(gram), (line.steps, point)] if wants_path else [],
    )
    best = least_squares(moments)
    return Outcome(method="fit", gram=gram, point=point, closed_form=best, run=run)


class Follower:
    """Follows a descent for the progress line, the plot and the trace."""

    def __init__(self, wants_path: bool, trace: Callable[..., None] | None) -> None:
        self.wants_path, self.trace = wants_path, trace
        self.step = 0
        self.path: Path = []

    def visit(self, step: int, point: list[float], cost: Callable[[list[float]], float]) -> None:
        self.step = step
        if self.wants_path and (not self.path or step >= self.path[-1][0] * PATH_THINNING):
            self.path.append((step, point))
        if self.trace:
            self.trace(step, cost(point), *point)


def by_descent(
    moments: Moments, rows: list[list[Fraction]], settings: Settings, follower: Follower | None
) -> Outcome:
    """The rows are needed only to scale them."""
    if settings.scale:
        # Scaling lets descent reach a line that floats may then be unable to hold.
        best = least_squares(moments)
        xs, ys = [row[:-1] for row in rows], [row[-1] for row in rows]
        scaler = SCALERS[settings.scale](xs)
        run, end = descend(Moments(scaler.transform(xs), ys), settings, follower)
        w, b = scaler.unscale(end[:-1], end[-1])
        end = w + [b]
    else:
        best = closed_form_even_if_lost(moments)
        run, end = descend(moments, settings, follower)
    return Outcome(
        method="descend",
        gram=gram_of(moments),
        point=end,
        closed_form=best,
        run=run,
        convention=settings.convention,
    )


def descend(
    moments: Moments, settings: Settings, follower: Follower | None
) -> tuple[Run, list[float]]:
    gram = gram_of(moments)
    start = [0.0] * (gram.n + 1)

    def after_step(step: int, point: list[float]) -> None:
        if follower:
            follower.visit(step, point, lambda at: cost_at(gram, at, settings.convention))

    after_step(0, start)
    end = descent.run(
        gram,
        start=start,
        alpha=settings.alpha,
        steps=settings.steps,
        convention=settings.convention,
        update=settings.update,
        min_step=settings.min_step,
        after_step=after_step if follower else None,
    )
    point = end.w + [end.b]
    limit = None
    if end.status != "converged" and settings.update == "simultaneous":
        limit = max_learning_rate(moments, convention=settings.convention)
    run = Run(
        alpha=settings.alpha,
        steps=end.steps,
        status=end.status,
        update=settings.update,
        scale=settings.scale,
        gram=gram,
        path=[*follower.path, (end.steps, point)] if follower else [],
        rate_limit=limit,
    )
    return run, point


def closed_form_even_if_lost(moments: Moments) -> Solution:
    """The minimum, to compare a descent with. The descent is wanted even if floats lose this."""
    try:
        return least_squares(moments)
    except PrecisionLost as lost:
        assert isinstance(lost.result, Solution)
        return lost.result

"""The three ways in which `gdref fit` gets its line, each from the moments."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

from ... import descent, fitting
from ..._gram import Gram
from ...closed_form import least_squares
from ...errors import NotConverged, PrecisionLost
from ...moments import Moments, gram_of
from ...mse import Convention
from ...records import Solution, Update
from ...squared_error import cost_at
from .columns import WholeColumns
from .outcome import Outcome, Path, Run

PATH_THINNING = 1.02  # a drawn path has each of the first 50 steps, and then ever fewer


@dataclass(frozen=True)
class Settings:
    """Those of descent as the user tells it. There is a run for each α with each update."""

    alphas: list[float]
    updates: list[Update]
    steps: int
    start: list[float] | None
    convention: Convention
    min_step: float
    scale: str | None

    @property
    def runs(self) -> list[tuple[float, Update]]:
        return list(dict.fromkeys(product(self.alphas, self.updates)))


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
    """Follows each run in turn, for the progress line, the plot and the trace."""

    def __init__(
        self,
        settings: Settings,
        shows_progress: bool,
        wants_path: bool,
        trace: Callable[..., None] | None,
    ) -> None:
        self.is_wanted = shows_progress or wants_path or trace is not None
        self.settings, self.wants_path, self.trace = settings, wants_path, trace
        self.begun = self.step = 0
        self.label: tuple[float, Update] | tuple[()] = ()  # which tells runs apart in the trace
        self.path: Path = []

    def begin(self, alpha: float, update: Update) -> None:
        self.begun += 1
        self.label = (alpha, update) if len(self.settings.runs) > 1 else ()
        self.path = []

    def visit(self, gram: Gram, step: int, point: list[float]) -> None:
        self.step = step
        if self.wants_path and (not self.path or step >= self.path[-1][0] * PATH_THINNING):
            self.path.append((step, point))
        if self.trace:
            self.trace(*self.label, step, cost_at(gram, point, self.settings.convention), *point)

    def describe(self) -> str:
        count = len(self.settings.runs)
        run = f"run {self.begun} of {count}, " if count > 1 else ""
        return f"descending: {run}step {self.step:,} of {self.settings.steps:,}"


def by_descent(
    moments: Moments, columns: WholeColumns, settings: Settings, follower: Follower
) -> list[Outcome]:
    """One for each run. The columns are needed only to scale them."""
    scaler, descended = None, moments
    if settings.scale:
        # Scaling lets descent reach a line that floats may then be unable to hold.
        best = least_squares(moments)
        scaler, descended = columns.scaled(settings.scale)
    else:
        best = closed_form_even_if_lost(moments)
    outcomes, gram = [], gram_of(moments)
    for run, w, b in descents(descended, settings, follower):
        if scaler:
            w, b = scaler.unscale(w, b)
        outcomes.append(
            Outcome(
                method="descend",
                gram=gram,
                point=w + [b],
                closed_form=best,
                run=run,
                convention=settings.convention,
            )
        )
    return outcomes


def descents(
    moments: Moments, settings: Settings, follower: Follower
) -> Iterator[tuple[Run, list[float], float]]:
    """Each run, with the w and b at which it ended."""
    gram = gram_of(moments)
    start = settings.start or [0.0] * (gram.n + 1)
    for alpha, update in settings.runs:
        follower.begin(alpha, update)
        follower.visit(gram, 0, start)
        end = descent.run(
            gram,
            start,
            alpha,
            settings.steps,
            settings.convention,
            update,
            settings.min_step,
            after_step=partial(follower.visit, gram) if follower.is_wanted else None,
            may_skip=follower.trace is None,
        )
        run = Run(
            alpha=alpha,
            steps=end.steps,
            status=end.status,
            update=update,
            scale=settings.scale,
            gram=gram,
            path=[*follower.path, (end.steps, end.w + [end.b])] if follower.wants_path else [],
            start=settings.start,
            moments=moments,
        )
        yield run, end.w, end.b


def closed_form_even_if_lost(moments: Moments) -> Solution:
    """The minimum, to compare a descent with. The descent is wanted even if floats lose this."""
    try:
        return least_squares(moments)
    except PrecisionLost as lost:
        assert isinstance(lost.result, Solution)
        return lost.result

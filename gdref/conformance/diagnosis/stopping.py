"""Find out whether a run stops early, and by which rule."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace

from ...mse import cost
from ..case import Case
from ..cases.tables import as_run
from ..cases.tempting import creeping_runs, faint_runs
from ..expected.answers import first_stop, path_of
from ..expected.bounds import c_of
from ..expected.comparison import Subject
from ..protocol import MOST_STEPS
from ..settings import Declaration
from .formulas.formula import QUANTITIES, Formula, right_formulas, variables_for
from .formulas.samples import first_feature
from .observations import Observation, differ, resolution
from .probes import first_where, padded, reply_to

# Measures of one threshold agree to within a step's progress. Those of another rule differ twofold.
AGREEMENT = 1.25
LAST_STEP_EXCESS = 1.11  # a routine that tests before it moves never takes the step that is small
ROUND_THRESHOLDS = (1, 2, 5, 10)
GLIDING_SIZES = (1e3, 1e-1, 1e-5)  # a tiny threshold is lost in the rounding of a large w


def last_step(subject: Subject, case: Case) -> int | None:
    """The step after which the run stands still, if it does before its end."""
    end = reply_to(subject, case)

    def is_at_end(steps: int) -> bool:
        return reply_to(subject, replace(case, steps=steps)) == end

    if end is None or not is_at_end(case.steps - 1):
        return None
    return first_where(is_at_end, 0, case.steps - 1)


def early_stop(subject: Subject, formulas: dict[str, Formula]) -> Iterator[Observation]:
    """A run that stands still where its own step would clearly move it."""
    runs = list(tempting_runs(replace(subject.declared, min_features=1)))
    if len(formulas) < len(QUANTITIES["descend"]):
        # An unknown step might vanish where y is faint, or be lost in the start's last bit.
        runs = [run for run in runs if run.ys == runs[0].ys and run.xs == runs[0].xs]
        formulas = right_formulas("descend", subject.declared)

    for case in (padded(run, subject.declared.min_features) for run in runs):
        end, taken = reply_to(subject, case), last_step(subject, case)
        if end is None or taken is None or is_declared(case, subject.declared):
            continue
        variables = variables_for(first_feature(case), end[0], end[-1], case.alpha)
        move = case.alpha * max(abs(formula.value(variables)) for formula in formulas.values())
        if move > resolution(subject, case, end):
            yield (
                "stops-early",
                f"it stops before its steps are done: with alpha = {case.alpha} and y up to"
                f" {max(case.ys):.2g}, {case.steps} steps give the same as {taken}",
            )
            return


def tempting_runs(declared: Declaration) -> Iterator[Case]:
    """The first is on plain data, from zero."""
    plain = next(creeping_runs(declared))
    yield from creeping_runs(declared)
    yield from faint_runs(declared)
    yield as_run(plain, declared, MOST_STEPS, share=1e-4)  # for a cap on the steps
    yield as_run(plain, declared, plain.steps, share=1.5)  # for a guard against divergence


def is_declared(case: Case, declared: Declaration) -> bool:
    if not (declared.min_step or declared.min_cost_change):
        return False
    return first_stop(case, declared, path_of(case, declared), [0.0] * (case.n + 1)) is not None


def gliding_runs(declared: Declaration, size: float) -> Iterator[Case]:
    """Runs whose steps shrink from about that size, by a few percent each, and all along w.

    They differ in α, in curvature, in pace and in the size of y. So only the measure that a routine
    really watches is the same at the end of both.
    """
    for spread, slope, rate in (0.1, size, 1.0), (0.4, 7 * size, 0.125):
        xs = [[spread * k] for k in (-2, -1, 0, 1, 2)]
        case = Case("descend", xs, [slope * x for [x] in xs], w=[0.0], steps=MOST_STEPS)
        alpha = rate / (2 * c_of(case, declared) * case.m)
        yield padded(replace(case, alpha=alpha), declared.min_features)


def stopping_rule(subject: Subject, formulas: dict[str, Formula]) -> dict[str, float]:
    """The threshold at which long runs end, if declaring it accounts for every stop."""
    for size in GLIDING_SIZES:
        for name, threshold in thresholds(subject, size):
            if not any(early_stop(subject.assuming(**{name: threshold}), formulas)):
                return {name: threshold}
    return {}


def thresholds(subject: Subject, size: float) -> Iterator[tuple[str, float]]:
    """Each measure of the last step that is the same in all the gliding runs."""
    moves, falls = [], []
    convention = subject.declared.convention_of("cost")
    for case in gliding_runs(subject.declared, size):
        taken = last_step(subject, case)
        if taken is None or taken < 2:
            return
        old, new = (reply_to(subject, replace(case, steps=steps)) for steps in (taken - 1, taken))
        if not (old and new and differ(subject, case, old, new)):
            return
        before, after = (
            cost(case.xs, case.ys, point[:-1], point[-1], convention=convention)
            for point in (old, new)
        )
        moves.append(math.dist(old, new))
        falls.append(before - after)
    for name, measures in ("min_step", moves), ("min_cost_change", falls):
        if 0 < max(measures) < AGREEMENT * min(measures):
            yield name, round_threshold(min(measures) / LAST_STEP_EXCESS)


def round_threshold(least: float) -> float:
    power = math.floor(math.log10(least))
    rounded = (float(f"{leading}e{power}") for leading in ROUND_THRESHOLDS)
    return next(threshold for threshold in rounded if threshold >= least)

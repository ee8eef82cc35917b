"""Explain a descent: its habits, its step and its loop."""

from __future__ import annotations

from dataclasses import replace

from ...host.text import counted
from ..cases.tempting import diverging_run
from ..expected.comparison import Subject
from ..failure import Failure
from . import loops, observations, stopping
from .explanation import Explanation, following
from .formulas.formula import QUANTITIES, Formula, Reading, right_formulas
from .formulas.recovery import Recovery
from .formulas.samples import Sampler
from .of_formulas import explain_formulas, to_account_for

LATER_STEPS = (1, 2, 3)


def explain_descent(subject: Subject, failure: Failure) -> Explanation:
    seen = dict(observations.ignored_settings(subject))
    if "never-moves" in seen:
        nothing = dict.fromkeys(QUANTITIES["descend"], Formula(parts=(), reading=Reading()))
        return Explanation(formulas=nothing, observations=seen)
    takes_start = not ("ignores-start" in seen or subject.declared.own_start)
    flags = observations.own_start(subject) if "ignores-start" in seen else {}
    if subject.declared.start:
        real = observations.own_start(subject)
        start = (0.0, 0.0) if "zero_start" in real else real.get("start", subject.declared.start)
        flags = {} if start == subject.declared.start else {"start": start}

    found = explain_run(subject.assuming(**flags), failure, takes_start)
    flags |= found.flags
    subject = subject.assuming(**flags, **following("descend", found.convention))
    if "ignores-steps" not in seen:
        if takes_start:
            seen |= observations.carried_state(subject)
        found = with_stops(subject, found)
    return replace(found, observations=seen | found.observations, flags=flags)


def with_stops(subject: Subject, found: Explanation) -> Explanation:
    # The long runs that this takes are spared where a mistake has been found.
    if not found.mistakes and (most := stopping.most_steps(subject)):
        return replace(
            found, observations={"stops-early": f"it takes at most {counted(most, 'step')}"}
        )
    is_step_known = len(found.formulas) == len(QUANTITIES["descend"])
    formulas = found.formulas if is_step_known else right_formulas("descend", subject.declared)
    slow = stopping.slow_runs(subject.declared, is_step_known)
    if seen := dict(stopping.early_stop(subject, formulas, slow)):
        return replace(found, observations=seen, stops_when_slow=True)
    if not is_step_known:
        return found
    others = [diverging_run(replace(subject.declared, min_features=1))]
    return replace(found, observations=dict(stopping.early_stop(subject, formulas, others)))


def explain_run(subject: Subject, failure: Failure, takes_start: bool) -> Explanation:
    """The step, and the loop around it."""
    step = explain_step(subject, failure, takes_start)
    guesses = loops.fitting_guesses(subject, step.formulas)
    convention = step.convention or common_convention(guesses, subject.declared.convention)
    simultaneous = subject.assuming(update="simultaneous", **following("descend", convention))
    is_simultaneous = step.formulas == right_formulas("descend", simultaneous.declared)
    is_undeclared = is_simultaneous and subject.declared.update != "simultaneous"
    return Explanation(
        formulas=step.formulas,
        wrong_terms=step.wrong_terms,
        mistakes=step.mistakes | loops.common_mistakes(guesses),
        convention=convention,
        flags={"update": "simultaneous"} if is_undeclared else {},
    )


def explain_step(subject: Subject, failure: Failure, takes_start: bool) -> Explanation:
    """Look at the first step if it shows one, or else at later ones."""
    views = [Recovery(Sampler(subject, "descend", steps_before=LATER_STEPS))]
    if takes_start:
        views.insert(0, Recovery(Sampler(subject, "descend"), to_account_for(failure)))
    best = Explanation()
    for view in views:
        found = explain_formulas(view)
        if len(found.formulas) == len(QUANTITIES["descend"]):
            return found
        if not best.formulas:
            best = found
    return best


def common_convention(guesses: list[loops.Loop], declared: str) -> str | None:
    conventions = {guess.convention for guess in guesses}
    if declared in conventions:
        return declared
    return conventions.pop() if len(conventions) == 1 else None

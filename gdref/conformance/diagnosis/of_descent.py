"""Explain a descent: its habits, its step and its loop."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from ..failure import Failure
from ..trial import Trial
from . import habits, loops, stopping
from .explanation import Explanation, following
from .formula import QUANTITIES, Formula, Reading, right_formulas
from .of_formulas import explain_formulas, to_account_for
from .recovery import Recovery
from .samples import Sampler

LATER_STEPS = (1, 2, 3)


def explain_descent(trial: Trial, failure: Failure) -> Explanation:
    seen = dict(habits.ignored_settings(trial))
    if "never-moves" in seen:
        nothing = dict.fromkeys(QUANTITIES["descend"], Formula(parts=(), reading=Reading()))
        return Explanation(formulas=nothing, observations=seen)
    evidenced: dict[str, Any] = {}
    takes_start = not ("ignores-start" in seen or trial.declared.zero_start)
    if "ignores-start" in seen and habits.starts_from_zero(trial):
        evidenced["zero_start"] = True

    found = explain_run(trial.assuming(**evidenced), failure, takes_start)
    evidenced |= found.habits
    trial = trial.assuming(**evidenced, **following("descend", found.convention))
    if "ignores-steps" not in seen:
        if takes_start:
            seen |= habits.carried_state(trial)
        seen |= stopping.early_stop(trial, found.formulas)
    if "stops-early" in seen:
        evidenced |= stopping.stopping_rule(trial, found.formulas)
    return replace(found, observations=seen, habits=evidenced)


def explain_run(trial: Trial, failure: Failure, takes_start: bool) -> Explanation:
    """The step, and the loop around it."""
    step = explain_step(trial, failure, takes_start)
    guesses = loops.fitting_guesses(trial, step.formulas)
    convention = step.convention or common_convention(guesses, trial.declared.convention)
    simultaneous = trial.assuming(update="simultaneous", **following("descend", convention))
    is_simultaneous = step.formulas == right_formulas("descend", simultaneous.declared)
    is_undeclared = is_simultaneous and trial.declared.update != "simultaneous"
    return Explanation(
        formulas=step.formulas,
        mistakes=step.mistakes | loops.common_mistakes(guesses),
        convention=convention,
        habits={"update": "simultaneous"} if is_undeclared else {},
    )


def explain_step(trial: Trial, failure: Failure, takes_start: bool) -> Explanation:
    """Look at the first step if it shows one, or else at later ones."""
    views = [Recovery(Sampler(trial, "descend", steps_before=LATER_STEPS))]
    if takes_start:
        first = Recovery(Sampler(trial, "descend"), to_account_for(failure))
        second = Recovery(Sampler(trial, "descend", steps_before=LATER_STEPS[:1]))
        views.insert(0, first if first.fresh("dw") else second)
    best = Explanation()
    for view in views:
        found = explain_formulas(view)
        if len(found.formulas) == len(QUANTITIES["descend"]):
            return found
        if not best.formulas:
            best = found
    return best


def common_convention(guesses: list[loops.Guess], declared: str) -> str | None:
    conventions = {guess.convention for guess in guesses}
    if declared in conventions:
        return declared
    return conventions.pop() if len(conventions) == 1 else None

"""Put together all that can be measured about one operation that failed."""

from __future__ import annotations

import time
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from ..adapter_host import SCALERS
from ..cases import Case
from ..failure import Failure, Kind
from ..trial import Ask, Trial
from . import habits, limits, loops, mistakes, stopping
from .formula import QUANTITIES, Formula, Reading, right_formulas
from .probes import is_right, reply_to
from .recovery import Recovery
from .samples import Sampler

# A routine that ignores `steps` can take a second for each of some hundreds of probes.
MOST_SECONDS = 5.0
LATER_STEPS = (1, 2, 3)


@dataclass(frozen=True)
class Explanation:
    formulas: dict[str, Formula] = field(default_factory=dict)  # what it computes
    wrong: tuple[str, ...] = ()  # the quantities whose formulas no declaration makes right
    mistakes: dict[str, str] = field(default_factory=dict)  # that no declaration excuses
    observations: dict[str, str] = field(default_factory=dict)
    extent: str = ""
    convention: str | None = None  # the one that it follows, if that is known
    habits: dict[str, Any] = field(default_factory=dict)  # declarations for which there is evidence
    may_be_float32: bool = False  # its replies have too few digits to tell

    @property
    def is_faulty(self) -> bool:
        return bool(self.mistakes or self.wrong or self.extent)


def within_time(ask: Ask) -> Ask:
    """Gives up after one long wait, or once the implementation has had its time."""
    seconds_left = MOST_SECONDS

    def limited(case: Case) -> list[float]:
        nonlocal seconds_left
        if seconds_left <= 0:
            raise Failure(Kind.TIME_OUT, case)
        started = time.monotonic()
        try:
            return ask(case)
        except Failure as failure:
            if failure.is_stuck:
                seconds_left = 0
            raise
        finally:
            seconds_left -= time.monotonic() - started

    return limited


def explain(given: Trial, failure: Failure) -> Explanation:
    if failure.is_stuck:
        return Explanation()
    operation = failure.case.operation
    trial = Trial(within_time(given.ask), given.declared)
    evidenced: dict[str, Any] = dict(limits.feature_limits(trial, operation))
    trial = trial.assuming(**evidenced)
    # A black box may start at random, and its last digits do not matter.
    if operation == "fit" or reply_to(trial, habits.usual_probe(trial, operation)) is None:
        return Explanation(habits=evidenced)
    if seen := dict(habits.chance(trial, operation)):
        return Explanation(observations=seen, habits=evidenced)

    found = explain_through_rounding(Trial(cache(trial.ask), trial.declared), failure)
    return replace(found, habits=evidenced | found.habits)


def explain_through_rounding(trial: Trial, failure: Failure) -> Explanation:
    """Allow for the digits that it prints and for float32, where there is evidence of them."""
    operation = failure.case.operation
    rounding: dict[str, Any] = dict(undeclared_rounding(trial, operation))
    seen = {}
    for unit, count in rounding.items():
        example = limits.some_numbers(trial, operation)[0]
        seen["rounds-output"] = f"its numbers are cut to {count} {unit}, as in {example!r}"
    trial = trial.assuming(**rounding)
    is_narrow = trial.declared.precision == "float64" and limits.uses_float32(trial, operation)
    may_be_float32 = is_narrow and trial.declared.printing_error(1) > 0
    if is_narrow and not may_be_float32:
        rounding["precision"] = "float32"

    found = explain_operation(trial.assuming(**rounding), failure)
    if may_be_float32 and not found.formulas:
        found = explain_operation(trial.assuming(precision="float32"), failure)
    return replace(
        found,
        observations=seen | found.observations,
        habits=rounding | found.habits,
        may_be_float32=may_be_float32,
    )


def undeclared_rounding(trial: Trial, operation: str) -> dict[str, int]:
    found = limits.printed_digits(trial, operation)
    declared = trial.declared.differences()
    return {name: count for name, count in found.items() if count < declared.get(name, count + 1)}


def explain_operation(trial: Trial, failure: Failure) -> Explanation:
    operation = failure.case.operation
    if operation == "descend":
        found = explain_descent(trial, failure)
    elif operation in QUANTITIES:
        found = explain_formulas(Recovery(Sampler(trial, operation), to_account_for(failure)))
    elif operation in SCALERS:
        found = explain_scaler(trial, operation)
    else:
        found = explain_closed_form(trial)
    assumed = trial.assuming(**found.habits, **following(operation, found.convention))
    right = right_formulas(operation, assumed.declared)
    return replace(
        found,
        wrong=tuple(name for name, formula in found.formulas.items() if formula != right[name]),
        extent="" if "stops-early" in found.observations else limits.extent(assumed, operation),
    )


def following(operation: str, convention: str | None) -> dict[str, str]:
    name = "cost_convention" if operation == "cost" else "convention"
    return {name: convention} if convention else {}


def to_account_for(failure: Failure) -> list[Case]:
    """The failed case, if it is one that a formula for one feature and one step speaks of."""
    case = failure.case
    is_one_step = case.operation != "descend" or case.steps == 1
    return [case] if case.n == 1 and case.m > 2 and is_one_step else []


def explain_formulas(recovery: Recovery) -> Explanation:
    sampler = recovery.sampler
    formulas = recovery.formulas()
    right = right_formulas(sampler.operation, sampler.trial.declared)
    named = dict(mistakes.read_off(formulas, right))
    by_width = {}
    if formulas and sampler.trial.declared.takes(1) and sampler.trial.declared.takes(2):
        by_width = dict(mistakes.width_mistakes(formulas, Recovery(replace(sampler, width=2))))
    # With one feature, a division by n only looks like another convention.
    has_convention = sampler.operation != "predict" and "wrong-divisor" not in by_width
    return Explanation(
        formulas=formulas,
        mistakes=named | by_width,
        convention=mistakes.convention_followed(formulas, right) if has_convention else None,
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


def explain_descent(trial: Trial, failure: Failure) -> Explanation:
    seen = dict(habits.ignored_settings(trial))
    if "never-moves" in seen:
        nothing = Formula(parts=(), reading=Reading())
        return Explanation(dict.fromkeys(QUANTITIES["descend"], nothing), observations=seen)
    evidenced: dict[str, Any] = {}
    takes_start = not ("ignores-start" in seen or trial.declared.zero_start)
    if "ignores-start" in seen and habits.starts_from_zero(trial):
        evidenced["zero_start"] = True
        trial = trial.assuming(zero_start=True)

    step = explain_step(trial, failure, takes_start)
    guesses = loops.fitting_guesses(trial, step.formulas)
    convention = step.convention or common_convention(guesses, trial.declared.convention)
    trial = trial.assuming(**following("descend", convention))
    simultaneous = right_formulas("descend", replace(trial.declared, update="simultaneous"))
    if trial.declared.update != "simultaneous" and step.formulas == simultaneous:
        evidenced["update"] = "simultaneous"
        trial = trial.assuming(update="simultaneous")

    if "ignores-steps" not in seen:
        if takes_start:
            seen |= habits.carried_state(trial)
        seen |= stopping.early_stop(trial, step.formulas)
    if "stops-early" in seen:
        evidenced |= stopping.stopping_rule(trial, step.formulas)
    return Explanation(
        formulas=step.formulas,
        mistakes=step.mistakes | loops.common_mistakes(guesses),
        observations=seen,
        convention=convention,
        habits=evidenced,
    )


def common_convention(guesses: list[loops.Guess], declared: str) -> str | None:
    conventions = {guess.convention for guess in guesses}
    if declared in conventions:
        return declared
    return conventions.pop() if len(conventions) == 1 else None


def some_probes(trial: Trial, operation: str) -> list[Case]:
    return [habits.usual_probe(trial, operation, index) for index in range(limits.PROBES)]


def explain_scaler(trial: Trial, operation: str) -> Explanation:
    cases = some_probes(trial, operation)
    other_ddof = 1 - trial.declared.ddof
    is_other = is_right(trial.assuming(ddof=other_ddof), cases) and not is_right(trial, cases)
    return Explanation(
        observations=dict(habits.zero_spread(trial, operation)),
        habits={"ddof": other_ddof} if is_other else {},
    )


def explain_closed_form(trial: Trial) -> Explanation:
    cases = some_probes(trial, "least_squares")
    if is_right(trial, cases):
        return Explanation()
    extra = cases[0]
    # If a row is left out, then an extra row in its place leaves the right answer.
    for text, position in ("the first row is left out", 0), ("the last row is left out", extra.m):

        def ask_with_extra_row(case: Case, at: int = position) -> list[float]:
            xs = [*case.xs[:at], extra.xs[0], *case.xs[at:]]
            return trial.ask(replace(case, xs=xs, ys=[*case.ys[:at], 0.0, *case.ys[at:]]))

        if is_right(Trial(ask_with_extra_row, trial.declared), cases):
            return Explanation(mistakes={"skipped-row": text})
    return Explanation()

"""Explain one operation that failed: first its limits and its rounding, then what it computes."""

from __future__ import annotations

import time
from dataclasses import replace
from functools import cache
from typing import Any

from ..adapter_host import SCALERS
from ..cases import Case
from ..failure import Failure, Kind
from ..trial import Ask, Trial
from . import habits, limits
from .explanation import Explanation, following
from .formula import QUANTITIES, right_formulas
from .of_descent import explain_descent
from .of_formulas import explain_formulas, to_account_for
from .probes import is_right, reply_to
from .recovery import Recovery
from .samples import Sampler


def explain(given: Trial, failure: Failure, seconds: float) -> Explanation:
    """The implementation may spend `seconds` on the probes, of which there are some hundreds."""
    if failure.is_stuck:
        return Explanation()
    operation = failure.case.operation
    trial = Trial(within_time(given.ask, seconds), given.declared)
    evidenced: dict[str, Any] = dict(limits.feature_limits(trial, operation))
    trial = trial.assuming(**evidenced)
    # A black box may start at random, and its last digits do not matter.
    if operation == "fit" or reply_to(trial, habits.usual_probe(trial, operation)) is None:
        return Explanation(habits=evidenced)
    if seen := dict(habits.chance(trial, operation)):
        return Explanation(observations=seen, habits=evidenced)

    try:
        found = explain_through_rounding(Trial(cache(trial.ask), trial.declared), failure)
    except Failure:  # it has stopped answering
        found = Explanation()
    return replace(found, habits=evidenced | found.habits)


def within_time(ask: Ask, seconds_left: float) -> Ask:
    """Gives up after one long wait, or once the implementation has had its time."""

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

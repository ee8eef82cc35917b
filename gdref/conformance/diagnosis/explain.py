"""Explain one operation that failed: first its limits and its rounding, then what it computes."""

from __future__ import annotations

import time
from dataclasses import replace
from functools import cache
from typing import Any

from ..case import Case
from ..expected.comparison import Ask, Subject
from ..failure import Failure, Kind
from ..protocol import SCALERS
from ..settings import differences
from . import limits, observations
from .explanation import Explanation, following
from .formulas.formula import QUANTITIES, right_formulas
from .formulas.recovery import Recovery
from .formulas.samples import Sampler
from .of_descent import explain_descent
from .of_formulas import explain_formulas, to_account_for
from .probes import is_right, reply_to


def explain(given: Subject, failure: Failure, seconds: float) -> Explanation:
    """The implementation may spend `seconds` on the probes, of which there are some hundreds."""
    if failure.is_stuck:
        return Explanation()
    operation = failure.case.operation
    subject = Subject(within_time(given.ask, seconds), given.declared)
    evidenced: dict[str, Any] = dict(limits.feature_limits(subject, operation))
    subject = subject.assuming(**evidenced)
    # A black box may start at random, and its last digits do not matter.
    if (
        operation == "fit"
        or reply_to(subject, observations.usual_probe(subject, operation)) is None
    ):
        return Explanation(flags=evidenced)
    if seen := dict(observations.chance(subject, operation)):
        return Explanation(observations=seen, flags=evidenced)

    try:
        found = explain_through_rounding(Subject(cache(subject.ask), subject.declared), failure)
    except Failure:  # it has stopped answering
        found = Explanation()
    return replace(found, flags=evidenced | found.flags)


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


def explain_through_rounding(subject: Subject, failure: Failure) -> Explanation:
    """Allow for the digits that it prints and for float32, where there is evidence of them."""
    operation = failure.case.operation
    rounding: dict[str, Any] = dict(undeclared_rounding(subject, operation))
    seen = {}
    for unit, count in rounding.items():
        example = limits.some_numbers(subject, operation)[0]
        seen["rounds-output"] = f"its numbers are cut to {count} {unit}, as in {example!r}"
    subject = subject.assuming(**rounding)
    is_narrow = subject.declared.precision == "float64" and limits.uses_float32(subject, operation)
    may_be_float32 = is_narrow and subject.declared.printing_error(1) > 0
    if is_narrow and not may_be_float32:
        rounding["precision"] = "float32"

    found = explain_operation(subject.assuming(**rounding), failure)
    if may_be_float32 and not found.formulas:
        found = explain_operation(subject.assuming(precision="float32"), failure)
    return replace(
        found,
        observations=seen | found.observations,
        flags=rounding | found.flags,
        may_be_float32=may_be_float32,
    )


def undeclared_rounding(subject: Subject, operation: str) -> dict[str, int]:
    found = limits.printed_digits(subject, operation)
    declared = differences(subject.declared)
    return {name: count for name, count in found.items() if count < declared.get(name, count + 1)}


def explain_operation(subject: Subject, failure: Failure) -> Explanation:
    operation = failure.case.operation
    if operation == "descend":
        found = explain_descent(subject, failure)
    elif operation in QUANTITIES:
        found = explain_formulas(Recovery(Sampler(subject, operation), to_account_for(failure)))
    elif operation in SCALERS:
        found = explain_scaler(subject, operation)
    else:
        found = explain_closed_form(subject)
    assumed = subject.assuming(**found.flags, **following(operation, found.convention))
    right = right_formulas(operation, assumed.declared)
    return replace(
        found,
        wrong=tuple(name for name, formula in found.formulas.items() if formula != right[name]),
        extent="" if "stops-early" in found.observations else limits.extent(assumed, operation),
    )


def some_probes(subject: Subject, operation: str) -> list[Case]:
    return [observations.usual_probe(subject, operation, index) for index in range(limits.PROBES)]


def explain_scaler(subject: Subject, operation: str) -> Explanation:
    cases = some_probes(subject, operation)
    other_ddof = 1 - subject.declared.ddof
    is_other = is_right(subject.assuming(ddof=other_ddof), cases) and not is_right(subject, cases)
    return Explanation(
        observations=dict(observations.zero_spread(subject, operation)),
        flags={"ddof": other_ddof} if is_other else {},
    )


def explain_closed_form(subject: Subject) -> Explanation:
    cases = some_probes(subject, "least_squares")
    if is_right(subject, cases):
        return Explanation()
    extra = cases[0]
    # If a row is left out, then an extra row in its place leaves the right answer.
    for text, position in ("the first row is left out", 0), ("the last row is left out", extra.m):

        def ask_with_extra_row(case: Case, at: int = position) -> list[float]:
            xs = [*case.xs[:at], extra.xs[0], *case.xs[at:]]
            return subject.ask(replace(case, xs=xs, ys=[*case.ys[:at], 0.0, *case.ys[at:]]))

        if is_right(Subject(ask_with_extra_row, subject.declared), cases):
            return Explanation(mistakes={"skipped-row": text})
    return Explanation()

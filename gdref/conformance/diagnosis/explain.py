"""Explain one operation that failed: first its limits and its rounding, then what it computes."""

import time
from dataclasses import replace
from functools import cache
from typing import Any

from ...host.text import counted
from ...mse import CONVENTIONS
from ..case import Case
from ..expected.comparison import Ask, Subject
from ..failure import Failure, Kind
from ..properties.black_box import fit_is_near_the_best_line
from ..properties.search import first_failure
from ..protocol import HISTORY, SCALERS
from ..settings import differences
from . import limits, observations
from .explanation import Explanation, following
from .extent import extent
from .formulas.formula import QUANTITIES, right_formulas
from .formulas.recovery import Recovery
from .formulas.samples import Sampler
from .naming import named_mistakes
from .of_descent import explain_descent
from .probes import GENTLE_ALPHA, is_right, reply_to, some_probes, usual_probe

OWN_SETTINGS = {"ignores-alpha", "ignores-steps", "ignores-start", "stops-early"}
USUAL_TOLERANCE, USUAL_STEPS = 0.01, 1000  # for a black box


def explain(given: Subject, failure: Failure, seconds: float) -> Explanation:
    """Run a few hundred probes, giving up once the implementation has spent `seconds` on them."""
    if failure.is_stuck:
        return Explanation()
    subject = Subject(within_time(given.ask, seconds), given.declared)
    try:
        return explain_within_limits(subject, failure)
    except Failure:  # it has stopped answering
        return Explanation()


def explain_within_limits(subject: Subject, failure: Failure) -> Explanation:
    operation = failure.case.operation
    flags: dict[str, Any] = dict(limits.feature_limits(subject, operation))
    most = flags.pop("max_features", None)
    subject = subject.assuming(**flags)
    narrow = subject.assuming(max_features=subject.declared.min_features) if most else subject

    # A black box is not probed, as it may start at random and its last digits do not matter.
    if operation == "fit":
        found = Explanation()
    elif reply_to(narrow, usual_probe(narrow, operation)) is None:  # other tables may still work
        found = named_mistakes(narrow, operation)
    elif seen := dict(observations.chance(narrow, operation)):
        found = Explanation(observations=seen)
    else:
        found = explain_through_rounding(Subject(cache(narrow.ask), narrow.declared), failure)

    if most and (
        widest := limits.widest_right(as_explained(narrow, operation, found), operation, most)
    ):
        flags["max_features"] = widest
    found = replace(found, flags=flags | found.flags)
    if has_own_settings(found):
        return replace(found, passes_as_black_box=passes_as_black_box(subject.assuming(**flags)))
    return found


def as_explained(subject: Subject, operation: str, found: Explanation) -> Subject:
    return subject.assuming(**found.flags, **following(operation, found.convention))


def has_own_settings(found: Explanation) -> bool:
    """Whether it ignores α, the steps or the start, or stops early, and no flag covers that."""
    own = OWN_SETTINGS & found.observations.keys()
    has_declarable_start = bool(found.flags.keys() & {"zero_start", "start"})
    if has_declarable_start:
        own.discard("ignores-start")
    return bool(own)


def passes_as_black_box(subject: Subject) -> bool:
    """Whether its descent, with the usual settings, would pass as `fit`."""

    def as_fit(case: Case) -> list[float]:
        return subject.ask(
            replace(case, operation="descend", alpha=GENTLE_ALPHA, steps=USUAL_STEPS)
        )

    black_box = Subject(as_fit, subject.declared).assuming(tolerance=USUAL_TOLERANCE)
    return first_failure(black_box, fit_is_near_the_best_line, "fit", seed=0) is None


def within_time(ask: Ask, seconds_left: float) -> Ask:
    """Wrap `ask` so that it fails at once after a time-out, or when the seconds are used up."""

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
    """Explain the failure, allowing for rounded output or float32 if the replies show either."""
    operation = failure.case.operation
    rounding: dict[str, Any] = dict(undeclared_rounding(subject, operation))
    seen = {}
    for unit, count in rounding.items():
        seen["rounds-output"] = f"its results have only {counted(count, unit.removesuffix('s'))}"
    subject = subject.assuming(**rounding)
    found = explain_operation(subject, failure)

    is_narrow = subject.declared.precision == "float64" and limits.uses_float32(subject, operation)
    may_be_float32 = is_narrow and subject.declared.printing_error(1) > 0
    if is_narrow and not is_reproduced(found, operation):
        found = explain_operation(subject.assuming(precision="float32"), failure)
        if not may_be_float32:
            rounding["precision"] = "float32"
        elif not found.is_faulty:  # float32 is only a guess, so do not call the formulas right
            found = replace(found, formulas={})
    return replace(
        found,
        observations=seen | found.observations,
        flags=rounding | found.flags,
        may_be_float32=may_be_float32,
    )


def is_reproduced(found: Explanation, operation: str) -> bool:
    if found.formulas:
        return len(found.formulas) == len(QUANTITIES[operation])
    return bool(found.mistakes)


def undeclared_rounding(subject: Subject, operation: str) -> dict[str, int]:
    found = limits.printed_digits(subject, operation)
    declared = differences(subject.declared)
    return {name: n for name, n in found.items() if name not in declared or n < declared[name]}


def explain_operation(subject: Subject, failure: Failure) -> Explanation:
    operation = failure.case.operation
    if operation == "descend":
        found = explain_descent(subject, failure)
    elif operation == HISTORY:
        found = explain_history(subject)
    else:
        found = named_mistakes(subject, operation)
        if operation in QUANTITIES and not found.has_no_formula:
            formulas = Recovery(Sampler(subject, operation), [failure.case]).formulas()
            found = replace(found, formulas=formulas)
        elif operation in SCALERS:
            found = replace(found, observations=dict(observations.zero_spread(subject, operation)))
    assumed = as_explained(subject, operation, found)
    right = right_formulas(operation, assumed.declared)
    return replace(
        found,
        wrong=tuple(name for name, formula in found.formulas.items() if formula != right[name]),
        extent="" if "stops-early" in found.observations else extent(assumed, failure.case),
    )


def explain_history(subject: Subject) -> Explanation:
    cases = some_probes(subject, HISTORY)
    if is_right(subject, cases):
        return Explanation()
    for convention in CONVENTIONS:
        if is_right(subject.assuming(convention=convention), cases):
            return Explanation(convention=convention)
        if is_right(subject.assuming(cost_convention=convention), cases):
            return Explanation(flags={"cost_convention": convention})
    return Explanation()

"""Explain each operation that failed, and try whether a declaration would settle it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from ...errors import InvalidInput
from ..expected.comparison import Ask, Subject
from ..failure import Failure
from ..properties.suite import Offer, Result, clauses_under, try_claims
from ..settings import LOOSENING, Plan
from .explain import explain
from .explanation import Explanation
from .findings import Fault, Finding, findings_from, merged

OF_THE_SLOPE = ("gradient", "descend")
WIDENING = {*LOOSENING, "precision"}
DIVISOR_NAMES = {0: "m", 1: "m - 1"}


def diagnose(
    ask: Ask, plan: Plan, offer: Offer, results: list[Result], seconds: float
) -> tuple[list[Finding], dict[str, Explanation]]:
    """Each operation may spend `seconds` on its probes."""
    explanations = explained(Subject(ask, plan.declared), results, seconds)
    faults = faults_among(results, explanations, offer.operations, plan)
    faults, retrial = with_excuses(ask, plan, offer, faults)
    faults = list(map(without_idle_advice, faults))
    beneath = list(faults_beneath(ask, faults, retrial, seconds)) if retrial else []
    is_settled = all(fault.is_excused for fault in faults)
    passing = retrial.plan if retrial and is_settled and not retrial.failed else None
    return findings_from(faults, beneath, passing), explanations


def explained(subject: Subject, results: list[Result], seconds: float) -> dict[str, Explanation]:
    """Each operation that failed, by more than its last bits."""
    explanations: dict[str, Explanation] = {}
    for result in results:
        if result.failure and not result.claim.is_exact and result.operation not in explanations:
            explanations[result.operation] = explain(
                subject.assuming(exact=False), result.failure, seconds
            )
    return explanations


def faults_among(
    results: list[Result],
    explanations: dict[str, Explanation],
    offered: list[str],
    plan: Plan,
) -> list[Fault]:
    declared = plan.declared
    # The convention of each operation that has a factor. One that passed follows the declared one.
    follows: dict[str, str | None] = {name: declared.convention_of(name) for name in offered}
    follows |= {name: explanation.convention for name, explanation in explanations.items()}
    faults = []
    for result in results:
        if failure := result.failure:
            known = Explanation() if result.claim.is_exact else explanations[failure.case.operation]
            faults.append(fault_from(result, failure, known, follows, plan))
    return faults


def fault_from(
    result: Result,
    failure: Failure,
    explanation: Explanation,
    follows: dict[str, str | None],
    plan: Plan,
) -> Fault:
    declared = plan.declared
    mistakes, declare = dict(explanation.mistakes), dict(explanation.flags)
    if "ddof" in declare:
        used, wanted = DIVISOR_NAMES[declare["ddof"]], DIVISOR_NAMES[declared.ddof]
        mistakes["sample-deviation"] = f"z-scores divide by {used}, not {wanted}"

    wanted = declared.convention_of(failure.case.operation)
    if explanation.convention not in (None, wanted):
        of_cost = follows.get("cost")
        of_slopes = {follows[name] for name in OF_THE_SLOPE if follows.get(name)}
        of_slope = next(iter(of_slopes)) if len(of_slopes) == 1 else None
        if of_cost and of_slope and of_cost != of_slope:
            text = f"the cost has the factor of {of_cost}, but the gradient that of {of_slope}"
            mistakes["cost-gradient-mismatch"] = text
            declare = {"convention": of_slope, "cost_convention": of_cost} | declare
        else:
            mistakes["other-convention"] = f"it follows {explanation.convention}, not {wanted}"
            if len(of_slopes) <= 1:  # no declaration covers a gradient and a step that differ
                both = ["convention", "cost_convention"]
                names = both if declared.cost_convention else both[:1]
                declare = dict.fromkeys(names, explanation.convention) | declare
    if declare.keys() - WIDENING:  # where it is right is for a retrial to find, with an example
        explanation = replace(explanation, extent="")
    return Fault(result, failure, explanation, plan, mistakes=mistakes, declare=declare)


class Retrial(NamedTuple):
    """The whole check again, under what the evidence says to declare."""

    plan: Plan
    failed: list[Result]

    @property
    def still_wrong(self) -> set[str]:
        return {result.operation for result in self.failed if not result.claim.is_exact}


def retried(ask: Ask, plan: Plan, offer: Offer, declare: dict[str, Any]) -> Retrial | None:
    try:
        amended = plan.declaring(**declare)
        listed = clauses_under(amended.declared)  # another update has other clauses
        amended = replace(amended, only=tuple(filter(listed.__contains__, plan.only)))
    except InvalidInput:  # the operations' limits contradict each other, or the plan
        return None
    results = try_claims(Subject(ask, amended.declared), amended, offer)
    if not any(result.operation for result in results):
        return None
    return Retrial(plan=amended, failed=[result for result in results if result.failure])


def with_excuses(
    ask: Ask, plan: Plan, offer: Offer, faults: list[Fault]
) -> tuple[list[Fault], Retrial | None]:
    """Mark the faults that pass once they are declared."""
    attempts = [faults]
    if any(fault.explanation.may_be_float32 for fault in faults):
        attempts.append([as_float32(fault) for fault in faults])
    retrials = []
    for attempt in attempts:
        if not any(fault.declare and not fault.explanation.is_faulty for fault in attempt):
            continue
        retrial = retried(ask, plan, offer, merged([fault.declare for fault in attempt]))
        if retrial is None or retrial.still_wrong - {fault.operation for fault in faults}:
            # Advice that cannot be followed, or that fails what passes now, is no advice.
            return [replace(fault, declare={}) for fault in faults], None
        retrials.append(retrial)
        judged = [replace(fault, is_excused=is_excused(fault, retrial)) for fault in attempt]
        if any(fault.is_excused for fault in judged):
            return judged, retrial
    return faults, next(iter(retrials), None)


def is_excused(fault: Fault, retrial: Retrial) -> bool:
    is_in_doubt = fault.explanation.is_faulty or fault.result.claim.is_exact
    return not is_in_doubt and fault.operation not in retrial.still_wrong


def faults_beneath(
    ask: Ask, faults: list[Fault], retrial: Retrial, seconds: float
) -> Iterator[Fault]:
    """What is still wrong once a factor or a habit is declared, and is graver than that."""
    hidden = {f.operation for f in faults if f.declare and not f.explanation.is_faulty}
    for result in retrial.failed:
        if result.failure and result.operation in hidden and not result.claim.is_exact:
            hidden.remove(result.operation)
            subject = Subject(ask, retrial.plan.declared)
            [explanation] = explained(subject, [result], seconds).values()
            yield Fault(result, result.failure, explanation, retrial.plan, mistakes={}, declare={})


def as_float32(fault: Fault) -> Fault:
    if not fault.explanation.may_be_float32:
        return fault
    return replace(fault, declare=fault.declare | {"precision": "float32"})


def without_idle_advice(fault: Fault) -> Fault:
    """A wider bound is advised only if the operation then passes, or a fault shows beneath it."""
    if fault.is_excused or fault.explanation.is_faulty:
        return fault
    declare = {name: value for name, value in fault.declare.items() if name not in WIDENING}
    return replace(fault, declare=declare)

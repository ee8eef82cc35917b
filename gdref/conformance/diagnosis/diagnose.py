"""Explain each operation that failed, and find out whether it would pass with another flag."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from ...errors import InvalidInput
from ...mse import Convention
from ..expected.comparison import Ask, Subject
from ..failure import Failure
from ..properties.suite import EVERY_CLAIM, Offer, Result, clauses_under, try_claims
from ..settings import LOOSENING, Plan
from .explain import explain
from .explanation import YOURS, Explanation
from .findings import (
    CONSTANTS_CLAUSE,
    CONSTANTS_ONLY,
    Fault,
    Finding,
    findings_from,
    is_constants_only,
    merged,
)
from .textbook import c_for

OF_THE_SLOPE = ("gradient", "descend")
WIDENING = {*LOOSENING, "precision"}
DIVISOR_NAMES = {0: "m", 1: "m - 1"}
# How to say the ratio of two conventions' factors. The key is its value at m = 1 and at m = 2.
RATIOS: dict[tuple[float, float], str] = {
    (2, 2): "twice",
    (1 / 2, 1 / 2): "half",
    (1, 2): "m times",
    (2, 4): "2*m times",
    (1 / 2, 1): "m/2 times",
    (1, 1 / 2): "1/m times",
    (2, 1): "2/m times",
    (1 / 2, 1 / 4): "1/(2*m) times",
}


def diagnose(
    ask: Ask, plan: Plan, offer: Offer, results: list[Result], seconds: float
) -> tuple[list[Finding], dict[str, Explanation]]:
    """Each operation may spend `seconds` on its probes."""
    explanations = explained(Subject(ask, plan.declared), results, seconds)
    faults = faults_among(results, explanations, offer.operations, plan)
    faults, retrial = with_excuses(ask, plan, offer, faults)
    beneath = list(faults_beneath(ask, faults, retrial, seconds)) if retrial else []
    faults = [
        fault if goes_away(fault, retrial) else replace(fault, declare={}) for fault in faults
    ]
    last_trial = retrial or Trial(plan=plan, failed=[fault.result for fault in faults])
    is_settled = all(fault.is_excused or fault.unnamed == CONSTANTS_ONLY for fault in faults)
    return findings_from(faults, beneath, last_trial.passing if is_settled else None), explanations


def explained(subject: Subject, results: list[Result], seconds: float) -> dict[str, Explanation]:
    """Explain each operation that failed, unless it only failed to match bit for bit."""
    explanations: dict[str, Explanation] = {}
    for result in results:
        if result.failure and not result.claim.is_exact and result.operation not in explanations:
            explanations[result.operation] = explain(
                subject.assuming(exact=False), result.failure, seconds
            )
    return explanations


def faults_among(
    results: list[Result], explanations: dict[str, Explanation], offered: list[str], plan: Plan
) -> list[Fault]:
    declared = plan.declared
    # The convention that each operation follows. If it passed, that is the declared one.
    follows: dict[str, Convention | None] = {name: declared.convention_of(name) for name in offered}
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
    follows: dict[str, Convention | None],
    plan: Plan,
) -> Fault:
    declared = plan.declared
    mistakes, declare = dict(explanation.mistakes), dict(explanation.flags)
    if "ddof" in declare:
        used, wanted = DIVISOR_NAMES[declare["ddof"]], DIVISOR_NAMES[declared.ddof]
        mistakes["sample-deviation"] = f"its variance divides by {used}, not {wanted}"

    wanted = declared.convention_of(failure.case.operation)
    if explanation.convention and explanation.convention != wanted:
        of_cost = follows.get("cost")
        of_slopes = {follows.get(name) for name in OF_THE_SLOPE} - {None}
        of_slope = next(iter(of_slopes)) if len(of_slopes) == 1 else None
        if of_cost and of_slope and of_cost != of_slope:
            mistakes["cost-gradient-mismatch"] = (
                f"your cost is {times(of_cost, of_slope)} the one that goes with your gradient"
                f" (the cost follows the convention {of_cost}, and the gradient {of_slope})"
            )
            declare = {"convention": of_slope, "cost_convention": of_cost} | declare
        else:
            yours = f"your {YOURS[failure.case.operation]}"
            if explanation.is_faulty:  # the result has other errors too
                yours = f"the factor in {yours}"
            mistakes["other-convention"] = (
                f"{yours} is {times(explanation.convention, wanted)} the expected one"
                f" (it follows the convention {explanation.convention}, not {wanted})"
            )
            if len(of_slopes) <= 1:  # no flag helps if the gradient and the step differ
                both = ["convention", "cost_convention"]
                names = both if declared.cost_convention else both[:1]
                declare = dict.fromkeys(names, explanation.convention) | declare
    if declare.keys() - WIDENING:  # the retrial will measure the extent under these flags
        explanation = replace(explanation, extent="")
    return Fault(result, failure, explanation, plan, mistakes=mistakes, declare=declare)


def without_conventions(fault: Fault, function: str) -> Fault:
    """For a student, a wrong factor is a mistake in one function, and not a choice to declare."""
    mistakes, used = dict(fault.mistakes), fault.explanation.convention
    if used and mistakes.pop("cost-gradient-mismatch", mistakes.get("other-convention")):
        ratio = times(used, fault.plan.declared.convention_of(fault.operation))
        mistakes["other-convention"] = f"the factor in your {function} is {ratio} the expected one"
    return replace(fault, mistakes=mistakes)


def times(used: Convention, wanted: Convention) -> str:
    """How the factor that is used compares with the wanted one, such as "twice" or "m times"."""
    at_one_row, at_two = (c_for(used, m) / c_for(wanted, m) for m in (1, 2))
    return RATIOS[at_one_row, at_two]


class Trial(NamedTuple):
    """One run of the whole check. A *retrial* is a run with the flags that we might suggest."""

    plan: Plan
    failed: list[Result]

    @property
    def beyond_constants(self) -> list[Result]:
        return [result for result in self.failed if not is_constants_only(result, self.plan)]

    @property
    def still_wrong(self) -> set[str]:
        return {result.operation for result in self.beyond_constants if not result.claim.is_exact}

    @property
    def passing(self) -> Plan | None:
        """The plan that passes, if any. No clause depends on SCALE-4, so it is safe to skip."""
        if self.beyond_constants:
            return None
        skip = (*self.plan.skip, CONSTANTS_CLAUSE)
        return replace(self.plan, skip=skip) if self.failed else self.plan


def retried(ask: Ask, plan: Plan, offer: Offer, declare: dict[str, Any]) -> Trial | None:
    try:
        amended = plan.declaring(**declare)
        listed = clauses_under(amended.declared)  # another update has other clauses
        amended = replace(amended, only=tuple(filter(listed.__contains__, plan.only)))
    except InvalidInput:  # the operations' limits contradict each other, or the plan
        return None
    results = try_claims(Subject(ask, amended.declared), amended, offer)
    if not any(result.operation for result in results):
        return None
    return Trial(plan=amended, failed=[result for result in results if result.failure])


def with_excuses(
    ask: Ask, plan: Plan, offer: Offer, faults: list[Fault]
) -> tuple[list[Fault], Trial | None]:
    """Run the check again with the likely flags, and mark as excused the faults that go away."""
    attempts = [faults]
    if any(fault.explanation.may_be_float32 for fault in faults):
        attempts.append([as_float32(fault) for fault in faults])
    retrials = []
    for attempt in attempts:
        if not any(fault.declare and not fault.explanation.is_faulty for fault in attempt):
            continue
        retrial = retried(ask, plan, offer, merged([fault.declare for fault in attempt]))
        if retrial is None or retrial.still_wrong - {fault.operation for fault in faults}:
            # Suggest no flags if they conflict, or if they break an operation that passes now.
            return [replace(fault, declare={}) for fault in faults], None
        retrials.append(retrial)
        judged = [replace(fault, is_excused=is_excused(fault, retrial)) for fault in attempt]
        if any(fault.is_excused for fault in judged):
            return judged, retrial
    return faults, next(iter(retrials), None)


def is_excused(fault: Fault, retrial: Trial) -> bool:
    is_in_doubt = fault.explanation.is_faulty or fault.result.claim.is_exact
    if is_in_doubt or fault.unnamed == CONSTANTS_ONLY:
        return False
    return fault.operation not in retrial.still_wrong


def goes_away(fault: Fault, retrial: Trial | None) -> bool:
    """Whether the failed claim passed in the retrial. Only then are its flags suggested."""
    if fault.is_excused:
        return True
    # A flag that allows more error could hide a real fault, so one passing claim is not enough.
    if retrial is None or fault.explanation.is_faulty or fault.declare.keys() & WIDENING:
        return False
    up_to_it = EVERY_CLAIM[: EVERY_CLAIM.index(fault.result.claim) + 1]
    return not any(r.operation == fault.operation and r.claim in up_to_it for r in retrial.failed)


def faults_beneath(
    ask: Ask, faults: list[Fault], retrial: Trial, seconds: float
) -> Iterator[Fault]:
    """The faults that show only in the retrial, such as a bug behind a wrong factor."""
    hidden = {
        f.operation for f in faults if f.declare.keys() - WIDENING and not f.explanation.is_faulty
    }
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

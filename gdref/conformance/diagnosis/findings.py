"""Gather failures by root cause, and say which of them a declaration would settle."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from ...errors import InvalidInput
from ..failure import Failure
from ..properties.suite import Result
from ..settings import LOOSENING, Declaration, Plan
from .explanation import Explanation
from .mistakes import ADVICE

# A fault in an operation usually shows again in those that are built from it.
BUILT_FROM = {"cost": ["predict"], "gradient": ["predict"], "descend": ["predict", "gradient"]}
OF_THE_SLOPE = ("gradient", "descend")
OWN_SETTINGS = {"ignores-alpha", "ignores-steps", "ignores-start"}
SEQUENTIAL_ORDER = "The declared order is w_1, ..., w_n, b, one at a time."
DIVISOR_NAMES = {0: "m", 1: "m - 1"}


@dataclass(frozen=True)
class Fault:
    """One failed claim, with what is known about its operation."""

    result: Result
    failure: Failure
    explanation: Explanation
    mistakes: dict[str, str]  # with those that a declaration can excuse
    declare: dict[str, Any]  # what to declare, on evidence from this operation
    is_excused: bool = False  # it passes once that is declared

    @property
    def operation(self) -> str:
        return self.failure.case.operation


@dataclass(frozen=True)
class Finding:
    """Faults with one root cause. The first is the one to show."""

    faults: list[Fault]
    passing: Plan | None = None  # under which the whole check was seen to pass
    declare: dict[str, Any] = field(default_factory=dict)

    @property
    def clauses(self) -> list[str]:
        return list(dict.fromkeys(fault.result.claim.clause for fault in self.faults))

    @property
    def mistakes(self) -> dict[str, str]:
        return merged([fault.mistakes for fault in self.faults])

    @property
    def observations(self) -> dict[str, str]:
        return merged([fault.explanation.observations for fault in self.faults])

    @property
    def suits_a_black_box(self) -> bool:
        """Whether it has settings of its own that no flag declares."""
        is_declarable = {"min_step", "min_cost_change"} & self.declare.keys()
        has_own_rule = "stops-early" in self.observations and not is_declarable
        return has_own_rule or bool(OWN_SETTINGS & self.observations.keys())


def advice_on(mistake: str, declared: Declaration) -> str:
    is_other_order = mistake == "sequential-update" and declared.update == "sequential"
    return SEQUENTIAL_ORDER if is_other_order else ADVICE[mistake]


def merged(entries: list[dict[str, Any]]) -> dict[str, Any]:
    """Where they differ, the earliest stands."""
    found: dict[str, Any] = {}
    for entry in entries:
        found |= {name: value for name, value in entry.items() if name not in found}
    return found


def faults_among(
    results: list[Result],
    explanations: dict[str, Explanation],
    offered: list[str],
    declared: Declaration,
) -> list[Fault]:
    # The convention of each operation that has a factor. One that passed follows the declared one.
    follows: dict[str, str | None] = {name: declared.convention_of(name) for name in offered}
    follows |= {name: explanation.convention for name, explanation in explanations.items()}
    faults = []
    for result in results:
        if failure := result.failure:
            known = Explanation() if result.claim.is_exact else explanations[failure.case.operation]
            faults.append(fault_from(result, failure, known, follows, declared))
    return faults


def fault_from(
    result: Result,
    failure: Failure,
    explanation: Explanation,
    follows: dict[str, str | None],
    declared: Declaration,
) -> Fault:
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
            text = f"the cost is {of_cost}, but the gradient is that of {of_slope}"
            mistakes["cost-gradient-mismatch"] = text
            declare = {"convention": of_slope, "cost_convention": of_cost} | declare
        else:
            mistakes["other-convention"] = f"it follows {explanation.convention}, not {wanted}"
            if len(of_slopes) <= 1:  # no declaration covers a gradient and a step that differ
                both = ["convention", "cost_convention"]
                names = both if declared.cost_convention else both[:1]
                declare = dict.fromkeys(names, explanation.convention) | declare
    return Fault(result, failure, explanation, mistakes=mistakes, declare=declare)


def findings_from(
    faults: list[Fault], plan: Plan, rerun: Callable[[Plan], list[Result]]
) -> list[Finding]:
    faults, passing = with_excuses(faults, plan, rerun)
    groups: list[list[Fault]] = []
    for fault in map(without_idle_advice, faults):
        group = next((group for group in groups if have_one_cause(group[0], fault)), None)
        if group is None:
            groups.append([fault])
        else:
            group.append(fault)
    # Real faults come before what only needs declaring, and an example with a name comes first.
    groups.sort(key=lambda group: group[0].is_excused)
    return [
        Finding(
            faults=sorted(group, key=lambda fault: not fault.mistakes),
            passing=passing,
            declare=merged([fault.declare for fault in group]),
        )
        for group in groups
    ]


def with_excuses(
    faults: list[Fault], plan: Plan, rerun: Callable[[Plan], list[Result]]
) -> tuple[list[Fault], Plan | None]:
    """Check again under what the evidence says to declare. Returns the plan too, if all passes."""
    attempts = [faults]
    if any(fault.explanation.may_be_float32 for fault in faults):
        attempts.append([as_float32(fault) for fault in faults])
    for attempt in attempts:
        hopeful = [f for f in attempt if f.declare and not f.explanation.is_faulty]
        if not hopeful:
            continue
        try:
            amended = plan.declaring(**merged([fault.declare for fault in attempt]))
        except InvalidInput:  # the operations' limits contradict each other, or the plan
            continue
        failures = [(result.claim, result.failure) for result in rerun(amended) if result.failure]
        still_wrong = {failure.case.operation for claim, failure in failures if not claim.is_exact}
        judged = [
            replace(fault, is_excused=fault in hopeful and fault.operation not in still_wrong)
            for fault in attempt
        ]
        if any(fault.is_excused for fault in judged):
            is_settled = not failures and all(fault.is_excused for fault in judged)
            return judged, amended if is_settled else None
    return faults, None


def as_float32(fault: Fault) -> Fault:
    if not fault.explanation.may_be_float32:
        return fault
    return replace(fault, declare=fault.declare | {"precision": "float32"})


def without_idle_advice(fault: Fault) -> Fault:
    """A wider bound is advised only if the operation then passes, or a fault shows beneath it."""
    if fault.is_excused or fault.explanation.is_faulty:
        return fault
    widening = (*LOOSENING, "precision")
    declare = {name: value for name, value in fault.declare.items() if name not in widening}
    return replace(fault, declare=declare)


def have_one_cause(earlier: Fault, later: Fault) -> bool:
    if earlier.is_excused or later.is_excused:
        return earlier.is_excused and later.is_excused
    if earlier.mistakes or later.mistakes:
        return earlier.mistakes.keys() == later.mistakes.keys()
    is_related = earlier.operation in [later.operation, *BUILT_FROM.get(later.operation, [])]
    says_the_same = bool(later.failure.message) and later.failure.message == earlier.failure.message
    return earlier.failure.kind is later.failure.kind and (is_related or says_the_same)

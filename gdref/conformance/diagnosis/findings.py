"""Gather faults by root cause, with the most serious first."""

from dataclasses import dataclass
from typing import Any

from ..cases.published import FORMULA_CLAUSES
from ..failure import Failure, Kind
from ..properties.suite import FAILED, Result
from ..protocol import HISTORY
from ..settings import Declaration, Plan
from .explanation import Explanation
from .mistakes import ADVICE, OF_FACTOR, OF_SUBSTANCE

# A fault in an operation usually shows again in those that are built from it.
BUILT_FROM = {
    "cost": ["predict"],
    "gradient": ["predict"],
    "descend": ["predict", "gradient"],
    HISTORY: ["descend"],
}
SEQUENTIAL_ORDER = "The declared order is w_1, ..., w_n, b, one at a time."
# The causes that are not named mistakes. GRAVITY ranks all causes, from the most serious down.
WRONG_TERM, UNEXPLAINED, HABIT = "a wrong term", "unexplained", "it differs from what was declared"
CONSTANTS_ONLY = "the formula is right, and constant columns are the one gap"
UNJUDGED = "no verdict"
GRAVITY = [WRONG_TERM, *OF_SUBSTANCE, UNEXPLAINED, *OF_FACTOR, HABIT, CONSTANTS_ONLY, UNJUDGED]
CONSTANTS_CLAUSE = "SCALE-4"


def is_constants_only(result: Result, plan: Plan) -> bool:
    """Whether a scaler fails only on constant columns, which are tried once its formula passes."""
    if result.claim.clause != CONSTANTS_CLAUSE or result.status != FAILED or plan.declared.exact:
        return False
    return plan.includes(FORMULA_CLAUSES[result.operation])


@dataclass(frozen=True)
class Fault:
    """One failed claim, with what is known about its operation."""

    result: Result
    failure: Failure
    explanation: Explanation
    plan: Plan  # the settings with which it failed
    mistakes: dict[str, str]  # the explanation's, and those that a flag can excuse
    declare: dict[str, Any]  # the flags that this operation seems to need
    is_excused: bool = False  # whether it passes with those flags

    @property
    def operation(self) -> str:
        return self.failure.case.operation

    @property
    def unnamed(self) -> str:
        """The cause of whatever the named mistakes do not explain, or "" if they explain it all."""
        if self.failure.kind is Kind.NO_VERDICT:
            return UNJUDGED
        if is_constants_only(self.result, self.plan):
            return CONSTANTS_ONLY
        if self.explanation.has_wrong_term:
            return WRONG_TERM
        if self.is_excused:
            return "" if self.mistakes else HABIT
        has_cause = self.mistakes.keys() & OF_SUBSTANCE.keys()
        return "" if has_cause or (self.mistakes and not self.explanation.extent) else UNEXPLAINED

    @property
    def gravity(self) -> int:
        """0 is the most serious."""
        return min(map(GRAVITY.index, filter(None, [self.unnamed, *self.mistakes])))


@dataclass(frozen=True)
class Finding:
    """Faults with one root cause. The first is the most serious, and is the one shown."""

    faults: list[Fault]
    passing: Plan | None = None  # settings with which the whole check was seen to pass

    @property
    def clauses(self) -> list[str]:
        return list(dict.fromkeys(fault.result.claim.clause for fault in self.faults))

    @property
    def mistakes(self) -> dict[str, str]:
        found = merged([fault.mistakes for fault in self.faults])
        return {name: found[name] for name in GRAVITY if name in found}

    @property
    def causes(self) -> list[str]:
        """The ids of its mistakes and its unnamed causes, with the most serious first."""
        unnamed = self.faults[0].unnamed
        is_said = unnamed == HABIT and self.mistakes
        on_constants = [f.unnamed for f in self.faults if f.unnamed == CONSTANTS_ONLY]
        causes = [*self.mistakes, "" if is_said else unnamed, *on_constants]
        return [cause for cause in GRAVITY if cause in causes]

    @property
    def observations(self) -> dict[str, str]:
        return merged([fault.explanation.observations for fault in self.faults])

    @property
    def declare(self) -> dict[str, Any]:
        """The settings that make this finding go away."""
        skip = {"skip": [CONSTANTS_CLAUSE]} if CONSTANTS_ONLY in self.causes else {}
        return merged([fault.declare for fault in self.faults]) | skip

    @property
    def may_stop_on_purpose(self) -> bool:
        explanation, declared = self.faults[0].explanation, self.faults[0].plan.declared
        has_rule = declared.min_step or declared.min_cost_change
        return explanation.stops_when_slow and not (explanation.is_faulty or has_rule)


def advice_on(mistake: str, declared: Declaration) -> str:
    is_other_order = mistake == "sequential-update" and declared.update == "sequential"
    return SEQUENTIAL_ORDER if is_other_order else ADVICE[mistake]


def merged(entries: list[dict[str, Any]]) -> dict[str, Any]:
    """Merge the dictionaries. If several have the same key, the first one's value is kept."""
    found: dict[str, Any] = {}
    for entry in entries:
        found |= {name: value for name, value in entry.items() if name not in found}
    return found


def findings_from(faults: list[Fault], beneath: list[Fault], passing: Plan | None) -> list[Finding]:
    """`beneath` has the faults that showed only in the retrial with other flags."""
    groups: list[list[Fault]] = []
    for fault in faults:
        if matches := [group for group in groups if have_one_cause(group[0], fault)]:
            matches[0].append(fault)
        else:
            groups.append([fault])
    for fault in beneath:
        next(g for g in groups if any(f.operation == fault.operation for f in g)).insert(0, fault)
    findings = [Finding(sorted(group, key=lambda f: f.gravity), passing) for group in groups]
    return sorted(findings, key=lambda finding: finding.faults[0].gravity)


def have_one_cause(earlier: Fault, later: Fault) -> bool:
    if CONSTANTS_ONLY in (earlier.unnamed, later.unnamed):
        return earlier.unnamed == later.unnamed
    if earlier.is_excused or later.is_excused:
        return earlier.is_excused and later.is_excused
    if earlier.mistakes or later.mistakes:
        return earlier.mistakes.keys() == later.mistakes.keys()
    is_related = earlier.operation in [later.operation, *BUILT_FROM.get(later.operation, [])]
    is_one_claim = earlier.result.claim is later.result.claim
    says_the_same = bool(later.failure.message) and later.failure.message == earlier.failure.message
    if later.failure.kind is Kind.ERROR and earlier.operation != later.operation:
        return says_the_same
    return earlier.failure.kind is later.failure.kind and (
        is_related or is_one_claim or says_the_same
    )

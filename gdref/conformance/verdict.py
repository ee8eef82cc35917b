"""One whole check: try the claims, then explain what failed."""

from dataclasses import dataclass

from .cases.published import FORMULA_CLAUSES, STEP_CLAUSES
from .diagnosis.diagnose import diagnose
from .diagnosis.explanation import Explanation
from .diagnosis.findings import Finding
from .diagnosis.formulas.formula import right_formulas
from .diagnosis.formulas.notation import as_python
from .expected.comparison import Ask, Subject
from .failure import Unusable
from .properties.digits import grades
from .properties.suite import (
    ERROR,
    FAILED,
    NOT_CHECKED,
    PASSED,
    Result,
    survey,
    try_claims,
    validate,
)
from .settings import USUAL_TIMEOUT, Plan

# If a clause has several claims, its status is the first in this list that any of them has.
PRECEDENCE = (FAILED, ERROR, PASSED, NOT_CHECKED)
PROBING_TIMEOUTS = 2  # the diagnosis of one operation may take this many times --timeout


@dataclass(frozen=True)
class Verdict:
    plan: Plan
    offered: list[str]
    results: list[Result]
    findings: list[Finding]
    explanations: dict[str, Explanation]  # of the operations that failed
    grades: dict[str, float | None]

    @property
    def ok(self) -> bool:
        return not self.findings

    @property
    def status(self) -> str:
        return min((result.status for result in self.results), key=PRECEDENCE.index)

    @property
    def by_clause(self) -> dict[str, Result]:
        found: dict[str, list[Result]] = {}
        for result in self.results:
            found.setdefault(result.claim.clause, []).append(result)
        return {
            clause: min(results, key=lambda result: PRECEDENCE.index(result.status))
            for clause, results in found.items()
        }

    def count(self, status: str) -> int:
        """The number of clauses with this status. One with no verdict counts as not checked."""
        statuses = (status, ERROR) if status == NOT_CHECKED else (status,)
        return sum(result.status in statuses for result in self.by_clause.values())

    @property
    def operations(self) -> list[str]:
        return list(
            dict.fromkeys(r.operation for r in self.results if r.status in (PASSED, FAILED))
        )

    @property
    def outcomes(self) -> dict[str, str]:
        """The status of each operation that is offered."""
        statuses: dict[str, set[str]] = {name: {NOT_CHECKED} for name in self.offered}
        for result in self.results:
            if result.operation:
                statuses[result.operation].add(result.status)
        return {name: min(found, key=PRECEDENCE.index) for name, found in statuses.items()}

    @property
    def diagnoses(self) -> list[str]:
        return sorted({name for finding in self.findings for name in finding.mistakes})

    @property
    def observations(self) -> list[str]:
        return sorted({name for finding in self.findings for name in finding.observations})

    @property
    def computes(self) -> dict[str, str]:
        """The formulas that the implementation computes, as Python expressions.

        `gradient` and `descend` can both give dw and db. If just one of them failed, its formulas
        are used. Otherwise those of `descend` are.
        """
        declared = self.plan.declared
        clauses = FORMULA_CLAUSES | {"descend": STEP_CLAUSES[declared.update]}
        passed = {(r.claim.clause, r.operation) for r in self.results if r.status == PASSED}
        found: dict[str, str] = {}
        for operation, clause in clauses.items():
            if (clause, operation) in passed:
                right = right_formulas(operation, declared)
                found |= {name: as_python(name, right) for name in right}
        for operation in filter(self.explanations.__contains__, clauses):
            for name in right_formulas(operation, declared):
                found.pop(name, None)
            formulas = self.explanations[operation].formulas
            found |= {name: as_python(name, formulas) for name in formulas}
        return found


def judge(ask: Ask, plan: Plan, timeout: float = USUAL_TIMEOUT) -> Verdict:
    """Run the check. `timeout` limits only the diagnosis: `ask` must time each request itself."""
    validate(plan)
    subject = Subject(ask, plan.declared)
    offer = survey(subject, plan)
    results = try_claims(subject, plan, offer)
    if all(result.status == NOT_CHECKED for result in results):
        wanted = [r for r in results if r.claim.clause in plan.only] or results
        raise Unusable(f"nothing was checked: {wanted[0].obstacle}")

    findings, explanations = diagnose(ask, plan, offer, results, PROBING_TIMEOUTS * timeout)
    sound = [name for name in offer.operations if name not in explanations]
    return Verdict(
        plan=plan,
        offered=offer.operations,
        results=results,
        findings=findings,
        explanations=explanations,
        grades={} if plan.only or plan.declared.exact else grades(subject, sound),
    )

"""The text of `gdref check`: the findings, what was checked, and the counts."""

from __future__ import annotations

from collections.abc import Iterator

from ...host.text import printable
from ..properties.digits import MOST_DIGITS
from ..properties.suite import FAILED, NOT_CHECKED, PASSED
from ..settings import Declaration, differences
from ..verdict import Verdict
from .finding import Caller, aligned, described, main_finding

NOT_DESCENT = "This is not gradient descent: it was checked as the sequential update."
NO_PATH = "fit is a black box: the path was not checked, only the line that it ends on."
CLAUSES_IN_SPECIFICATION = 38


def full_report(verdict: Verdict, caller: Caller, verbose: bool = False) -> str:
    sections = [described(finding, verdict.plan, caller) for finding in verdict.findings]
    if verbose:
        sections += details(verdict)
    sections.append("\n".join(summary(verdict, caller)))
    return printable("\n\n".join(sections), keep_lines=True)


def details(verdict: Verdict) -> Iterator[str]:
    reach = (
        f"This check cannot reach {beyond_reach(verdict)} of the specification's"
        f" {CLAUSES_IN_SPECIFICATION} clauses. The other {len(verdict.by_clause)}:"
    )
    yield "\n".join([reach, *clause_lines(verdict)])
    if verdict.grades:
        rows = [
            [name, "no answer" if digits is None else f"{digits:4} digits right"]
            for name, digits in verdict.grades.items()
        ]
        yield f"Hard cases, graded up to {MOST_DIGITS} digits. These fail nothing.\n{aligned(rows)}"


def clause_lines(verdict: Verdict) -> Iterator[str]:
    waiting: dict[str, list[str]] = {}
    for clause, result in verdict.by_clause.items():
        if result.waits_for:
            waiting.setdefault(result.waits_for, []).append(clause)
        else:
            reason = f" ({result.obstacle})" if result.obstacle else ""
            yield f"{result.status:<12}{clause:<9}{result.claim.title}{reason}"
    if waiting:
        clauses = ", ".join(clause for group in waiting.values() for clause in group)
        yield f"{NOT_CHECKED:<12}{clauses} (waiting for {', '.join(waiting)})"


def beyond_reach(verdict: Verdict) -> int:
    return CLAUSES_IN_SPECIFICATION - len(verdict.by_clause)


def summary(verdict: Verdict, caller: Caller) -> Iterator[str]:
    declared = verdict.plan.declared
    stated = {"convention": declared.convention, "precision": declared.precision}
    yield f"Operations checked: {', '.join(verdict.operations) or 'none'}"
    yield f"Declared: {caller.spelled(stated | differences(declared))}"
    yield from notes(declared)
    yield ", ".join(f"{verdict.count(status)} {status}" for status in (PASSED, FAILED, NOT_CHECKED))


def notes(declared: Declaration) -> Iterator[str]:
    if declared.update == "sequential":
        yield NOT_DESCENT
    if declared.tolerance:
        yield NO_PATH


def one_line(verdict: Verdict, caller: Caller) -> str:
    """For a table of many implementations."""
    if verdict.ok:
        return f"checked {', '.join(verdict.operations)}"
    gravest, *others = verdict.findings
    return main_finding(gravest, caller) + (f" (and {len(others)} more)" if others else "")

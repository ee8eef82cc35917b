"""The text of `gdref check`: the findings, what was checked, and the counts."""

import re
from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from ...host.text import printable
from ..properties.digits import MOST_DIGITS
from ..properties.suite import FAILED, NOT_CHECKED, PASSED
from ..protocol import HISTORY
from ..settings import differences
from ..verdict import Verdict
from .finding import Caller, aligned, described, main_finding

NOT_DESCENT = "This is not gradient descent: it was checked as the sequential update."
NO_PATH = "Only the line that fit returns was checked, not the steps that it took to get there."
NO_STOP = "The stopping rule was not tested: code that never stops early passes too."
NO_REDUNDANCY = "least_squares was not tried on a redundant column, such as a copy or a constant."


def full_report(verdict: Verdict, caller: Caller, verbose: bool = False) -> str:
    sections = [described(finding, verdict.plan, caller) for finding in verdict.findings]
    if verbose:
        sections += details(verdict)
    sections.append("\n".join(summary(verdict, caller)))
    return printable("\n\n".join(sections), keep_lines=True)


def details(verdict: Verdict) -> Iterator[str]:
    reach = (
        f"This check cannot test {beyond_reach(verdict)} of the specification's"
        f" {len(clauses_in_specification())} clauses. The other {len(verdict.by_clause)}:"
    )
    yield "\n".join([reach, *clause_lines(verdict)])
    if verdict.grades:
        rows = [
            [name, "no answer" if digits is None else f"{digits:4} digits right"]
            for name, digits in verdict.grades.items()
        ]
        yield (
            f"Accuracy on hard cases, out of {MOST_DIGITS} digits."
            f" This does not affect the result.\n{aligned(rows)}"
        )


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
        yield f"{NOT_CHECKED:<12}{clauses} (fix {', '.join(waiting)} first)"


@cache
def clauses_in_specification() -> set[str]:
    """Read them from the core, which cites each as in [STEP-1]. docs/spec.md is not installed."""
    modules = [file for file in files("gdref").iterdir() if file.name.endswith(".py")]
    source = "".join(file.read_text(encoding="utf-8") for file in modules)
    return set(re.findall(r"\[([A-Z]+-\d+)\]", source))


def beyond_reach(verdict: Verdict) -> int:
    return len(clauses_in_specification()) - len(verdict.by_clause)


def summary(verdict: Verdict, caller: Caller) -> Iterator[str]:
    declared = verdict.plan.declared
    stated = {"convention": declared.convention, "precision": declared.precision}
    yield f"Operations checked: {', '.join(verdict.operations) or 'none'}"
    yield f"Declared: {caller.spelled(stated | differences(declared))}"
    yield from notes(verdict)
    yield ", ".join(f"{verdict.count(status)} {status}" for status in (PASSED, FAILED, NOT_CHECKED))


def notes(verdict: Verdict) -> Iterator[str]:
    """Warnings about what the check did not test."""
    declared, checked = verdict.plan.declared, verdict.operations
    if declared.update == "sequential":
        yield NOT_DESCENT
    if declared.tolerance:
        yield NO_PATH
    if (declared.min_step or declared.min_cost_change) and {"descend", HISTORY} & set(checked):
        yield NO_STOP
    if "least_squares" in checked and not declared.exact:
        yield NO_REDUNDANCY


def one_line(verdict: Verdict, caller: Caller) -> str:
    """The verdict on one line, for a class's table of marks."""
    if verdict.ok:
        return f"checked {', '.join(verdict.operations)}"
    gravest, *others = verdict.findings
    more = f" (and {len(others)} more)" if others else ""
    return main_finding(gravest, verdict.plan, caller) + more

"""The text of `gdref check`: findings first, then every clause."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Protocol

from ...host.text import printable
from ..case import Case
from ..diagnosis.findings import Finding, advice_on
from ..diagnosis.formulas.formula import QUANTITIES, right_formulas
from ..diagnosis.formulas.notation import NAMES, as_text
from ..diagnosis.limits import features
from ..expected.answers import expected
from ..expected.bounds import errors_at
from ..failure import Failure
from ..properties.digits import MOST_DIGITS
from ..properties.suite import FAILED, NOT_CHECKED, PASSED
from ..settings import Declaration, Plan, differences
from ..verdict import Verdict

NOT_DESCENT = "This is not gradient descent: it was checked as the sequential update."
NO_PATH = "fit is a black box: the path was not checked, only the line that it ends on."
CLAUSES_IN_SPECIFICATION = 38
YOURS = {"descend": "step", "gradient": "gradient", "cost": "cost", "predict": "prediction"}
WIDTH = 98
MOST_ROWS_BY_HAND = 4
USUAL_TOLERANCE = 0.01


class Caller(Protocol):
    """How the user runs the check, so that advice can be given in the same words."""

    def spelled(self, settings: dict[str, Any]) -> str: ...

    def command_for(self, plan: Plan) -> str: ...

    def hints(self, case: Case) -> list[str]: ...


def full_report(verdict: Verdict, caller: Caller) -> str:
    sections = [described(finding, verdict.plan, caller) for finding in verdict.findings]
    sections.append("\n".join(clause_lines(verdict)))
    if verdict.grades:
        rows = [
            [name, "no answer" if digits is None else f"{digits:4} digits right"]
            for name, digits in verdict.grades.items()
        ]
        heading = f"Hard cases, graded up to {MOST_DIGITS} digits. These fail nothing."
        sections.append(f"{heading}\n{aligned(rows)}")
    sections.append("\n".join(summary(verdict, caller)))
    return printable("\n\n".join(sections), keep_lines=True)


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
    yield f"Operations checked: {', '.join(verdict.operations)}"
    yield f"Declared: {caller.spelled(stated | differences(declared))}"
    yield (
        f"This check cannot reach {beyond_reach(verdict)} of the specification's"
        f" {CLAUSES_IN_SPECIFICATION} clauses. Of the other {len(verdict.by_clause)}:"
    )
    yield ", ".join(f"{verdict.count(status)} {status}" for status in (PASSED, FAILED, NOT_CHECKED))
    yield from notes(declared)


def notes(declared: Declaration) -> Iterator[str]:
    if declared.update == "sequential":
        yield NOT_DESCENT
    if declared.tolerance:
        yield NO_PATH


def main_finding(verdict: Verdict, caller: Caller) -> str:
    """One line, for a table of many implementations."""
    if verdict.ok:
        return f"checked {', '.join(verdict.operations)}"
    finding, *others = verdict.findings
    fault = finding.faults[0]
    explanation, failure = fault.explanation, fault.failure
    said = [f"{name}: {text}" for name, text in finding.mistakes.items()]
    if not said:
        said = [as_text(name, explanation.formulas[name]) for name in explanation.wrong]
        said = [explanation.extent] if explanation.extent else [*finding.observations] or said
    if finding.passing:
        said.append(f"passes with {caller.spelled(finding.declare)}")
    if not said:
        said = [": ".join(filter(None, [failure.kind.value, failure.message.partition("\n")[0]]))]
    more = f" (and {len(others)} more)" if others else ""
    return f"{fault.operation}: {'; '.join(said)}{more}"


def described(finding: Finding, plan: Plan, caller: Caller) -> str:
    paragraphs = [
        list(formula_lines(finding, plan.declared)),
        list(observed_lines(finding)),
        list(advice_lines(finding, caller)),
        list(example_lines(finding, plan, caller)),
    ]
    body = [textwrap.indent("\n".join(lines), "  ") for lines in paragraphs if lines]
    return "\n\n".join(["\n".join(headlines(finding, plan.declared)), *body])


def headlines(finding: Finding, declared: Declaration) -> Iterator[str]:
    for name, text in finding.mistakes.items():
        yield f"MISTAKE {name}: {text}."
        yield f"  {advice_on(name, declared)}"
    if not finding.mistakes:
        fault = finding.faults[0]
        what = (
            "a habit or a limit is not declared" if fault.is_excused else fault.failure.kind.value
        )
        yield f"FAILURE in {fault.operation}: {what}."


def formula_lines(finding: Finding, declared: Declaration) -> Iterator[str]:
    """Each formula once, though the gradient and the step may both have it. The step's stands."""
    wrong: dict[str, tuple[str, str]] = {}
    sound: dict[str, None] = {}
    for fault in finding.faults:
        right = right_formulas(fault.operation, declared)
        for quantity, formula in fault.explanation.formulas.items():
            if formula == right[quantity]:
                sound[NAMES[quantity]] = None
            else:
                yours = f"Your {YOURS[fault.operation]} uses"
                wrong[as_text(quantity, formula)] = yours, as_text(quantity, right[quantity])
    width = max((len(yours) for yours, _ in wrong.values()), default=0)
    for text, (yours, right_text) in wrong.items():
        yield f"{yours:<{width}}   {text}"
        yield f"{'It should use':<{width}}   {right_text}"
    names = [name for name in sound if not any(text.startswith(name) for text in wrong)]
    if names:
        verb = "is" if len(names) == 1 else "are"
        yield f"{' and '.join(names)} {verb} right{'' if wrong else ' with one feature'}."


def observed_lines(finding: Finding) -> Iterator[str]:
    for name, sentence in finding.observations.items():
        yield textwrap.fill(f"OBSERVED {name}: {sentence}.", WIDTH, subsequent_indent="  ")
    for operation, extent in {f.operation: f.explanation.extent for f in finding.faults}.items():
        if extent:
            yield f"Your {operation} is {extent}."
    if "min_features" in finding.declare:
        yield f"It takes at least {features(finding.declare['min_features'])}."
    if "max_features" in finding.declare:
        yield f"It takes at most {features(finding.declare['max_features'])}."
    if finding.declare.get("precision") == "float32":
        yield "It keeps only the 24 bits of a float32."


def advice_lines(finding: Finding, caller: Caller) -> Iterator[str]:
    if finding.passing:
        yield "If it works that way on purpose, declare it. This passes:"
        yield f"  {caller.command_for(finding.passing)}"
    elif finding.declare:
        yield f"If it works that way on purpose, declare it: {caller.spelled(finding.declare)}"
    if finding.suits_a_black_box:
        yield (
            "To check only the line that it ends on, offer fit(xs, ys) in place of descend, with"
            f" {caller.spelled({'tolerance': USUAL_TOLERANCE})}"
        )


def example_lines(finding: Finding, plan: Plan, caller: Caller) -> Iterator[str]:
    fault = finding.faults[0]
    claim, failure = fault.result.claim, fault.failure
    others = [clause for clause in finding.clauses if clause != claim.clause]
    also = f" It also fails {', '.join(others)}." if others else ""
    yield f"It fails {claim.clause}: {claim.title}.{also}"
    yield "The simplest input found:"
    call = ", ".join(f"{name}={value}" for name, value in failure.case.arguments().items())
    yield textwrap.fill(
        f"{failure.case.operation}({call})", WIDTH, initial_indent="  ", subsequent_indent="    "
    )
    yield from working(failure, plan.declared)
    if failure.message:
        yield f"{failure.kind.value.capitalize()}: {failure.message}"
    if failure.table:
        rows = [[r.name, r.expected, r.actual, f"{r.allowed_error:.2g}"] for r in failure.table]
        yield aligned([["", "expected", "actual", "allowed error"], *rows])
    if not finding.passing:
        yield f"Run it again: {caller.command_for(replace(plan, only=[claim.clause]))}"
    yield from caller.hints(failure.case)


def working(failure: Failure, declared: Declaration) -> Iterator[str]:
    """The first lines of the calculation, where a person could do it."""
    case = failure.case
    uses_errors = case.operation in QUANTITIES and case.operation != "predict"
    if not (uses_errors and failure.table and case.m <= MOST_ROWS_BY_HAND):
        return
    errors = ", ".join(f"{error:g}" for error in errors_at(case, case.point))
    line = f"By hand: the errors f(x) - y are {errors}"
    if case.operation == "descend":
        as_gradient = replace(case, operation="gradient")
        slopes = zip(as_gradient.labels(), expected(as_gradient, declared).values)
        line += ", so at the start " + ", ".join(f"{name} = {value:g}" for name, value in slopes)
    yield line + "."


def aligned(rows: Sequence[Sequence[object]], indent: str = "  ") -> str:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows)]
    lines = ("  ".join(str(cell).ljust(width) for cell, width in zip(row, widths)) for row in rows)
    return "\n".join(indent + line.rstrip() for line in lines)

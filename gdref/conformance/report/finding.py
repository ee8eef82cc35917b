"""The text of one finding: its causes, the formulas, what to declare, and an example."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, Protocol

from ..case import Case
from ..diagnosis.explain import USUAL_TOLERANCE
from ..diagnosis.explanation import YOURS
from ..diagnosis.findings import (
    CONSTANTS_ONLY,
    HABIT,
    UNEXPLAINED,
    UNJUDGED,
    WRONG_TERM,
    Fault,
    Finding,
    advice_on,
)
from ..diagnosis.formulas.formula import QUANTITIES, right_formulas
from ..diagnosis.formulas.notation import NAMES, as_text
from ..diagnosis.limits import features
from ..expected.answers import expected
from ..expected.bounds import errors_at
from ..failure import Failure
from ..settings import Declaration, Plan

WIDTH = 98
MOST_ROWS_BY_HAND = 4
STOPPING_RULES = [
    ("min_step", "S", "no parameter moves by"),
    ("min_cost_change", "D", "the cost falls by less than"),
]
# If a finding's text matches one of these patterns, its last line explains the symbol.
SYMBOLS = {
    "It should use": "the formulas are for one feature",
    r"\bm\b": "m is the number of rows",
    "Σ": "Σ sums over the rows",
    "x̄": "x̄ is the mean of x",
    "ȳ": "ȳ is the mean of y",
    "α": "α is alpha",
    r"f\(x": "f(x) is the prediction",
    r"\bJ\b": "J is the cost",
    r"\bd[wb]\b": "dw and db are the cost's derivatives",
}


class Caller(Protocol):
    """Writes advice to suit the user: as flags for the command, or as keywords for `check`."""

    def spelled(self, settings: dict[str, Any]) -> str: ...

    def command_for(self, plan: Plan) -> str: ...

    def hints(self, case: Case) -> list[str]: ...


def main_finding(finding: Finding, plan: Plan, caller: Caller) -> str:
    """The finding on one line, with its most serious cause first."""
    fault = finding.faults[0]
    explanation, failure = fault.explanation, fault.failure
    formulas = [as_text(name, explanation.formulas[name]) for name in explanation.wrong]
    said = []
    for cause in finding.causes:
        if cause in finding.mistakes:
            said.append(f"{cause}: {finding.mistakes[cause]}")
        elif cause == WRONG_TERM:
            said += formulas
        elif cause == CONSTANTS_ONLY:
            said.append(cause)
        elif explanation.extent:
            assumed = caller.spelled(fault.plan.changes_from(plan))
            said.append(f"with {assumed}, {explanation.extent}" if assumed else explanation.extent)
        elif finding.observations or formulas:
            said += finding.observations or formulas
        else:
            first_line = failure.message.partition("\n")[0]
            said.append(": ".join(filter(None, [failure.kind.value, first_line])))
    if finding.passing:
        said.append(f"passes with {caller.spelled(finding.passing.changes_from(plan))}")
    return f"{fault.operation}: {'; '.join(said)}"


def described(finding: Finding, plan: Plan, caller: Caller, function: str = "") -> str:
    """Given the name of a student's `function`, it uses that name and offers no commands."""
    if finding.causes == [UNJUDGED]:
        operations = function or operations_of(finding.faults)
        return f"NO VERDICT on {operations}: {finding.faults[0].failure.message}"
    heading = "\n".join(headlines(finding, plan, caller, function))
    paragraphs = [
        list(formula_lines(finding, function)),
        list(observed_lines(finding, plan, caller, function)),
        [] if function else list(advice_lines(finding, caller)),
        list(example_lines(finding, caller, function)),
    ]
    body = ["\n".join(lines) for lines in paragraphs if lines]
    body += legend("\n".join([heading, *body]))
    return "\n\n".join([heading, *(textwrap.indent(text, "  ") for text in body)])


def operations_of(faults: list[Fault]) -> str:
    return " and ".join(dict.fromkeys(fault.operation for fault in faults))


def legend(text: str) -> list[str]:
    meanings = [meaning for symbol, meaning in SYMBOLS.items() if re.search(symbol, text)]
    return [textwrap.fill(f"Here {'; '.join(meanings)}.", WIDTH)] if meanings else []


def headlines(finding: Finding, plan: Plan, caller: Caller, function: str) -> Iterator[str]:
    fault = finding.faults[0]
    for cause in finding.causes:
        if cause in finding.mistakes:
            headline = f"MISTAKE {cause}: {finding.mistakes[cause]}."
            yield textwrap.fill(headline, WIDTH, subsequent_indent="  ")
            # For the other mistakes the advice is to add a flag, which a student cannot do.
            if not function or any(cause in f.explanation.mistakes for f in finding.faults):
                yield f"  {advice_on(cause, plan.declared)}"
        elif cause == CONSTANTS_ONLY:
            scalers = operations_of([f for f in finding.faults if f.unnamed == cause])
            otherwise = "" if finding.causes == [cause] else "apart from that, "
            yield f"FAILURE in {function or scalers}: {otherwise}{cause}."
        else:
            is_plain = cause == UNEXPLAINED or (function and cause == HABIT)
            what = fault.failure.kind.value if is_plain else cause
            assumed = caller.spelled(fault.plan.changes_from(plan))
            even = f", even with {assumed}" if assumed else ""
            yield f"FAILURE in {function or fault.operation}: {what}{even}."


def formula_lines(finding: Finding, function: str) -> Iterator[str]:
    """If the gradient and the step have the same wrong formula, it is shown only for the step."""
    wrong: dict[str, tuple[str, str]] = {}
    sound: dict[str, None] = {}
    for fault in finding.faults:
        right = right_formulas(fault.operation, fault.plan.declared)
        for quantity, formula in fault.explanation.formulas.items():
            if formula == right[quantity]:
                sound[NAMES[quantity]] = None
            else:
                yours = f"Your {function or YOURS[fault.operation]} uses"
                wrong[as_text(quantity, formula)] = yours, as_text(quantity, right[quantity])
    width = max((len(yours) for yours, _ in wrong.values()), default=0)
    for text, (yours, right_text) in wrong.items():
        yield f"{yours:<{width}}   {text}"
        yield f"{'It should use':<{width}}   {right_text}"
    fine = [name for name in sound if not any(text.startswith(name) for text in wrong)]
    if fine and wrong:
        yield f"{' and '.join(fine)} {'is' if len(fine) == 1 else 'are'} right."


def observed_lines(finding: Finding, plan: Plan, caller: Caller, function: str) -> Iterator[str]:
    for name, sentence in finding.observations.items():
        yield textwrap.fill(f"OBSERVED {name}: {sentence}.", WIDTH, subsequent_indent="  ")
    for fault in {f.operation: f for f in finding.faults if f.explanation.extent}.values():
        assumed = caller.spelled(fault.plan.changes_from(plan))
        your = f"With {assumed}, your" if assumed else "Your"
        yield f"{your} {'code' if function else fault.operation} is {fault.explanation.extent}."
    for limit, words in ("min_features", "at least"), ("max_features", "at most"):
        if limit in finding.declare and not function:
            yield f"It takes {words} {features(finding.declare[limit])}."
    if finding.declare.get("precision") == "float32":
        yield "Its results have only the precision of a float32."


def advice_lines(finding: Finding, caller: Caller) -> Iterator[str]:
    choice = "If it works that way on purpose, declare it"
    if finding.causes == [CONSTANTS_ONLY]:
        choice = "If it need not handle constant columns, skip that clause"
    if finding.passing:
        yield f"{choice}. This passes:"
        yield f"  {caller.command_for(finding.passing)}"
    elif finding.declare:
        yield f"{choice}: {caller.spelled(finding.declare)}"
    if finding.may_stop_on_purpose:
        yield "Does it stop on purpose? These two rules can be declared:"
        for name, letter, rule in STOPPING_RULES:
            flag = caller.spelled({name: 0}).replace("0", letter)
            yield f"  {flag}, if it stops once {rule} {letter}"
    if boxes := [f.explanation for f in finding.faults if f.explanation.passes_as_black_box]:
        limits = {name: n for name, n in boxes[0].flags.items() if name.endswith("_features")}
        yield (
            "To check only the line that it ends on, define fit(xs, ys) in place of descend, with"
            f" {caller.spelled({'tolerance': USUAL_TOLERANCE} | limits)}"
        )


def example_lines(finding: Finding, caller: Caller, function: str) -> Iterator[str]:
    fault = finding.faults[0]
    claim, failure, plan = fault.result.claim, fault.failure, fault.plan
    others = [clause for clause in finding.clauses if clause != claim.clause]
    also = f" It also fails {', '.join(others)}." if others else ""
    yield f"It fails {claim.clause}: {claim.title}.{also}"
    yield "The simplest input found:"
    yield as_call(failure.case, function)
    yield from working(failure, plan.declared)
    if failure.message:
        yield f"{failure.kind.value.capitalize()}: {failure.message}"
    if failure.table:
        rows = [[r.name, r.expected, r.actual, f"{r.allowed_error:.2g}"] for r in failure.table]
        yield aligned([["", "expected", "actual", "allowed error"], *rows])
    if error := failure.earlier_error:
        yield "On this input it gives no answer:"
        yield as_call(error.case, function)
        yield f"Error: {error.message}"
    if not (finding.passing or function):
        yield f"Run it again: {caller.command_for(replace(plan, only=(claim.clause,)))}"
    yield from caller.hints(failure.case)


def as_call(case: Case, function: str) -> str:
    arguments = ", ".join(f"{name}={value}" for name, value in case.arguments().items())
    call = f"{function}, on {arguments}" if function else f"{case.operation}({arguments})"
    return textwrap.fill(call, WIDTH, initial_indent="  ", subsequent_indent="    ")


def working(failure: Failure, declared: Declaration) -> Iterator[str]:
    """The start of the calculation, if the example is small enough to do by hand."""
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

"""The report of `gdref check`: findings first, then every clause."""

from __future__ import annotations

import shlex
import textwrap
from collections.abc import Sequence
from dataclasses import fields

from ..host.text import printable, to_json
from .cases import Declaration
from .mistakes import ADVICE
from .suite import Finding, Verdict

FLAGS = [f"--{field.name.replace('_', '-')}" for field in fields(Declaration)]
NOT_DESCENT = "This is not gradient descent: it was checked as the sequential update."


def as_text(verdict: Verdict, again: list[str]) -> str:
    """`again` is the command that ran the check."""
    sections = [describe(finding, again) for finding in verdict.findings]
    sections.append(
        "\n".join(
            f"{r.status:<12}{r.clause:<9}{r.title}{f' ({r.reason})' if r.reason else ''}"
            for r in verdict.results
        )
    )
    if verdict.grades:
        rows = [
            [name, "no answer" if digits is None else f"{digits:4} digits right"]
            for name, digits in verdict.grades.items()
        ]
        sections.append("Hard cases, graded up to 15 digits. These fail nothing.\n" + aligned(rows))
    counts = [f"{verdict.count(status)} {status}" for status in ("passed", "failed", "not checked")]
    sections.append(
        ", ".join(counts) + f"\n{NOT_DESCENT}" * (verdict.declared.update == "sequential")
    )
    return printable("\n\n".join(sections), keep_lines=True)


def describe(finding: Finding, again: list[str]) -> str:
    result, failure, diagnosis = finding.result, finding.failure, finding.diagnosis
    case = failure.case
    advice = dict(ADVICE)
    if "SEQ-1" in [result.clause, *finding.echoes]:
        advice["sequential-update"] = "The declared order is w_1, ..., w_n, b, one at a time."
    lines = [
        f"MISTAKE {name}: {text}.\n  {advice[name]}" for name, text in diagnosis.mistakes.items()
    ]
    if not lines:
        unnamed = ", which matches no known mistake" * (
            failure.kind == "wrong answer" and not diagnosis.flags
        )
        lines = [f"FAILURE in {case.operation}: {failure.kind}{unnamed}."]
    if diagnosis.flags:
        lines.append(f"  If it works that way on purpose, declare it: {' '.join(diagnosis.flags)}")
    call = ", ".join(f"{name}={value}" for name, value in case.arguments().items())
    also = f" It also fails {', '.join(finding.echoes)}." if finding.echoes else ""
    details = [
        f"It fails {result.clause}: {result.title}.{also}",
        "The smallest input found:",
        textwrap.fill(
            f"{case.operation}({call})", 96, initial_indent="  ", subsequent_indent="    "
        ),
    ]
    if failure.message:
        details.append(f"{failure.kind.capitalize()}: {failure.message}")
    if failure.table:
        rows = [[*row[:3], f"{row[3]:.2g}"] for row in failure.table]
        details.append(aligned([["", "expected", "actual", "allowed error"], *rows]))
    # argparse takes the last --only, so this overrides an earlier one.
    cut = again.index("--") if "--" in again else len(again)
    details.append(
        "Run it again: " + shlex.join([*again[:cut], "--only", result.clause, *again[cut:]])
    )
    if any(word in FLAGS for word in again[cut:]):
        details.append("Flags for gdref go before `--`. Those after it went to your program.")
    if cut < len(again):
        details.append(
            f"Or send it by hand: echo {case.request()} | {shlex.join(again[cut + 1 :])}"
        )
    return "\n".join(lines) + "\n\n" + textwrap.indent("\n".join(details), "  ")


def aligned(rows: Sequence[Sequence[object]]) -> str:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows)]
    lines = ("".join(f"  {cell!s:<{width}}" for cell, width in zip(row, widths)) for row in rows)
    return "\n".join(line.rstrip() for line in lines)


def as_json(verdict: Verdict) -> str:
    return to_json(
        {
            "passed": verdict.count("passed"),
            "failed": verdict.count("failed"),
            "skipped": verdict.count("not checked"),
            "diagnoses": verdict.diagnoses,
            "note": NOT_DESCENT if verdict.declared.update == "sequential" else None,
            "clauses": {result.clause: result.status for result in verdict.results},
            "findings": [
                {
                    "clauses": [finding.result.clause, *finding.echoes],
                    "kind": finding.failure.kind,
                    "mistakes": finding.diagnosis.mistakes,
                    "flags": finding.diagnosis.flags,
                    "message": finding.failure.message,
                    "operation": finding.failure.case.operation,
                    "inputs": finding.failure.case.arguments(),
                    "values": [
                        dict(zip(("name", "expected", "actual", "allowed_error"), row))
                        for row in finding.failure.table
                    ],
                }
                for finding in verdict.findings
            ],
            "correct_digits": verdict.grades,
        }
    )

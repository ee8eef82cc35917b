"""Mark one submission."""

import os
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...host.text import printable
from ..diagnosis.diagnose import without_conventions
from ..diagnosis.findings import CONSTANTS_ONLY, Fault, Finding
from ..failure import Unusable
from ..in_subprocess import judge_program
from ..properties.suite import ERROR
from ..report.finding import aligned, described
from ..report.json_object import as_object
from ..report.no_verdict import as_error_object
from ..report.text import full_report, one_line
from ..settings import Plan
from ..subjects.program import IF_SLOW, Target
from ..subjects.submission.calls import functions_called
from ..verdict import Verdict


@dataclass(frozen=True)
class Marked:
    file: str
    status: str
    outcomes: dict[str, str]  # for each operation; empty if the file did not load
    finding: str  # the most serious finding, on one line
    report: str  # for the teacher
    handout: str  # the report for the student
    details: dict[str, Any]  # for --json


def mark(target: Target, plan: Plan, verbose: bool) -> Marked:
    assert target.submission
    try:
        verdict = judge_program(target, plan)
    except Unusable as error:
        return without_verdict(target, str(error))
    return Marked(
        file=target.submission,
        status=verdict.status,
        outcomes=verdict.outcomes,
        finding=without_paths(one_line(verdict, target), target),
        report=full_report(verdict, target, verbose),
        handout=for_student(handout(verdict, target), target),
        details={"file": target.submission, **as_object(verdict, target)},
    )


def handout(verdict: Verdict, target: Target) -> str:
    """The findings, and then the result for each of the student's functions."""
    names = {name: functions_called(target.folder, name) for name in verdict.outcomes}
    rows = []
    for operation, outcome in verdict.outcomes.items():
        name = names[operation]
        if list(names.values()).count(name) > 1:  # one function serves several operations
            name += f" ({operation.replace('_', ' ')})"
        rows.append([name, "no verdict" if outcome == ERROR else outcome])
    sections = [
        described(Finding(faults), verdict.plan, target, function)
        for finding in verdict.findings
        for function, faults in by_function(finding, verdict.plan, target).items()
    ]
    return "\n\n".join([*sections, aligned(rows, indent="")])


def by_function(finding: Finding, plan: Plan, target: Target) -> dict[str, list[Fault]]:
    """Split a finding, so that each of the student's functions that failed gets a section."""
    groups: dict[str, list[Fault]] = {}
    for fault in finding.faults:
        # The other faults were found by trying another flag, so they may not be the student's.
        if fault.plan == plan or fault.unnamed == CONSTANTS_ONLY:
            function = functions_called(target.folder, fault.operation, fault.failure.case.n)
            groups.setdefault(function, []).append(without_conventions(fault, function))
    return groups


def without_verdict(target: Target, message: str) -> Marked:
    assert target.submission
    first, *rest = without_paths(message, target).splitlines()
    # Of a traceback, this keeps only the last line. The others are about the adapter.
    finding = f"{first}: {rest[-1].lstrip('| ')}" if rest else first
    return Marked(
        file=target.submission,
        status=ERROR,
        outcomes={},
        finding=finding,
        report=printable(message, keep_lines=True),
        handout=for_student(finding, target),
        details={"file": target.submission, **as_error_object(message)},
    )


def for_student(text: str, target: Target) -> str:
    """Leave out what only the teacher can use: paths, the adapter's line numbers, --timeout."""
    adapter = re.escape(os.path.basename(target.adapter or ""))
    text = re.sub(rf" \({adapter}, line \d+\)", "", text).replace(IF_SLOW, "")
    return printable(without_paths(text, target), keep_lines=True)


def without_paths(text: str, target: Target) -> str:
    """Remove the folders from the full paths that Python's own messages contain."""
    files = filter(None, [target.adapter, target.submission, os.__file__])
    folders = [*map(os.path.dirname, files), target.folder, os.curdir, str(Path.home()), *sys.path]
    spellings = {
        spell(folder) for folder in folders for spell in (os.path.abspath, os.path.realpath)
    }
    for folder in sorted(spellings, key=len, reverse=True):
        if os.path.dirname(folder) != folder:  # skip the root, which is in every path
            for spelled in folder + os.sep, repr(folder + os.sep)[1:-1]:
                text = text.replace(spelled, "")
            text = re.sub(re.escape(folder) + r"(?![\w.-])", os.curdir, text)
    return text

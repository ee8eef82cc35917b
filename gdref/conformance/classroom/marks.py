"""Mark one submission."""

from __future__ import annotations

import os
import re
import sys
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...host.text import printable
from ..failure import Unusable
from ..in_subprocess import judge_program
from ..properties.suite import ERROR
from ..report.json_object import as_object
from ..report.no_verdict import as_error_object
from ..report.text import full_report, one_line
from ..settings import Plan
from ..subjects.program import Target


@dataclass(frozen=True)
class Marked:
    file: str
    status: str
    outcomes: dict[str, str]  # of each operation. There are none if it did not load
    finding: str  # the gravest, on one line
    report: str
    handout: str  # the report, with no path in it
    details: dict[str, Any]  # for --json


def mark(target: Target, plan: Plan, verbose: bool) -> Marked:
    assert target.adapter and target.submission
    try:
        verdict = judge_program(target, plan)
    except Unusable as error:
        return without_verdict(target, str(error))
    nameless = replace(
        target,
        adapter=os.path.basename(target.adapter),
        submission=os.path.basename(target.submission),
    )
    return Marked(
        file=target.submission,
        status=verdict.status,
        outcomes=verdict.outcomes,
        finding=without_paths(one_line(verdict, target), target),
        report=full_report(verdict, target, verbose),
        handout=without_paths(full_report(verdict, nameless, verbose), target),
        details={"file": target.submission, **as_object(verdict, target)},
    )


def without_verdict(target: Target, message: str) -> Marked:
    assert target.submission
    first, *rest = without_paths(message, target).splitlines()
    report = printable(message, keep_lines=True)
    return Marked(
        file=target.submission,
        status=ERROR,
        outcomes={},
        finding=f"{first}: {rest[-1].lstrip('| ')}" if rest else first,
        report=report,
        handout=printable(without_paths(message, target), keep_lines=True),
        details={"file": target.submission, **as_error_object(message)},
    )


def without_paths(text: str, target: Target) -> str:
    """Python's own messages name files in full."""
    files = filter(None, [target.adapter, target.submission, os.__file__])
    folders = [*map(os.path.dirname, files), target.folder, os.curdir, str(Path.home()), *sys.path]
    spellings = {
        spell(folder) for folder in folders for spell in (os.path.abspath, os.path.realpath)
    }
    for folder in sorted(spellings, key=len, reverse=True):
        if os.path.dirname(folder) != folder:  # the root alone gives nothing away
            for spelled in folder + os.sep, repr(folder + os.sep)[1:-1]:
                text = text.replace(spelled, "")
            text = re.sub(re.escape(folder) + r"(?![\w.-])", os.curdir, text)
    return text

"""Check many submissions through one adapter, each in a process of its own."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..host.text import counted, printable
from .failure import Unusable
from .in_subprocess import judge_program
from .properties.suite import FAILED, PASSED, validate
from .report.finding import aligned
from .report.json_object import as_object
from .report.no_verdict import as_error_object
from .report.text import full_report, one_line
from .settings import Plan
from .subjects.program import Target

ERROR = "error"


@dataclass(frozen=True)
class Marked:
    file: str
    status: str
    finding: str  # on one line
    report: str
    details: dict[str, Any]  # for --json


def mark(target: Target, plan: Plan, file: str) -> Marked:
    target = replace(target, submission=file)
    try:
        verdict = judge_program(target, plan)
    except Unusable as error:
        first, *rest = str(error).splitlines()
        return Marked(
            file=file,
            status=ERROR,
            finding=f"{first}: {rest[-1].lstrip('| ')}" if rest else first,
            report=printable(str(error), keep_lines=True),
            details={"file": file, **as_error_object(str(error))},
        )
    return Marked(
        file=file,
        status=PASSED if verdict.ok else FAILED,
        finding=one_line(verdict, target),
        report=full_report(verdict, target),
        details={"file": file, **as_object(verdict, target)},
    )


def leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def mark_all(
    target: Target, plan: Plan, files: Sequence[str], on_progress: Callable[[int], None]
) -> list[Marked]:
    """In the order given. A worker keeps its cases and their answers from one file to the next."""
    validate(plan)
    distinct = list(dict.fromkeys(files))
    workers = min(len(distinct), os.cpu_count() or 1)
    done: dict[str, Marked] = {}
    # Forking is not safe beside the thread that shows progress.
    context = multiprocessing.get_context("spawn")
    with context.Pool(workers, initializer=leave_interrupts_to_the_parent) as pool:
        for marked in pool.imap_unordered(partial(mark, target, plan), distinct):
            done[marked.file] = marked
            on_progress(len(done))
    return [done[file] for file in files]


def as_table(marks: list[Marked]) -> str:
    rows = [[printable(cell) for cell in (m.file, m.status, m.finding)] for m in marks]
    passed = sum(marked.status == PASSED for marked in marks)
    sections = [aligned(rows, indent="")]
    if len(marks) == 1:
        sections.insert(0, marks[0].report)
    total = f"{counted(len(marks), 'file')}: {passed} passed, {len(marks) - passed} failed"
    if len(marks) > 1 and passed < len(marks):
        total += "\nFor a full report, give --each one file."
    return "\n\n".join([*sections, total])

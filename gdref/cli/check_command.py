"""`gdref check`: validate another implementation, or a whole class of them."""

import glob
import os
import re
import sys
from argparse import Namespace
from pathlib import Path

from ..conformance.case import Case
from ..conformance.settings import Plan, plan_from
from ..conformance.subjects.process_tree import orderly_exit
from ..conformance.subjects.program import Target
from ..errors import GdrefError
from ..host.files import check_writable
from ..host.text import to_json
from .progress import Progress
lazy from ..conformance.classroom import results, workers  # only --each needs these

try:
    from ..conformance.in_subprocess import judge_program
    from ..conformance.report.json_object import as_object
    from ..conformance.report.text import full_report
except ModuleNotFoundError as missing:
    raise GdrefError(
        f"`gdref check` needs {missing.name}, which is not installed. In a clone of gdref,"
        ' run:\n  python -m pip install ".[check]"'
    ) from None

# A formula's symbols, for an output that is not UTF-8, such as a redirected one on Windows.
IN_ASCII = str.maketrans(
    {"Σ": "sum", "·": "*", "−": "-", "²": "^2", "³": "^3", "√": "sqrt", "α": "alpha", "′": "'"}
    | {"ȳ": "y_mean", "\N{COMBINING MACRON}": "_mean"}
)
GREEK_WORD = "[\u0370-\u03ff]{2,}"  # a formula never has two Greek letters in a row


def run(options: Namespace) -> int:
    target, plan = Target.from_options(options), plan_from(vars(options))
    with orderly_exit():
        if options.each:
            ok = check_each(target, plan, expanded(options.each), options)
        else:
            ok = check_one(target, plan, options)
    return 0 if ok else 1


def check_one(target: Target, plan: Plan, options: Namespace) -> bool:
    with Progress() as progress:

        def on_request(case: Case) -> None:
            progress.describe = lambda: f"checking {case.operation}"

        verdict = judge_program(target, plan, on_request)
    report = full_report(verdict, target, options.verbose)
    show(to_json(as_object(verdict, target)) if options.json else report, target)
    return verdict.ok


def check_each(target: Target, plan: Plan, files: list[str], options: Namespace) -> bool:
    prepare_outputs(options.csv, options.reports)
    with Progress() as progress:

        def on_progress(done: int) -> None:
            progress.describe = lambda: f"checked {done} of {len(set(files))} files"

        on_progress(0)
        marks = workers.mark_all(target, plan, files, options.verbose, on_progress)
    submissions = [marked.details for marked in marks]
    ok = all(details["ok"] for details in submissions)
    text = results.as_table(marks)
    if len(marks) > 1 and not ok and not options.reports:
        text += "\nFor the full reports, add --reports FOLDER."
    try:
        if options.csv:
            results.write_sheet(options.csv, marks)
        if options.reports:
            results.write_reports(options.reports, marks)
    finally:  # the marks are still printed if the disk is full
        as_json = to_json({"ok": ok, "submissions": submissions})
        show(as_json if options.json else text, target, *files)
    return ok


def prepare_outputs(sheet: Path | None, reports: Path | None) -> None:
    """Fail now if an output cannot be written, and not after the whole class has been marked."""
    if sheet and sheet.suffix.lower() in (".py", ".ipynb"):
        raise GdrefError(f"--csv takes the file to write, and {sheet} looks like a submission")
    if reports:
        reports.mkdir(parents=True, exist_ok=True)
    if sheet:
        check_writable(sheet)


def expanded(names: list[str]) -> list[str]:
    """Expand patterns such as `*.py`, because Windows shells pass them on unexpanded."""
    matches = ([] if os.path.exists(name) else sorted(glob.glob(name)) for name in names)
    return [file for name, found in zip(names, matches) for file in found or [name]]


def show(text: str, target: Target, *files: str) -> None:
    """Where the output is not UTF-8, formulas are written in ASCII. File names stay as they are."""
    if not (sys.stdout.encoding or "utf").lower().startswith("utf"):
        paths = [*files, *target.command, target.adapter or ""]
        names = {name for path in paths for name in (path, os.path.basename(path)) if name}
        kept = "|".join([*map(re.escape, sorted(names, key=len, reverse=True)), GREEK_WORD])
        text = re.sub(f"({kept})|.", lambda found: found[1] or found[0].translate(IN_ASCII), text)
    print(text)

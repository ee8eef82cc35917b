"""`gdref check`: validate another implementation, or a whole class of them."""

from __future__ import annotations

import glob
import os
import sys
from argparse import Namespace
from pathlib import Path

from ..conformance.case import Case
from ..conformance.settings import Plan, plan_from
from ..conformance.subjects.process_tree import orderly_exit
from ..conformance.subjects.program import Target
from ..errors import GdrefError
from ..host.text import to_json
from .progress import Progress

try:
    from ..conformance.in_subprocess import judge_program
    from ..conformance.report.json_object import as_object
    from ..conformance.report.text import full_report
except ModuleNotFoundError as missing:
    raise GdrefError(
        f"`gdref check` needs {missing.name}, from the extra called check. In a clone of gdref,"
        ' run:\n  python -m pip install ".[check]"'
    ) from None

# For an output that cannot hold a formula's symbols, such as a file in a Windows code page.
IN_ASCII = str.maketrans(
    {"Σ": "sum", "·": "*", "−": "-", "²": "^2", "³": "^3", "√": "sqrt", "α": "alpha", "′": "'"}
    | {"ȳ": "y_mean", "\N{COMBINING MACRON}": "_mean"}
)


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
    show(to_json(as_object(verdict, target)) if options.json else report)
    return verdict.ok


def check_each(target: Target, plan: Plan, files: list[str], options: Namespace) -> bool:
    from ..conformance.classroom import results, workers  # a single check is spared loading these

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
    finally:  # neither a full disk nor a closed output may lose what the other can hold
        show(to_json({"ok": ok, "submissions": submissions}) if options.json else text)
    return ok


def prepare_outputs(sheet: Path | None, reports: Path | None) -> None:
    """A place that cannot be written shows now, and not once the whole class has been marked."""
    if sheet and sheet.suffix.lower() in (".py", ".ipynb"):
        raise GdrefError(f"--csv takes the file to write, and {sheet} looks like a submission")
    if reports:
        reports.mkdir(parents=True, exist_ok=True)
    if sheet:
        is_new = not os.path.lexists(sheet)
        sheet.open("a").close()
        if is_new:
            sheet.unlink()


def expanded(names: list[str]) -> list[str]:
    """Windows shells leave `*.py` to the program."""
    matches = ([] if os.path.exists(name) else sorted(glob.glob(name)) for name in names)
    return [file for name, found in zip(names, matches) for file in found or [name]]


def show(text: str) -> None:
    is_unicode = (sys.stdout.encoding or "utf").lower().startswith("utf")
    print(text if is_unicode else text.translate(IN_ASCII))

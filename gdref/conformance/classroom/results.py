"""What a teacher gets: a table, a sheet, and a report for each submission."""

import csv
import os
from collections import Counter
from itertools import chain, count, takewhile
from pathlib import Path

from ...host.spreadsheet import kept_as_text
from ...host.text import counted, printable
from ..properties.suite import ERROR, NOT_CHECKED, PASSED
from ..protocol import ARGUMENTS
from ..report.finding import aligned
from .marks import Marked


def as_table(marks: list[Marked]) -> str:
    rows = [[printable(cell) for cell in (m.file, m.status, m.finding)] for m in marks]
    statuses = Counter(marked.status for marked in marks)
    sections = [aligned(rows, indent="")]
    if len(marks) == 1:
        sections.insert(0, marks[0].report)
    failed = len(marks) - statuses[PASSED]
    total = f"{counted(len(marks), 'file')}: {statuses[PASSED]} passed, {failed} failed"
    if statuses[ERROR]:
        total += f" ({statuses[ERROR]} of them with no verdict)"
    return "\n\n".join([*sections, total])


def write_sheet(path: Path, marks: list[Marked]) -> None:
    operations = [name for name in ARGUMENTS if any(name in marked.outcomes for marked in marks)]
    # Without the byte order mark, Excel reads a formula's Σ in the system's code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["file", "result", *operations, "finding"])
        for marked in marks:
            absent = NOT_CHECKED if marked.outcomes else ERROR
            outcomes = [marked.outcomes.get(name, absent) for name in operations]
            finding = "" if marked.status == PASSED else marked.finding
            cells = [marked.file, marked.status, *outcomes, finding]
            sheet.writerow(kept_as_text(printable(cell)) for cell in cells)


def write_reports(folder: Path, marks: list[Marked]) -> None:
    """The reports for class/ann/hw.py and class/bo/hw.py are ann-hw.py.txt and bo-hw.py.txt."""
    paths = {Path(os.path.abspath(marked.file)).parts: marked for marked in marks}
    levels = zip(*(parts[:-1] for parts in paths))
    shared = len(list(takewhile(lambda folders: len(set(folders)) == 1, levels)))
    taken: set[str] = set()
    for parts, marked in paths.items():
        stem = "-".join(part.strip(":\\") for part in parts[shared:])  # a drive is `C:\`
        names = chain([f"{stem}.txt"], (f"{stem}-{number}.txt" for number in count(2)))
        name = next(name for name in names if name.casefold() not in taken)
        taken.add(name.casefold())
        title = "/".join(parts[shared:][-2:])
        text = f"{printable(title)}: {marked.status}\n\n{marked.handout}\n"
        (folder / name).write_text(text, encoding="utf-8")

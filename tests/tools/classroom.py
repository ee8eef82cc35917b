"""Time a class of 300 through the course adapter. Run by `tox -e benchmark_check`.

A third of the files are faulty, and every other one is a notebook with a magic in it.
"""

import csv
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from gdref.conformance.classroom.workers import worker_count
from tests.conformance.test_classroom import COURSE, notebook
from tests.support import ADAPTERS

FAULTS = [
    ("** 2", "** 4"),
    ("errors.mean()", "errors.sum()"),
    ("b - alpha", "b + alpha"),
    ("cost_function(x, y, w, b))", "0.0)"),
    ("range(num_iters)", "range(1, num_iters)"),
    ("(2 * x.shape[0])", "2 * x.shape[0]"),
    ("errors @ x", "errors @ y"),
]
SIZE = int(sys.argv[1]) if sys.argv[1:] else 300

with tempfile.TemporaryDirectory() as folder:
    wanted = {}
    for index in range(SIZE):
        is_faulty = index % 3 == 0
        source = COURSE.replace(*FAULTS[index % len(FAULTS)]) if is_faulty else COURSE
        name = f"{index}.ipynb" if index % 2 else f"{index}.py"
        text = notebook("%matplotlib inline", source) if index % 2 else source
        Path(folder, name).write_text(text)
        wanted[name] = "failed" if is_faulty else "passed"

    flags = "--max-features", 1, "--csv", "marks.csv", "--reports", "reports", "--each", *wanted
    started = time.monotonic()
    subprocess.run(
        [sys.executable, "-m", "gdref", "check", ADAPTERS / "course_adapter.py", *map(str, flags)],
        cwd=folder,
        stdout=subprocess.DEVNULL,
    )
    seconds = time.monotonic() - started
    with open(Path(folder, "marks.csv"), encoding="utf-8-sig", newline="") as sheet:
        assert {row["file"]: row["result"] for row in csv.DictReader(sheet)} == wanted
print(f"{SIZE} submissions on {worker_count()} cores: {seconds:.0f} s")

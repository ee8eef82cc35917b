"""`gdref check ADAPTER --each FILE...`: one row a file, and no file spoils another."""

import json
import os
import shlex
import sys

import pytest

from gdref.conformance.subjects.submission import load_submission

from ..pages import blocks
from ..support import ADAPTERS, ROOT
from .commands import gdref_here

RIGHT = """
def gradient_descent(x, y, w, b, alpha, steps):
    for _ in range(steps):
        errors = [w * xi + b - yi for xi, yi in zip(x, y)]
        w -= alpha * sum(e * xi for e, xi in zip(errors, x)) / len(x)
        b -= alpha * sum(errors) / len(x)
    return w, b
"""
TOP_LEVEL = """
import matplotlib_that_is_absent as plt
name = input("Your name: ")
log = open("written.txt", "w")
while True:
    w, b = gradient_descent([1], [2], 0, 0, 0.1, 10**9)
"""
FLAGS = "--max-features", 1, "--only", "STEP-1"


def notebook(*cells):
    code = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# My work"}, *code]})


FILES = {
    "sound.py": RIGHT + TOP_LEVEL,
    "uphill.py": RIGHT.replace("b -=", "b +="),
    "hangs.py": RIGHT.replace("for _ in range(steps)", "while True"),
    "broken.py": "def gradient_descent(:",
    "my work.ipynb": notebook("%matplotlib inline\n!pip install x", "%%time" + RIGHT, TOP_LEVEL),
    "from_y.py": RIGHT.replace("w * xi", "w * yi"),
    "misnamed.py": RIGHT.replace("gradient_descent", "gd"),
    "damaged.ipynb": "{",
    "report.pdf": "",
}


def check_each(folder, *arguments):
    for name, source in FILES.items():
        (folder / name).write_text(source)
    return gdref_here("check", ADAPTERS / "class_adapter.py", *FLAGS, *arguments, cwd=folder)


def test_each_file_gets_a_row_with_its_main_finding(tmp_path):
    result = check_each(tmp_path, "--each", *FILES, "absent.py")
    rows = [" ".join(line.split()) for line in result.stdout.splitlines()]
    starts = [
        "sound.py passed checked descend",
        "uphill.py failed descend: wrong-sign: the intercept's sign is reversed",
        "hangs.py failed descend: time-out",
        "broken.py error it did not load: SyntaxError",
        "my work.ipynb passed",
        "from_y.py failed descend: dw = Σ (w·y + b − y)·x / m",
        "misnamed.py failed descend: error: AttributeError: the submission does not define",
        "damaged.ipynb error it did not load: ValueError: it is not a Jupyter notebook",
        "report.pdf error a submission must be a .py or an .ipynb file",
        "absent.py error it did not load: FileNotFoundError",
        "",
        "10 files: 2 passed, 8 failed",
    ]
    assert [row[: len(start)] for row, start in zip(rows, starts)] == starts
    assert (result.returncode, result.stderr) == (1, "")
    assert sorted(os.listdir(tmp_path)) == sorted(FILES)


def test_the_table_in_the_docs_is_real(tmp_path):
    [session] = (
        text for text in blocks(ROOT / "docs" / "validating.md", "text") if "--each" in text
    )
    result = check_each(tmp_path, "--each", "sound.py", "uphill.py", "from_y.py", "broken.py")
    assert session.split("\n", 1)[1] == result.stdout


def test_json_keeps_the_order_and_gives_every_file_the_same_keys(tmp_path):
    files = ["uphill.py", "broken.py", "sound.py", "uphill.py"]
    submissions = json.loads(check_each(tmp_path, "--json", "--each", *files).stdout)["submissions"]
    assert [(entry["file"], entry["ok"]) for entry in submissions] == [
        (name, name == "sound.py") for name in files
    ]
    assert submissions[0]["diagnoses"] == ["wrong-sign"]
    assert submissions[0].keys() == submissions[1].keys()


def test_one_file_gets_its_full_report_and_a_command_that_repeats_it(tmp_path):
    result = check_each(tmp_path, "--each", "up*.py")
    assert result.stdout.startswith("MISTAKE wrong-sign")
    again = shlex.split(result.stdout.split("Run it again: ")[1].splitlines()[0])
    assert again[-2:] == ["--each", "uphill.py"]
    assert check_each(tmp_path, "--each", "sound.py").returncode == 0


@pytest.fixture
def load(tmp_path):
    def loaded(source, name="work.py"):
        (tmp_path / name).write_text(source, encoding="utf-8")
        return load_submission(str(tmp_path / name), "submission")

    yield loaded
    sys.modules.pop("submission", None)


def test_constants_and_definitions_are_loaded(load):
    module = load(
        "\N{ZERO WIDTH NO-BREAK SPACE}import absent_package, math\n"
        "try:\n    from absent_package import fsum\n"
        "except ImportError:\n    from math import fsum\n"
        "RATE, HALF = 1e-2, 1 / 2\n"
        "ROOT: float = math.sqrt(4) * HALF\n"
        "ODD = (7\n% 2)\n"
        "total = lambda values: fsum(values)\n"
        "data = read('absent.csv')\n"
        "m = len(data)\n"
        "def train(rows=data, rate=RATE, *, name=input()) -> Absent:\n    return rows, rate, name\n"
        "if __name__ == '__main__':\n    RATE = 5\n"
    )
    assert (module.RATE, module.ROOT, module.ODD, module.total([1, 2])) == (0.01, 1.0, 1, 3)
    assert module.train() == (None, 0.01, None) and not hasattr(module, "m")
    with pytest.raises(ImportError, match="No module named 'absent_package'"):
        module.absent_package.plot()


def test_a_broken_cell_spoils_no_other_and_the_last_definition_stands(load):
    cells = (
        "def f(): return 1",
        "%%bash\nls -l | wc x",
        "def f():\n    %time g()\n    return 2",
        "f?",
    )
    module = load(notebook(*cells), "work.ipynb")
    assert module.f() == 2
    with pytest.raises(AttributeError, match="does not define g; .*cell 3 does not parse"):
        module.g()

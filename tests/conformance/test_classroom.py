"""`gdref check ADAPTER --each FILE...`: one row a file, and no file spoils another."""

import codecs
import csv
import json
import os
import re
import shlex
import sys

import pytest

from gdref.conformance.classroom import workers

from ..pages import blocks
from ..support import ADAPTERS, ROOT, gdref_command
from .commands import gdref_here
from .test_hosts import assert_all_end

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
    write(folder, FILES)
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
        "misnamed.py failed descend: error: the submission does not define",
        "damaged.ipynb error it did not load: ValueError: it is not a Jupyter notebook",
        "report.pdf error a submission must be a .py or an .ipynb file",
        "absent.py error it did not load: FileNotFoundError",
        "",
        "10 files: 2 passed, 8 failed (4 of them with no verdict)",
    ]
    assert [row[: len(start)] for row, start in zip(rows, starts)] == starts
    assert (result.returncode, result.stderr) == (1, "")
    assert sorted(os.listdir(tmp_path)) == sorted(FILES)


def test_the_table_in_the_docs_is_real(tmp_path):
    [session] = (text for text in blocks(ROOT / "docs" / "marking.md", "text") if "$ " in text)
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


def sheet_in(path):
    assert path.read_bytes().startswith(codecs.BOM_UTF8)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_the_sheet_has_a_row_for_each_file_and_keeps_names_as_text(tmp_path):
    names = ["=1+1.py", "+a.py", "@b.py", 'a,"b".py']
    for name in names:
        (tmp_path / name).write_text(RIGHT)
    (tmp_path / "needs_m.py").write_text("m = len(data)\n" + RIGHT.replace("len(x)", "m"))
    files = "from_y.py", "broken.py", "needs_m.py", *names
    check_each(tmp_path, "--csv", "marks.csv", "--each", *files)
    header, from_y, broken, needs_m, *rows = sheet_in(tmp_path / "marks.csv")
    assert header == ["file", "result", "descend", "finding"]
    assert from_y[:3] == ["from_y.py", "failed", "failed"] and "dw = Σ (w·y" in from_y[3]
    assert broken[:3] == ["broken.py", "error", "error"] and "SyntaxError" in broken[3]
    assert needs_m[1:3] == ["error", "error"] and "needs_m.py, line 1 could not run" in needs_m[3]
    alone = check_each(tmp_path, "--json", "--each", "needs_m.py")
    assert json.loads(alone.stdout)["submissions"][0]["operations"] == []
    kept = ["'=1+1.py", "'+a.py", "'@b.py", 'a,"b".py']
    assert rows == [[name, "passed", "passed", ""] for name in kept]


def test_each_report_has_a_name_of_its_own_and_shows_no_path(tmp_path):
    sources = {
        "class/ann/hw.py": FILES["uphill.py"],
        "class/bo/hw.py": "def gradient_descent(*given):\n    import json; json.loads('')",
        "class/bo-hw.py": "def gradient_descent(*given):\n    from json import absent",
        "class/cy/hw.py": "def gradient_descent(*given):\n    open(__file__ + '.absent')",
        "class/di/hw.py": FILES["broken.py"],
    }
    write(tmp_path, sources)
    files = [tmp_path / name for name in sources]
    check_each(tmp_path, "--reports", "out/reports", "--each", *files)
    reports = {path.name: path.read_text("utf-8") for path in (tmp_path / "out/reports").iterdir()}
    assert sorted(reports) == [
        f"{n}.txt" for n in ("ann-hw.py", "bo-hw.py-2", "bo-hw.py", "cy-hw.py", "di-hw.py")
    ]
    assert reports["ann-hw.py.txt"].startswith("ann/hw.py: failed\n\nMISTAKE wrong-sign")
    assert "(char 0) (hw.py, line 2)" in reports["bo-hw.py.txt"]
    assert "SyntaxError" in reports["di-hw.py.txt"]
    for text in reports.values():
        assert not re.search(r"(?<![\w)])/\w|class/|gdref-", text), text


@pytest.mark.parametrize(
    "flags, words",
    [
        ("--csv marks.csv", "need --each"),
        ("--csv uphill.py --each sound.py", "looks like a submission"),
        ("--csv absent/marks.csv --each sound.py", "absent"),
        ("--reports sound.py --each sound.py", "sound.py"),
    ],
)
def test_an_output_that_cannot_be_written_is_refused_first(tmp_path, flags, words):
    result = check_each(tmp_path, *flags.split())
    assert (result.returncode, result.stdout) == (2, "") and words in result.stderr
    assert (tmp_path / "uphill.py").read_text() == FILES["uphill.py"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_worker_that_is_killed_costs_only_its_file(tmp_path):
    (tmp_path / "greedy.py").write_text(
        "import os, pathlib, signal\n"
        "def gradient_descent(*given):\n"
        f"    pathlib.Path({str(tmp_path / 'pids')!r}).write_text(str(os.getpid()))\n"
        "    os.kill(os.getppid(), signal.SIGKILL)  # as the system does when memory runs out\n"
        "    while True: pass\n"
    )
    (tmp_path / "killed.py").write_text("import os\ndef gradient_descent(*given): os.kill(0, 9)")
    files = "greedy.py", "sound.py", "uphill.py", "killed.py"
    check_each(tmp_path, "--csv", "marks.csv", "--each", *files)
    results = [row[1] for row in sheet_in(tmp_path / "marks.csv")[1:]]
    assert results == ["error", "passed", "failed", "error"]
    assert_all_end(tmp_path / "pids")


def test_a_submission_reads_the_files_beside_it_and_writes_to_none(tmp_path):
    (tmp_path / "k.txt").write_text("1")
    (tmp_path / "files.py").write_text(
        "import os\n"
        "K = float(open('k.txt').read())\n"
        "def log():\n"
        "    for name in 'k.txt', 'new.txt', __file__ + '.log': open(name, 'w').close()\n"
        + RIGHT.replace("    return w, b", "    log()\n    return K * w, b")
    )
    assert check_each(tmp_path, "--each", "files.py").returncode == 0
    assert sorted(os.listdir(tmp_path)) == sorted([*FILES, "files.py", "k.txt"])
    assert (tmp_path / "k.txt").read_text() == "1"


@pytest.mark.parametrize(
    "adapter",
    [
        "import submission as s\ndef predict(xs, w, b):\n    s.m = 1\n    return s.f(xs, w, b)",
        "import submission as s\ns.m = 1\npredict = getattr(s, 'f')",
        "from submission import *\nimport submission\nsubmission.m = 1\npredict = f",
    ],
)
def test_the_adapter_may_supply_a_global(tmp_path, adapter):
    (tmp_path / "adapter.py").write_text(adapter)
    (tmp_path / "work.py").write_text(
        "m = len(load())\ndef f(xs, w, b): return [m * w[0] * x + b for [x] in xs]"
    )
    flags = "--max-features", 1, "--each", "work.py"
    assert gdref_here("check", "adapter.py", *flags, cwd=tmp_path).returncode == 0


def write(folder, sources):
    for name, source in sources.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(source, encoding="utf-8")


def results_of(folder, adapter, *arguments):
    result = gdref_here("check", adapter, "--json", *arguments, cwd=folder)
    return json.loads(result.stdout)["submissions"]


def test_prompts_plots_and_endless_runs_do_no_harm_where_the_whole_file_is_run(tmp_path):
    endless = "while True: print('x' * 99999)\n" * 6
    endless += "while True:\n    try: n = int(input()); break\n    except: print('Again')\n"
    source = "import os\nos.chdir('..')\n" + RIGHT.replace("return w", "return K * w")
    write(tmp_path, {"work.py": f"{source}{TOP_LEVEL}{endless}exit()\nK = 1"})
    assert check_each(tmp_path, "--timeout", 1, "--each", "work.py").returncode == 0
    assert sorted(os.listdir(tmp_path)) == sorted([*FILES, "work.py"])


ADDS_LIB = "import os, sys\nsys.path.append({})\nfrom costs import predict"
PREDICT = "def predict(xs, w, b): return [w[0] * x + b for [x] in xs]"


@pytest.mark.parametrize("is_student_right", [False, True])
def test_the_student_and_the_teacher_each_import_their_own_module(tmp_path, is_student_right):
    students = PREDICT if is_student_right else PREDICT.replace("+ b", "- b")
    homework = {
        "ann": "from costs import predict",
        "bo": "def predict(*given):\n    import costs\n    return costs.predict(*given)",
        "cy": ADDS_LIB.format("'lib'"),
        "di": ADDS_LIB.format("os.path.join(os.path.dirname(__file__), 'lib')"),
    }
    for name, source in homework.items():
        module = "lib/costs.py" if "lib" in source else "costs.py"
        write(tmp_path / name, {"hw.py": source, module: students})
    adapter = "import costs, submission\nassert costs.IS_TEACHERS\n"
    adapter += "def predict(xs, w, b): return submission.predict(xs, w, b)"
    write(tmp_path, {"adapter.py": adapter, "costs.py": PREDICT + "\nIS_TEACHERS = True"})
    results = results_of(tmp_path, "adapter.py", "--max-features", 1, "--each", "*/hw.py")
    assert [(r["ok"], r["error"]) for r in results] == [(is_student_right, None)] * len(homework)


def test_a_student_may_import_a_module_that_only_the_teacher_has(tmp_path):
    write(tmp_path, {"ann/hw.py": "from utils import *\n" + RIGHT.replace("len(x)", "size(x)")})
    write(tmp_path, {"utils.py": "size = len"})
    assert check_each(tmp_path, "--each", "ann/hw.py").returncode == 0


def test_importing_the_teachers_solution_earns_no_pass(tmp_path):
    write(tmp_path, {"ann/hw.py": "from solution import *", "solution.py": RIGHT})
    result = check_each(tmp_path, "--each", "ann/hw.py")
    assert result.returncode == 1
    assert (
        "it needs gradient_descent, but that comes from the teacher's solution.py" in result.stdout
    )


def test_an_adapter_that_imports_by_name_hears_of_every_missing_function(tmp_path):
    write(tmp_path, {"adapter.py": "from submission import cost, gradient", "hw.py": RIGHT})
    [result] = results_of(tmp_path, "adapter.py", "--each", "hw.py")
    assert result["error"].endswith("the submission does not define cost or gradient")


@pytest.mark.parametrize(
    "name, source, is_needed",
    [
        ("a.ipynb", notebook("%matplotlib inline", RIGHT), True),
        ("a.py", RIGHT + "!ls", True),
        ("a.py", RIGHT + "def show():\n    from IPython import display", True),
        ("a.ipynb", notebook(RIGHT), False),
        ("a.py", RIGHT + "get_ipython().system('ls')", False),
        ("a.py", "print('cost = %f'\n  % 1)\n" + FILES["broken.py"], False),
    ],
)
def test_without_ipython_a_file_that_needs_it_stops_the_run(tmp_path, name, source, is_needed):
    hide = "import sys\nsys.modules['IPython'] = None"
    write(tmp_path, {"site/sitecustomize.py": hide, "sound.py": RIGHT, name: source})
    flags = *FLAGS, "--csv", "marks.csv", "--each", "sound.py", name
    env = {"PYTHONPATH": f"{ROOT}{os.pathsep}{tmp_path / 'site'}"}
    result = gdref_command("check", ADAPTERS / "class_adapter.py", *flags, cwd=tmp_path, env=env)
    assert ('pip install ".[check,notebooks]"' in result.stderr) == is_needed
    assert (result.returncode == 2) == is_needed != (tmp_path / "marks.csv").exists()
    assert "IPython" not in result.stdout


@pytest.mark.parametrize(
    "platform, cores, count", [("linux", 64, 64), ("win32", 62, 61), ("win32", 60, 60)]
)
def test_there_is_a_worker_for_each_core_that_may_be_used(monkeypatch, platform, cores, count):
    monkeypatch.setattr(sys, "platform", platform)
    monkeypatch.setattr(os, "cpu_count", lambda: 128)
    monkeypatch.setattr(os, "process_cpu_count", lambda: cores)
    assert workers.worker_count() == count


def test_a_greek_name_is_not_taken_for_a_formula(tmp_path):
    raises = "def gradient_descent(*given): raise ValueError('Σφάλμα')"
    write(tmp_path, {"Σοφία.py": FILES["from_y.py"], "α².py": raises})
    flags = *FLAGS, "--each", "Σοφία.py", "α².py"
    env = {"PYTHONIOENCODING": "ascii"}
    result = gdref_command("check", ADAPTERS / "class_adapter.py", *flags, cwd=tmp_path, env=env)
    first, second, *_ = result.stdout.encode().decode("unicode_escape").splitlines()
    assert first.startswith("Σοφία.py") and "dw = sum (w*y + b - y)*x / m" in first
    assert second.startswith("α².py") and "Σφάλμα (α².py, line 1)" in second


SIGNATURE = "def gradient_descent(x, y, w, b, alpha, steps):\n"


@pytest.mark.parametrize(
    "source, words",
    [
        (RIGHT.replace("alpha, steps", "steps, alpha"), "steps=0.01, alpha=1)"),
        ("def gradient_descent(x, y): pass", "The call was gradient_descent([1.0"),
        (SIGNATURE + "    pass", "steps=1), and it returned None"),
        (SIGNATURE + "    x.clear()\n    1 / 0", "The call was gradient_descent(x=[1.0"),
        (SIGNATURE + "    return 0, 0", "\ngradient_descent  failed\n"),
        (FILES["misnamed.py"], "\ngradient_descent  failed\n"),
        (FILES["hangs.py"], "\ngradient_descent  failed\n"),
        (RIGHT, "hw.py: passed\n\ngradient_descent  passed\n"),
    ],
)
def test_a_report_speaks_of_the_students_own_function(tmp_path, source, words):
    write(tmp_path, {"hw.py": source})
    check_each(tmp_path, "--reports", "out", "--each", "hw.py")
    report = (tmp_path / "out/hw.py.txt").read_text("utf-8")
    assert words in report
    assert not re.search(r"adapter|descend|gdref|--\w|\d not checked", report)


SEVERAL_FUNCTIONS = """
import submission
def cost(xs, ys, w, b):
    return (submission.costOne if len(w) == 1 else submission.costMulti)(xs, ys, w, b)
def gradient(xs, ys, w, b): return submission.slopes(xs, ys, w, b)
def descend(xs, ys, w, b, alpha, steps): return submission.loop(xs, ys, w, b, alpha, steps)
def z_score(xs): return submission.normalize(xs)
"""
ALL_RIGHT = """
import gdref, statistics
def costOne(xs, ys, w, b): return gdref.cost(xs, ys, w, b)
def costMulti(xs, ys, w, b): return gdref.cost(xs, ys, w, b)
def slopes(xs, ys, w, b): return gdref.gradient(xs, ys, w, b)
def loop(xs, ys, w, b, alpha, steps):
    for _ in range(steps):
        dw, db = gdref.gradient(xs, ys, w, b)
        w, b = [w_j - alpha * dw_j for w_j, dw_j in zip(w, dw)], b - alpha * db
    return w, b
def spread(column): return statistics.pstdev(column) or 1
def normalize(xs):
    scales = [(statistics.mean(column), spread(column)) for column in zip(*xs)]
    return [[(x - mean) / size for x, (mean, size) in zip(row, scales)] for row in xs]
"""


def marked_with(folder, *definitions):
    """The sheet's finding and the student's report, after these replace right functions."""
    write(folder, {"adapter.py": SEVERAL_FUNCTIONS, "hw.py": ALL_RIGHT + "\n".join(definitions)})
    outputs = "--csv", "marks.csv", "--reports", "out"
    gdref_command("check", "adapter.py", *outputs, "--each", "hw.py", cwd=folder)
    report = (folder / "out/hw.py.txt").read_text("utf-8")
    assert not re.search(r"--\w|declare|mse|your (cost|gradient|step)\b", report)
    return sheet_in(folder / "marks.csv")[1][-1], report


@pytest.mark.parametrize(
    "wrong, right, result, words",
    [
        ("costOne", "costMulti", "2 * gdref.cost(*given)", "factor in your costOne is twice"),
        ("costMulti", "costOne", "2 * gdref.cost(*given)", "FAILURE in costMulti: wrong answer."),
        ("costMulti", "costOne", "0", "FAILURE in costMulti: wrong answer."),
    ],
)
def test_of_two_functions_for_one_operation_only_the_wrong_one_is_blamed(
    tmp_path, wrong, right, result, words
):
    finding, report = marked_with(tmp_path, f"def {wrong}(*given): return {result}")
    findings, _, _results = report.rpartition("\n\n")
    assert words in findings and right not in findings
    assert not finding.startswith("cost: passes")
    assert wrong == "costMulti" or not finding.startswith("cost: right with one feature")


def test_the_sheet_names_an_error_that_a_flag_would_hide(tmp_path):
    finding, _ = marked_with(tmp_path, "def costMulti(*given): raise NotImplementedError")
    assert "NotImplementedError" in finding and finding.endswith("passes with --max-features 1")


def test_the_errors_of_two_functions_are_two_findings(tmp_path):
    finding, report = marked_with(tmp_path, "def slopes(*_): 1 / 0", "def loop(*_): [][0]")
    assert finding.endswith("(and 1 more)")
    assert "ZeroDivisionError" in report and "IndexError" in report


def test_each_wrong_function_gets_a_section_of_the_report(tmp_path):
    blanks = (f"def {name}(xs, ys, w, *_): return [7] * len(w), 7" for name in ("slopes", "loop"))
    _, report = marked_with(tmp_path, *blanks)
    assert "slopes, on xs=" in report and "loop, on xs=" in report


@pytest.mark.parametrize("deviation, flags", [("pstdev", ""), ("stdev", "--ddof 1 ")])
def test_a_z_score_that_fails_on_constant_columns_has_its_formula_confirmed(
    tmp_path, deviation, flags
):
    finding, report = marked_with(tmp_path, f"def spread(c): return statistics.{deviation}(c)")
    assert re.search("FAILURE in normalize: (apart from that, )?the formula is right", report)
    assert finding.endswith(f"passes with {flags}--skip SCALE-4")


COURSE = """
import numpy as np

def compute_cost(x, y, w, b):
    return np.sum((w * x + b - y) ** 2) / (2 * x.shape[0])

def compute_gradient(x, y, w, b):
    errors = w * x + b - y
    return errors @ x / x.shape[0], errors.mean()

def gradient_descent(x, y, w_in, b_in, cost_function, gradient_function, alpha, num_iters):
    w, b, history = w_in, b_in, []
    for i in range(num_iters):
        dw, db = gradient_function(x, y, w, b)
        w, b = w - alpha * dw, b - alpha * db
        history.append(cost_function(x, y, w, b))
    return w, b, history, []
"""


def test_one_wrong_function_costs_one_mark_under_the_numpy_course_adapter(tmp_path):
    pytest.importorskip("numpy", reason="needs NumPy: see `tox -e numpy`")
    changes = {
        ("", ""): "passed passed passed passed passed",
        ("** 2", "** 4"): "failed failed passed passed passed",
        ("errors.mean()", "errors.sum()"): "failed passed failed passed passed",
        ("b - alpha", "b + alpha"): "failed passed passed failed not checked",
        ("cost_function(x, y, w, b))", "0.0)"): "failed passed passed passed failed",
        ("def compute_cost", "def cost"): "failed failed passed passed passed",
        ("(2 * x.shape[0])", "(2 * m)\nm = len(data)"): "error error passed passed passed",
    }
    files = [f"{index}.py" for index in range(len(changes))]
    for name, change in zip(files, changes):
        (tmp_path / name).write_text(COURSE.replace(*change))
    flags = "--max-features", 1, "--csv", "marks.csv", "--each", *files
    gdref_command("check", ADAPTERS / "course_adapter.py", *flags, cwd=tmp_path)
    header, *rows = sheet_in(tmp_path / "marks.csv")
    assert header[2:-1] == ["cost", "gradient", "descend", "cost_history"]
    assert [" ".join(row[1:-1]) for row in rows] == list(changes.values())


def test_the_example_in_the_docs_marks_only_the_students_with_numpy(tmp_path):
    pytest.importorskip("numpy", reason="needs NumPy: see `tox -e numpy`")
    layout, command, *_ = blocks(ROOT / "docs" / "marking.md", "text")
    names = layout.split()
    write(tmp_path, {name: notebook(COURSE) if "ipynb" in name else COURSE for name in names})
    write(tmp_path, {"course_adapter.py": (ADAPTERS / "course_adapter.py").read_text()})
    assert gdref_command(*command.split()[1:], cwd=tmp_path).returncode == 0
    marked = [row[0] for row in sheet_in(tmp_path / "marks.csv")[1:]]
    assert marked == [name for name in names if "homework" in name] != names

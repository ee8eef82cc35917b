"""`gdref check` as its users run it."""

import json
import os
import shlex
import sys

import pytest

from gdref.conformance.properties.suite import claims_under, clauses_under
from gdref.conformance.report.text import clauses_in_specification
from gdref.conformance.settings import Declaration

from ..subjects.variants import ONE_FEATURE_MSE
from ..support import ADAPTERS, ROOT, gdref_command, run
from .commands import gdref_here

RIGHT = (ADAPTERS / "adapter.py").read_text()
WRONG = RIGHT.replace("b - alpha * db", "b + alpha * db")
LISTED = len(clauses_under(Declaration()))
OF_DESCEND = len({c.clause for c in claims_under(Declaration()) if "descend" in c.operations})


@pytest.fixture(autouse=True)
def subjects_environment(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)


def check(tmp_path, source, *options, program=False):
    (tmp_path / "subject.py").write_text(source)
    target = ["--", sys.executable, "subject.py"] if program else ["subject.py"]
    result = gdref_here("check", *options, *target, cwd=tmp_path)
    assert "\nTraceback" not in "\n" + result.stderr  # the subject's own is quoted, after a bar
    return result


def test_a_chatty_adapter_passes_and_no_file_is_left(tmp_path):
    chatty = RIGHT.replace("    m = len(xs)", "    m = len(xs)\n    print('gdref: 1', end='')")
    result = check(tmp_path, chatty, "--json")
    report = json.loads(result.stdout)
    counts = report["passed"], report["failed"], report["skipped"]
    assert (result.returncode, counts, report["observations"]) == (
        0,
        (OF_DESCEND, 0, LISTED - OF_DESCEND),
        [],
    )
    assert (report["declarations"]["convention"], list(report["computes"])) == (
        "half_mse",
        ["dw", "db"],
    )
    assert os.listdir(tmp_path) == ["subject.py"]


def test_names_from_a_star_import_of_numpy_are_not_checked(tmp_path):
    source = RIGHT + "def gradient(f): pass\ngradient.__module__ = 'numpy'"
    assert check(tmp_path, source, "--only", "GRAD-1").stderr.endswith("needs gradient\n")


def test_the_finding_comes_first_and_its_command_repeats_it(tmp_path):
    result = check(tmp_path, WRONG)
    assert result.returncode == 1 and result.stdout.startswith("MISTAKE wrong-sign:")
    assert result.stdout.endswith(f"0 passed, 1 failed, {LISTED - 1} not checked\n")
    again = shlex.split(result.stdout.split("Run it again: ")[1].splitlines()[0])
    repeated = gdref_here(*again[1:], cwd=tmp_path)
    assert repeated.stdout.split("Run it again")[0] == result.stdout.split("Run it again")[0]


def test_the_commonest_first_run_gets_one_finding_and_one_command_that_passes(tmp_path):
    lines = check(tmp_path, ONE_FEATURE_MSE).stdout.splitlines()
    [headline] = (line for line in lines if line.startswith(("MISTAKE", "FAILURE")))
    assert headline.startswith("MISTAKE other-convention: your cost is twice the expected one")
    verbose = check(tmp_path, ONE_FEATURE_MSE, "--verbose").stdout
    assert verbose.count(" first)") == 1 and "digits right" not in verbose
    [command] = (line.strip() for line in lines if "gdref check" in line)
    assert command == "gdref check subject.py --convention mse --max-features 1"
    passed = gdref_here(*command.split()[1:], cwd=tmp_path)
    assert passed.returncode == 0
    assert "Declared: --convention mse --precision float64 --max-features 1" in passed.stdout


@pytest.mark.parametrize(
    "encoding, formulas",
    [
        ("utf-8", ["dw = Σ (w·y + b − y)·x / m", "dw = Σ (w·x + b − y)·x / m"]),
        ("ascii", ["dw = sum (w*y + b - y)*x / m", "dw = sum (w*x + b - y)*x / m"]),
    ],
)
def test_the_report_shows_the_formula(tmp_path, encoding, formulas):
    source = RIGHT.replace(
        "e * x[j] for e, x in zip(errors, xs)", "(w[0] * y + b - y) * x[j] for x, y in zip(xs, ys)"
    )
    (tmp_path / "subject.py").write_text(source)
    result = gdref_command("check", "subject.py", cwd=tmp_path, env={"PYTHONIOENCODING": encoding})
    lines = "  Your step uses   {}\n  It should use    {}\n  db is right.\n"
    assert lines.format(*formulas) in result.stdout


def test_a_sequential_pass_says_that_it_is_not_gradient_descent(tmp_path):
    source = "from tests.subjects.routine import Sequential\ndescend = Sequential().descend"
    result = check(tmp_path, source, "--update", "sequential")
    assert result.returncode == 0 and "not gradient descent" in result.stdout


@pytest.mark.parametrize(
    "body, kind, words",
    [
        ("while True: pass", "time-out", "--timeout"),
        ("import os; os._exit(3)", "crash", "status 3"),
        ("while True: print('x' * 9999)", "flood", "MB"),
        ("raise KeyError('oops')", "error", "KeyError: 'oops' (subject.py, line 2)"),
        ("return w", "bad reply", "expected 2 numbers (w[0], b), got 1"),
        ("return None", "error", "it returned None"),
    ],
)
def test_kinds_of_failure_are_told_apart(tmp_path, body, kind, words):
    source = f"def descend(xs, ys, w, b, alpha, steps):\n    {body}\n"
    result = check(tmp_path, source, "--json", "--timeout", 1 if kind == "time-out" else 20)
    [finding] = json.loads(result.stdout)["findings"]
    assert (result.returncode, finding["kind"]) == (1, kind) and words in finding["message"]


@pytest.mark.parametrize(
    "source, words",
    [
        ("import sys\nfor line in sys.stdin: print('gdref: unsupported')", "Flush"),
        ("import time; time.sleep(99)", "A reply starts with `gdref:`"),
        ("raise SystemExit('broken')", "broken"),
        ("while True: print('x' * 9999, end='')", "printed over"),
        ("import sys\nfor _ in sys.stdin: print('gdref:', *[1] * 99, flush=True)", "got 99"),
        (
            "import sys\nfor _ in sys.stdin: print('a gdref: unsupported', flush=True)",
            "none of the operations",
        ),
    ],
)
def test_a_program_with_no_valid_reply_exits_2(tmp_path, source, words):
    result = check(
        tmp_path,
        source,
        "--timeout",
        0.7 if "Flush" in words or "sleep" in source else 20,
        program=True,
    )
    assert result.returncode == 2 and words in result.stderr


@pytest.mark.parametrize(
    "source, words",
    [
        ("input(); print('gdref: unsupported')", "until its input ends"),
        ("while input(): print('gdref: 1 2\\ngdref: 1 2', flush=True)", "more than one"),
    ],
)
def test_a_program_that_answers_too_seldom_or_too_often(tmp_path, source, words):
    result = check(tmp_path, source, "--timeout", 20, program=True)
    assert result.returncode > 0 and words in result.stdout + result.stderr


def test_what_cannot_start_exits_2(tmp_path):
    assert "No module named 'absent'" in check(tmp_path, "import absent").stderr
    for target in ["absent.py"], ["--", "./absent"], []:
        assert gdref_here("check", *target, cwd=tmp_path).returncode == 2


SOUND_PREDICT = """
def predict(xs, w, b):
    return [sum(a * x for a, x in zip(w, row)) + b for row in xs]
"""


@pytest.mark.parametrize(
    "definition, is_near_miss",
    [
        ("def decend(xs, ys, w, b, alpha, steps)", True),
        ("def Descent(X, y, w, b, rate, epochs)", True),
        ("def zscore(xs)", True),
        ("def cots(**given)", True),
        ("def _decend(xs, ys, w, b, alpha, steps)", False),
        ("def gradient_descent(xs, ys, w, b, alpha, steps)", False),
        ("def gradients(X, y, theta)", False),
        ("from math import *\ndef fits(xs, ys)", False),
    ],
)
def test_a_near_miss_of_an_absent_operation_exits_2(tmp_path, definition, is_near_miss):
    result = check(tmp_path, f"{SOUND_PREDICT}\n{definition}: pass")
    assert result.returncode == (2 if is_near_miss else 0)
    assert ("Mend the spelling" in result.stderr) == is_near_miss


def test_only_skip_and_require_may_repeat(tmp_path):
    flags = "--only STEP-1 --only MODEL-1 --only STEP-3 --skip STEP-3 --skip STOP-2"
    flags += " --require predict --require descend --json"
    report = json.loads(check(tmp_path, RIGHT + SOUND_PREDICT, *flags.split()).stdout)
    checked = [clause for clause, status in report["clauses"].items() if status == "passed"]
    assert (checked, report["operations"]) == (["MODEL-1", "STEP-1"], ["predict", "descend"])


def test_a_pass_is_short_and_says_how_little_was_checked(tmp_path):
    summary = [
        "Operations checked: predict",
        "Declared: --convention half_mse --precision float64",
        f"1 passed, 0 failed, {LISTED - 1} not checked",
    ]
    assert check(tmp_path, SOUND_PREDICT).stdout.splitlines() == summary
    verbose = check(tmp_path, SOUND_PREDICT, "--verbose").stdout.splitlines()
    clauses = len(clauses_in_specification())
    reach = f"This check cannot test {clauses - LISTED} of the specification's {clauses} clauses."
    assert verbose[0] == f"{reach} The other {LISTED}:"
    assert verbose[1].startswith("passed      MODEL-1") and verbose[1 + LISTED :] == ["", *summary]


def test_sound_code_may_print_any_text_in_any_code_page(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    source = SOUND_PREDICT.replace("    return", "    print('\\u03b1 \\udc80')\n    return")
    assert check(tmp_path, source).returncode == 0


@pytest.mark.parametrize(
    "source, flags, advised",
    [
        (RIGHT, "--update sequential --only SEQ-1", ""),
        (
            RIGHT.replace("m = len(xs)", "m, w, b = len(xs), [-1e-5] * len(w), 2"),
            "",
            "--start -1e-05 2",
        ),
    ],
    ids=["another clause", "a start"],
)
def test_a_command_that_is_said_to_pass_does(tmp_path, source, flags, advised):
    report = json.loads(check(tmp_path, source, "--json", *flags.split()).stdout)
    command = report["findings"][0]["passing_command"]
    assert command.endswith(advised)
    assert gdref_here(*shlex.split(command)[1:], cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    "source, flags, words",
    [
        (RIGHT, "--require cost", "does not offer cost"),
        (RIGHT, "--require decend", "--require takes one of"),
        (RIGHT, "--skip STEP-9", "--skip takes one of"),
        (RIGHT, "--digits 0", "--digits"),
        ("import absent", "", "did not load"),
    ],
    ids=range(5),
)
def test_json_is_printed_on_exit_2_too(tmp_path, source, flags, words):
    result = check(tmp_path, source, "--json", *flags.split())
    report = json.loads(result.stdout)
    assert (result.returncode, report["ok"], report["observations"]) == (2, False, [])
    assert words in report["error"] and words in result.stderr


def test_a_program_is_asked_for_no_further_operation_without_its_flag(tmp_path):
    source = (
        "import sys\n"
        "for line in sys.stdin:\n"
        "    print(line.split()[0], file=open('asked', 'a'))\n"
        "    print('gdref: unsupported', flush=True)\n"
    )
    check(tmp_path, source, program=True)
    asked = "predict cost gradient descend least_squares z_score min_max mean_normalization"
    asked += " cost_history"
    assert (tmp_path / "asked").read_text().split() == asked.split()


def test_without_the_extra_check_says_how_to_install_it_and_vectors_works():
    bare = sys.executable, "-S", "-m", "gdref"
    result = run(*bare, "check", ADAPTERS / "adapter.py")
    assert result.returncode == 2 and 'pip install ".[check]"' in result.stderr
    assert run(*bare, "vectors").returncode == 0


@pytest.mark.parametrize(
    "source, options, status, words",
    [
        (RIGHT, "", 0, f"{OF_DESCEND} passed, {LISTED - OF_DESCEND} skipped"),
        (WRONG, "", 1, "MISTAKE wrong-sign"),
        (RIGHT, "--convention mse --start -1e-05 0", 1, "MISTAKE other-convention"),
        ("", "", 1, "none of the operations"),
    ],
    ids=["right", "wrong", "declared", "empty"],
)
def test_the_pytest_route(tmp_path, source, options, status, words):
    (tmp_path / "mine.py").write_text(source)
    env = {"GDREF_IMPLEMENTATION": "mine.py", "GDREF_OPTIONS": options}
    pytest_command = sys.executable, "-m", "pytest", "-p", "no:cacheprovider"
    result = run(*pytest_command, "--pyargs", "gdref.conformance", env=env, cwd=tmp_path)
    assert result.returncode == status and words in result.stdout
    assert os.listdir(tmp_path) == ["mine.py"]

"""The command on real hosts: signals, child processes, closed streams and Windows' rules."""

import errno
import os
import signal
import subprocess
import sys
import time

import pytest

from gdref.cli import main
from gdref.conformance.subjects import shell

from ..support import ADAPTERS, ROOT, gdref_command, run, tool

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
HANGS_WITH_A_CHILD = """
import os, subprocess, time
def descend(**given):
    os.chdir(os.path.dirname(__file__))
    with open("partial", "w") as file:
        print(os.getpid(), subprocess.Popen(["sleep", "99"]).pid, file=file)
    os.rename("partial", "pids")
    time.sleep(99)
"""


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def assert_all_end(pids):
    def has_ended(pid):
        state = run("cat", f"/proc/{pid}/stat").stdout
        return not state or ") Z " in state

    eventually(lambda: all(map(has_ended, pids.read_text().split())))


@on_linux
def test_no_process_outlives_a_time_out(tmp_path):
    (tmp_path / "subject.py").write_text(HANGS_WITH_A_CHILD)
    assert gdref_command("check", "subject.py", "--timeout", 2, cwd=tmp_path).returncode == 1
    assert_all_end(tmp_path / "pids")


@on_linux
@pytest.mark.parametrize(
    "name, flags",
    [("SIGHUP", []), ("SIGTERM", []), ("SIGINT", []), ("SIGHUP", ["--each", "subject.py"])],
)
def test_no_process_outlives_a_signal(tmp_path, name, flags):
    (tmp_path / "subject.py").write_text(HANGS_WITH_A_CHILD)
    number = getattr(signal, name)
    with subprocess.Popen(
        [sys.executable, "-m", "gdref", "check", "subject.py", "--timeout", "99", *flags],
        cwd=tmp_path,
        env={**os.environ, "PYTHONPATH": str(ROOT)},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # the test run may ignore it
    ) as check:
        eventually((tmp_path / "pids").exists)
        check.send_signal(number)
        assert check.wait(60) == 128 + number
    assert_all_end(tmp_path / "pids")


@pytest.mark.parametrize("flags", [[], ["--each", "work.py"]])
def test_an_adapter_may_spawn_workers(tmp_path, flags):
    (tmp_path / "work.py").write_text("def dot(w, x): return sum(a * b for a, b in zip(w, x))")
    (tmp_path / "my-adapter.py").write_text(
        "import functools, multiprocessing\n"
        f"from {'submission' if flags else 'work'} import dot\n"
        "def f(x, w, b): return dot(w, x) + b\n"
        "pool = functools.cache(lambda: multiprocessing.get_context('spawn').Pool(1))\n"
        "def predict(xs, w, b): return pool().starmap(f, [(x, w, b) for x in xs])\n"
    )
    result = gdref_command("check", "my-adapter.py", "--timeout", 30, *flags, cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr


def test_a_program_that_reads_ahead_is_not_blamed_for_a_missing_flush():
    source = "input()\nwhile input(): print('gdref: unsupported', flush=True)"
    result = gdref_command("check", "--timeout", 1.5, "--", sys.executable, "-c", source)
    assert result.returncode == 2 and "reads past the end of a request" in result.stderr


@pytest.mark.parametrize(
    "script, status",
    [
        ("gdref vectors >&-", 0),
        ("gdref fit docs/houses.csv >&- 2>&-", 0),
        (f"gdref check '{ADAPTERS}/adapter.py' --only STEP-1 >&-", 0),
        ("set -o pipefail; gdref vectors | head -1", 141),
    ],
)
def test_an_output_that_is_closed_gives_no_traceback(script, status):
    function = f"gdref() {{ '{sys.executable}' -m gdref \"$@\"; }}"
    result = run(tool("bash"), "-c", f"{function}; {script}", cwd=ROOT)
    assert (result.returncode, result.stderr) == (status, "")


@on_linux
def test_an_output_that_is_full_is_an_error():
    result = run(tool("bash"), "-c", f"'{sys.executable}' -m gdref vectors > /dev/full")
    assert result.returncode == 2 and result.stderr.startswith("gdref: [Errno 28]")
    assert "Exception ignored" not in result.stderr


@pytest.mark.parametrize(
    "platform, error, is_gone",
    [
        ("win32", OSError(errno.EINVAL, "Invalid argument"), True),
        ("win32", OSError(errno.EINVAL, "Invalid argument", "a?.csv"), False),
        ("win32", OSError(errno.ENOSPC, "No space left on device"), False),
        ("linux", OSError(errno.EINVAL, "Invalid argument"), False),
    ],
)
def test_windows_reports_a_closed_pipe_as_an_invalid_argument(
    monkeypatch, platform, error, is_gone
):
    monkeypatch.setattr(sys, "platform", platform)
    assert main.is_reader_gone(error) == is_gone


@pytest.mark.parametrize(
    "platform, words, line",
    [
        ("linux", ["./a b", "$x", "#1"], "'./a b' '$x' '#1'"),
        ("win32", [r"C:\work\a.exe", r"C:\My Work\a.py"], r'C:\work\a.exe "C:\My Work\a.py"'),
        ("win32", ["a&b.py", "O'Neil.py"], '"a&b.py" "O\'Neil.py"'),
    ],
)
def test_commands_are_written_and_read_by_the_hosts_rules(monkeypatch, platform, words, line):
    monkeypatch.setattr(sys, "platform", platform)
    assert (shell.joined(words), shell.split(line)) == (line, words)


def test_a_last_backslash_does_not_swallow_the_closing_quote():
    assert shell.quoted_for_windows("a b\\") == '"a b\\\\"'

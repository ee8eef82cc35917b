"""Run `gdref fit` in this process, on a table given as text."""

import contextlib
import io
import json
import re
import shlex
from typing import NamedTuple

from gdref.cli.main import main


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def report(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    @property
    def remedies(self):
        """The options that the error offers, each as a list of words."""
        return [shlex.split(options) for options in re.findall(r"\n  give (.*?)  ", self.err)]


def run_main(*words):
    out, err = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        status = main(list(map(str, words)))
    return Result(status, out.getvalue(), err.getvalue())


def fit_file(path, *options):
    return run_main("fit", path, *options)


def fit_text(folder, text, *options):
    path = folder / "table.csv"
    path.write_bytes(text.encode())
    return fit_file(path, *options)


def skipped(report):
    return {entry["reason"]: entry["lines"] for entry in report["skipped"]}


def unaccounted(text, report):
    """How many lines that are not blank the report leaves over, with one line to a row."""
    lines = {n for n, line in enumerate(text.lstrip("\ufeff").splitlines(), 1) if line.strip()}
    listed = [line for entry in report["skipped"] for line in entry["lines"]]
    listed += [report["header"]] if report["header"] else []
    assert len(set(listed)) == len(listed) and set(listed) <= lines
    return len(lines) - len(listed) - report["rows"]

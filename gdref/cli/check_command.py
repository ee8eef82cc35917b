"""`gdref check`: validate another implementation."""

from __future__ import annotations

import signal
import sys
from argparse import Namespace
from contextlib import closing
from importlib.util import find_spec
from typing import TYPE_CHECKING

from ..conformance.cases import Case, Declaration
from ..conformance.subject import Subject
from ..errors import GdrefError
from .progress import Progress

if TYPE_CHECKING:
    from ..conformance.suite import Verdict


def run(options: Namespace) -> int:
    if not find_spec("hypothesis"):
        raise GdrefError(
            "`gdref check` needs the extra called check. In a clone of gdref, run:\n"
            '  python -m pip install ".[check]"'
        )
    from ..conformance.report import as_json, as_text

    # Leave through the `with` blocks, which stop the subject.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    verdict = verdict_on(options)
    print(as_json(verdict) if options.json else as_text(verdict, ["gdref", *options.argv]))
    return int(verdict.count("failed") > 0)


def verdict_on(options: Namespace) -> Verdict:
    from ..conformance.suite import check

    subject = Subject(options.adapter, options.command, options.timeout)
    with Progress() as progress, closing(subject):

        def ask(case: Case) -> list[float]:
            progress.describe = lambda: f"checking {case.operation}"
            return subject.ask(case)

        return check(ask, Declaration.from_options(options), options.seed, options.only)

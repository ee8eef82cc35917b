"""`gdref check`: validate another implementation."""

from __future__ import annotations

import signal
import sys
from argparse import Namespace
from contextlib import closing
from importlib.util import find_spec

from ..conformance.cases import Case
from ..conformance.plan import plan_from
from ..conformance.subject import Subject, Target
from ..errors import GdrefError
from ..host.text import to_json
from .progress import Progress

# For an output that cannot hold a formula's symbols, such as a file in a Windows code page.
IN_ASCII = str.maketrans(
    {"Σ": "sum", "·": "*", "−": "-", "²": "^2", "³": "^3", "√": "sqrt", "α": "alpha", "′": "'"}
    | {"ȳ": "y_mean", "\N{COMBINING MACRON}": "_mean"}
)


def run(options: Namespace) -> int:
    if not find_spec("hypothesis"):
        raise GdrefError(
            "`gdref check` needs the extra called check. In a clone of gdref, run:\n"
            '  python -m pip install ".[check]"'
        )
    from ..conformance.json_report import as_object
    from ..conformance.report import full_report
    from ..conformance.verdict import judge

    # Leave through the `with` blocks, which stop the subject.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    target, plan = Target.from_options(options), plan_from(vars(options))
    with Progress() as progress, closing(Subject(target)) as subject:

        def ask(case: Case) -> list[float]:
            progress.describe = lambda: f"checking {case.operation}"
            return subject.ask(case)

        verdict = judge(ask, plan)
    show(to_json(as_object(verdict, target)) if options.json else full_report(verdict, target))
    return 0 if verdict.ok else 1


def show(text: str) -> None:
    is_unicode = (sys.stdout.encoding or "utf").lower().startswith("utf")
    print(text if is_unicode else text.translate(IN_ASCII))

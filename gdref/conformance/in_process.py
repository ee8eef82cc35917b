"""The check as a function, for a notebook or a test."""

import os
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from difflib import get_close_matches
from types import SimpleNamespace
from typing import Any

from ..errors import InvalidInput
from .case import Case
from .properties.suite import operations_under
from .protocol import ARGUMENTS
from .report.json_object import as_object
from .report.text import full_report
from .settings import SETTINGS, Plan, plan_from
from .subjects.host import answer
from .subjects.replies import numbers_in
from .verdict import judge


@dataclass(frozen=True, repr=False)
class Report:
    """The result of `check`. It displays as the text report, and is true if the check passed."""

    ok: bool
    text: str
    details: dict[str, Any] = field(compare=False)  # what `gdref check --json` prints

    def __repr__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        return self.ok


@dataclass(frozen=True)
class Call:
    """Writes the report's advice as keywords of `check`, in place of command-line flags."""

    operations: list[str]

    def spelled(self, settings: dict[str, Any]) -> str:
        return ", ".join(f"{name}={value!r}" for name, value in settings.items())

    def command_for(self, plan: Plan) -> str:
        keywords = [f"{name}=..." for name in self.operations] + [self.spelled(plan.keywords())]
        return f"check({', '.join(filter(None, keywords))})"

    def hints(self, case: Case) -> list[str]:
        return []


def check(*, verbose: bool = False, **keywords: Any) -> Report:
    """Validate functions in this process. Operations and declarations are keywords.

    >>> def predict(xs, w, b):
    ...     return [w[0] * x[0] + b for x in xs]
    >>> check(predict=predict, max_features=1).ok
    True

    There is no time limit, so a function that hangs will hang the check. Anything that the
    functions print is discarded.
    """
    known = [*ARGUMENTS, *SETTINGS, "verbose"]
    for name in keywords:
        if name not in known:
            hint = "".join(f" Is it {near}?" for near in get_close_matches(name, known, n=1))
            raise InvalidInput(f"{name} is not the name of an operation or an option.{hint}")
    plan = plan_from(keywords)
    functions = {name: value for name, value in keywords.items() if name in ARGUMENTS}
    for name, function in functions.items():
        if not callable(function):
            raise InvalidInput(f"{name} must be a function, not {type(function).__name__}")
        if name not in operations_under(plan.declared):
            needed = "a tolerance, or exact=True" if name == "fit" else "exact=True"
            raise InvalidInput(f"{name} is checked only with {needed}")

    adapter = SimpleNamespace(**functions)
    with open(os.devnull, "w", encoding="utf-8") as nowhere, redirect_stdout(nowhere):
        verdict = judge(lambda case: numbers_in(answer(adapter, case.request), case), plan)
    call = Call(list(functions))
    return Report(
        ok=verdict.ok, text=full_report(verdict, call, verbose), details=as_object(verdict, call)
    )

"""Find the flag that a failing implementation may only have forgotten to declare."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from typing import Any

from .cases import Case
from .diagnosis import Evidence, explain
from .fixed import fixed_cases, tailored
from .properties import Trial, matches_formula
from .subject import Failure


def missing_flags(trial: Trial, failure: Failure) -> list[str]:
    case, declared = failure.case, trial.declared
    if failure.kind in ("time-out", "flood"):
        return []
    for changes in candidates(trial, failure):
        if passes(Trial(trial.ask, replace(declared, **changes)), case):
            return as_flags(changes)

    # These limits may also hide a known mistake, which the next run would then name.
    if case.operation == "descend" and not is_understood(trial):
        limits: list[dict[str, Any]] = [{"zero_start": True}, {"max_features": 1}]
        for changes in *limits, limits[0] | limits[1]:
            if is_understood(Trial(trial.ask, replace(declared, **changes))):
                return as_flags(changes)
    return []


def candidates(trial: Trial, failure: Failure) -> Iterator[dict[str, Any]]:
    case = failure.case
    if case.operation == "descend" and any(case.point):
        yield {"zero_start": True}
    if case.n > 1 and failure.kind != "wrong answer":
        yield {"max_features": case.n - 1}
    answers = [value for _, reply, _ in Evidence(trial, case.operation).answers for value in reply]
    digits = max((len(Decimal(repr(v)).normalize().as_tuple().digits) for v in answers), default=0)
    if 3 <= digits <= 15:
        yield {"digits": digits}
    yield {"precision": "float32"}
    if 3 <= digits <= 15:
        yield {"precision": "float32", "digits": digits}
    if case.operation == "descend":
        yield from ({"min_step": float(f"1e{power}")} for power in range(-12, -2))


def passes(trial: Trial, failed: Case) -> bool:
    """Whether the failed case and every fixed one are right under the trial's declaration."""
    narrowed = tailored(failed, trial.declared, failed.steps)._replace(alpha=failed.alpha)
    fixed = (case for _, _, case in fixed_cases(trial.declared))
    try:
        matches_formula(trial, narrowed)
        for case in fixed:
            if case.operation == failed.operation:
                matches_formula(trial, case)
    except Failure:
        return False
    return True


def is_understood(trial: Trial) -> bool:
    return explain(Evidence(trial, "descend"), "descend", trial.declared)[0] is not None


def as_flags(changes: dict[str, Any]) -> list[str]:
    return [
        f"--{name.replace('_', '-')}" + ("" if value is True else f" {value}")
        for name, value in changes.items()
    ]

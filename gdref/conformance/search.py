"""Look for a case that breaks a property, and shrink it."""

from __future__ import annotations

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir

from .cases import Case
from .properties import Property, Trial
from .subject import Failure

# Shrinking is limited by work, not by the clock, so that runs repeat. A restart is dear.
SHRINK_BUDGET = 600
SHRINK_COSTS = {"crash": 50, "flood": SHRINK_BUDGET, "time-out": SHRINK_BUDGET}


class Enough(BaseException):
    """Hypothesis lets this through."""


@contextmanager
def no_files_left() -> Iterator[None]:
    with tempfile.TemporaryDirectory() as folder:
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)


def smallest_failure(
    trial: Trial, prop: Property, fixed: list[Case], seed: int, shrink: bool
) -> Failure | None:
    failures: list[Failure] = []
    budget = SHRINK_BUDGET if shrink else 0

    def attempt(case: Case) -> None:
        nonlocal budget
        try:
            prop.holds(trial, case)
        except Failure as failure:
            budget -= SHRINK_COSTS.get(failure.kind, 0)
            # A wrong answer must not shrink into another fault, such as an error on one row.
            if failure.table or not (failures and failures[-1].table):
                failures.append(failure)
                raise
        finally:
            budget -= bool(failures)
            if failures and budget <= 0:
                raise Enough

    settings = hypothesis.settings(
        max_examples=prop.examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    # A subject that fails only now and then has failed all the same.
    with suppress(Failure, Enough, hypothesis.errors.Flaky):
        if prop.cases is not None:
            hypothesis.seed(seed)(settings(hypothesis.given(prop.cases)(attempt)))()
        for case in fixed:
            attempt(case)
    return failures[-1] if failures else None

"""Look for a case that breaks a claim, and shrink it."""

from __future__ import annotations

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir

from ..case import Case
from ..expected.comparison import Subject
from ..failure import Failure, Kind
from ..settings import Declaration
from .claim import Cases, Claim

# Shrinking is limited by requests, not by the clock, so that runs repeat. A restart is dear.
SHRINK_BUDGET = 600
CRASH_COST = 50
REMEMBERED = 512  # lists of cases: a few checks' worth, so that a class draws them only once


class Enough(BaseException):
    """Ends the shrinking. Hypothesis lets it through, as it is no Exception."""


def first_failure(
    subject: Subject, claim: Claim, operation: str, seed: int, shrink: bool
) -> Failure | None:
    def among(cases: list[Case]) -> Failure | None:
        try:
            for case in cases:
                claim.holds(subject, case)
        except Failure as failure:
            return failure
        return None

    declared = subject.declared.for_cases()
    if failure := among(listed(claim.first, declared, operation)):
        return failure
    if failure := among(drawn(claim, declared, operation, seed)):
        if shrink and not failure.is_stuck:
            return shrunk(subject, claim, operation, seed) or failure
        return failure
    return among(listed(claim.last, declared, operation))


@lru_cache(maxsize=REMEMBERED)
def listed(cases: Cases | None, declared: Declaration, operation: str) -> list[Case]:
    return list(cases(declared, operation)) if cases else []


@lru_cache(maxsize=REMEMBERED)
def drawn(claim: Claim, declared: Declaration, operation: str, seed: int) -> list[Case]:
    cases: list[Case] = []
    explore(claim, declared, operation, seed, cases.append)
    return cases


def shrunk(subject: Subject, claim: Claim, operation: str, seed: int) -> Failure | None:
    """Draw the same cases again, inside Hypothesis, so that it shrinks the one that fails."""
    failures: list[Failure] = []
    budget = SHRINK_BUDGET

    def attempt(case: Case) -> None:
        nonlocal budget
        if failures:
            budget -= 1
        if budget <= 0:
            raise Enough
        try:
            claim.holds(subject, case)
        except Failure as failure:
            if failure.is_stuck:
                raise Enough from None
            if failure.kind is Kind.CRASH:
                budget -= CRASH_COST
            # One kind of fault must not shrink into another, such as an error on one row.
            if not failures or failure.kind is failures[0].kind:
                failures.append(failure)
                raise

    # A subject that fails only now and then has failed all the same.
    with suppress(Failure, Enough, hypothesis.errors.Flaky):
        explore(claim, subject.declared, operation, seed, attempt)
    return failures[-1] if failures else None


def explore(
    claim: Claim, declared: Declaration, operation: str, seed: int, visit: Callable[[Case], None]
) -> None:
    if claim.strategy is None:
        return

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=claim.examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(claim.strategy(declared, operation))
    def test(case: Case) -> None:
        visit(case)

    with no_files_left():
        test()


@contextmanager
def no_files_left() -> Iterator[None]:
    """Hypothesis would keep its caches in the user's folder."""
    with tempfile.TemporaryDirectory() as folder:
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)

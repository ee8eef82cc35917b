"""Look for a case that breaks a claim, and shrink it."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import islice
from random import Random
from typing import Any

import hypothesis
from hypothesis.configuration import set_hypothesis_home_dir

from ..case import Case
from ..cases.random import MOST_DISTINCT_ROWS, Drawn, tables, widths
from ..cases.shaped import first_rows
from ..expected.comparison import Subject
from ..failure import Failure, Kind
from ..settings import Declaration
from .claim import TABLES_DRAWN, Cases, Claim

# Shrinking is limited by a count of requests, not by time, so that results are repeatable. A crash
# counts as many requests, because restarting the program is slow.
SHRINK_BUDGET = 600
CRASH_COST = 50
TABLES_SEARCHED = 100
BYTES_FOR_A_TABLE = 2048
REMEMBERED = 512  # lists of cases to cache, so that --each draws them only once


class Enough(BaseException):
    """Ends the shrinking. It is not an Exception, so Hypothesis does not catch it."""


def first_failure(subject: Subject, claim: Claim, operation: str, seed: int) -> Failure | None:
    def failures(cases: Iterable[Case]) -> Iterator[Failure]:
        for case in cases:
            try:
                claim.holds(subject, case)
            except Failure as failure:
                yield failure

    declared = subject.declared.for_cases()
    first, last = (listed(tuple(cases), declared, operation) for cases in (claim.first, claim.last))
    random = random_cases(claim, declared, operation, seed)
    found = failures([*first, *random, *last])
    failure = earliest = next(found, None)
    if failure and failure.kind is Kind.ERROR:  # look for a wrong answer on another table too
        other = next((other for other in found if other.kind is not Kind.ERROR), failure)
        failure = other if other.kind is Kind.WRONG_ANSWER else failure
    if failure is None or failure.is_stuck:
        return failure

    if failure.case in random:
        failure = shrunk(subject, claim, operation, seed, failure.kind) or failure
    elif operation != "fit":  # a long table is hard to read, so see if its first rows fail too
        shorter = [first_rows(failure.case, m) for m in range(MOST_DISTINCT_ROWS, failure.case.m)]
        failure = next((f for f in failures(shorter) if f.kind is failure.kind), failure)
    if earliest and earliest.kind is not failure.kind:
        failure.earlier_error = earliest
    return failure


@lru_cache(maxsize=REMEMBERED)
def listed(sources: tuple[Cases, ...], declared: Declaration, operation: str) -> list[Case]:
    return [case for source in sources for case in source(declared, operation)]


@lru_cache(maxsize=REMEMBERED)
def random_cases(claim: Claim, declared: Declaration, operation: str, seed: int) -> list[Case]:
    if claim.random is None:
        return []
    made = (claim.random(table, declared, operation) for table in drawn(widths(declared), seed))
    return list(islice(filter(None, made), claim.examples))


@lru_cache(maxsize=REMEMBERED)
def drawn(features: range, seed: int) -> list[Drawn]:
    """Draw tables from seeded random bytes.

    A normal Hypothesis run would mix in constants from whichever modules happen to be loaded.
    """
    found: list[Drawn] = []
    source = Random(seed)
    with no_files_left():
        draw_from = as_test(features, seed, found.append).hypothesis.fuzz_one_input
        while len(found) < TABLES_DRAWN:
            draw_from(source.randbytes(BYTES_FOR_A_TABLE))
    return found


def shrunk(subject: Subject, claim: Claim, operation: str, seed: int, kind: Kind) -> Failure | None:
    """Let Hypothesis search the same tables for a failure of that kind, and shrink it."""
    failures: list[Failure] = []
    budget = SHRINK_BUDGET

    def attempt(table: Drawn) -> None:
        nonlocal budget
        if failures:
            budget -= 1
        if budget <= 0:
            raise Enough
        try:
            if claim.random and (case := claim.random(table, subject.declared, operation)):
                claim.holds(subject, case)
        except Failure as failure:
            if failure.is_stuck:
                raise Enough from None
            if failure.kind is Kind.CRASH:
                budget -= CRASH_COST
            # One kind of fault must not shrink into another, such as an error on one row.
            if failure.kind is kind:
                failures.append(failure)
                raise

    # Flaky is no error here: an implementation that fails only sometimes has still failed.
    with suppress(Failure, Enough, hypothesis.errors.Flaky), no_files_left():
        as_test(widths(subject.declared), seed, attempt)()
    return failures[-1] if failures else None


def as_test(features: range, seed: int, visit: Callable[[Drawn], None]) -> Any:
    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=TABLES_SEARCHED,
        database=None,
        deadline=None,
        derandomize=False,
        phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
        report_multiple_bugs=False,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )
    @hypothesis.given(tables(features))
    def test(table: Drawn) -> None:
        visit(table)

    return test


@contextmanager
def no_files_left() -> Iterator[None]:
    """Keep Hypothesis from writing its caches into the user's folder."""
    # The public way to read this setting would also set it to its default.
    before = getattr(hypothesis.configuration, "__hypothesis_home_directory", None)
    with tempfile.TemporaryDirectory() as folder:
        set_hypothesis_home_dir(folder)
        try:
            yield
        finally:
            set_hypothesis_home_dir(before)

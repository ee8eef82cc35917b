"""Mistakes in a sum or in the order of the results, which no formula shows. Each is run."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import product

from ...mse import CONVENTIONS, Convention, factor
from ..case import Case
from ..expected.bounds import design, errors_at
from ..expected.comparison import Subject
from .explanation import Explanation
from .probes import is_right, reproduces, some_probes

Point = list[float]
Slopes = Callable[[Case, Point], Point]
IN_THE_LOOP = "the division by m is inside the loop over rows"
MEANS_OVER_ROWS: tuple[Convention, ...] = ("half_mse", "mse")
WHICH_SUMS = [slice(None), slice(-1), slice(-1, None)]  # all, the weights', or b's


def terms_of(case: Case, point: Point) -> list[list[float]]:
    """For each result of a cost or a gradient, what each row adds to its sum."""
    errors = errors_at(case, point)
    if case.operation == "cost":
        return [[e * e for e in errors]]
    return [[2 * e * x for e, x in zip(errors, column)] for column in zip(*design(case))]


def summed_rightly(convention: Convention, case: Case, point: Point) -> Point:
    c = factor(convention, case.m).round()
    return [c * math.fsum(terms) for terms in terms_of(case, point)]


def divided_in_loop(
    convention: Convention, which: slice, per_row: float, case: Case, point: Point
) -> Point:
    """Those sums are divided by per_row·m after each row. The rest of the factor comes once."""
    results, divisor = summed_rightly(convention, case, point), per_row * case.m
    rest = factor(convention, case.m).round() * divisor
    results[which] = [
        rest * reduce(lambda total, term: (total + term) / divisor, terms, 0.0)
        for terms in terms_of(case, point)[which]
    ]
    return results


def divisions_in_loop(operation: str) -> Iterator[tuple[Convention, Slopes]]:
    """A cost's loop may hold its 2 as well, and a gradient's its 2/m."""
    sums, shares = ([slice(None)], (1, 2)) if operation == "cost" else (WHICH_SUMS, (1, 1 / 2))
    for convention, which, per_row in product(MEANS_OVER_ROWS, sums, shares):
        yield convention, partial(divided_in_loop, convention, which, per_row)


def at_start(results: Slopes, case: Case) -> Point:
    return results(case, case.point)


def explain_sums(subject: Subject, operation: str) -> Explanation | None:
    cases = some_probes(subject, operation)
    for convention, results in divisions_in_loop(operation):
        if reproduces(partial(at_start, results), subject, cases):
            return Explanation(mistakes={"division-in-loop": IN_THE_LOOP}, convention=convention)
    return None


def explain_order(subject: Subject, operation: str) -> Explanation | None:
    """Whether it is right, under some convention, but for giving b's result first."""

    def with_first_moved_last(case: Case) -> list[float]:
        first, *rest = subject.ask(case)
        return [*rest, first]

    cases = some_probes(subject, operation)
    has_factor = operation != "least_squares"
    for convention in CONVENTIONS if has_factor else [subject.declared.convention]:
        moved = Subject(with_first_moved_last, subject.declared).assuming(convention=convention)
        if is_right(moved, cases):
            first, last = ("db", "dw") if operation == "gradient" else ("b", "w")
            return Explanation(
                mistakes={"swapped": f"it returns {first} before {last}"},
                convention=convention if has_factor else None,
            )
    return None

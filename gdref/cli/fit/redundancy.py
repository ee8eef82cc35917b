"""Find the features that earlier ones reproduce, exactly or nearly, and say which those are."""

from typing import NamedTuple

from ..._cholesky import NormalEquations
from ..._gram import Gram
from ...exact import Ratio

# Each is a ratio of sums of squares.
NEARLY = Ratio(1, 100**2)  # a column that differs by less of its own spread is nearly a copy
ESTIMATE_ERROR = Ratio(1, 2**100)  # of the column's size, offset included
ALWAYS_NAMED, NEVER_NAMED = Ratio(1, 1000**2), Ratio(1, 10**24)  # of the largest term
ABOVE_THE_RESIDUAL = 10**2  # between those two, a term must stand out this far to be named


class Redundancy(NamedTuple):
    feature: int
    sources: list[int]  # none if it is constant, or would be but for rounding
    is_exact: bool


def redundancies(gram: Gram, has_intercept: bool) -> list[Redundancy]:
    product = gram.centered if has_intercept else gram.dot
    spreads = [product(j, j) for j in range(gram.n)]
    equations = with_no_features(gram, has_intercept)
    found = []
    for j, spread in enumerate(spreads):
        coefficients, residual = equations.estimate(j)
        is_close = residual + ESTIMATE_ERROR * gram.dot(j, j) < NEARLY * spread
        is_exact = not equations.keep_if_independent(j)
        if is_close or (is_exact and with_no_features(gram, has_intercept).keep_if_independent(j)):
            terms = {k: a * a * spreads[k] for k, a in coefficients.items() if k != gram.ones}
            found.append(Redundancy(j, sources=sources_among(terms, residual), is_exact=is_exact))
        elif is_exact:
            found.append(Redundancy(j, sources=[], is_exact=True))
    return found


def with_no_features(gram: Gram, has_intercept: bool) -> NormalEquations:
    equations = NormalEquations(gram)
    if has_intercept:
        equations.keep_if_independent(gram.ones)
    return equations


def sources_among(terms: dict[int, Ratio], residual: Ratio) -> list[int]:
    largest = max(terms.values())
    least = min(ALWAYS_NAMED * largest, max(NEVER_NAMED * largest, residual * ABOVE_THE_RESIDUAL))
    return [k for k, term in terms.items() if term > least]

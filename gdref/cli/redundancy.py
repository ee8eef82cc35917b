"""Find the features that earlier ones reproduce, exactly or nearly, and say which those are.

Each feature is regressed on those before it, by a Cholesky factor of their correlations. This only
words the report: which columns get weight 0 is the closed form's decision.
"""

from __future__ import annotations

import decimal
from decimal import Decimal
from operator import mul
from typing import NamedTuple

from .._gram import Gram

DIGITS = 80  # an independent column may differ from the others only in its 30th digit
NEARLY = Decimal("0.01")  # of its own spread: a column that differs by less is nearly a copy
NEGLIGIBLE = Decimal("0.001")  # of the largest coefficient: a column with less is not named


class Redundancy(NamedTuple):
    feature: int
    sources: list[int]  # none for a constant
    is_exact: bool


def redundancies(gram: Gram, dependent: list[int], has_intercept: bool) -> list[Redundancy]:
    def product(i: int, j: int) -> Decimal:
        exact = gram.centered(i, j) if has_intercept else gram.dot(i, j)
        return Decimal(exact.top) / exact.bottom

    found: list[Redundancy] = []
    kept: list[int] = []
    factor: list[list[Decimal]] = []
    with decimal.localcontext(decimal.Context(prec=DIGITS)):
        lengths = [product(j, j).sqrt() for j in range(gram.n)]
        for j, length in enumerate(lengths):
            if not length:
                found.append(Redundancy(feature=j, sources=[], is_exact=True))
                continue
            row = solved(factor, [product(j, k) / (length * lengths[k]) for k in kept])
            unexplained = 1 - sum(map(mul, row, row), Decimal(0))
            if j in dependent or unexplained < NEARLY**2:
                # What differs from a constant only by rounding is explained by nothing.
                sources = sources_of(row, factor, kept) if unexplained < NEARLY else []
                found.append(Redundancy(feature=j, sources=sources, is_exact=j in dependent))
            if j not in dependent and unexplained > 0:
                kept.append(j)
                factor.append(row + [unexplained.sqrt()])
    return found


def solved(triangle: list[list[Decimal]], values: list[Decimal]) -> list[Decimal]:
    """The solution of a triangular system, from its shortest row on."""
    solution: list[Decimal] = []
    for row, value in zip(triangle, values):
        solution.append((value - sum(map(mul, row, solution))) / row[-1])
    return solution


def sources_of(row: list[Decimal], factor: list[list[Decimal]], kept: list[int]) -> list[int]:
    """The kept columns whose coefficients matter."""
    last_first = range(len(kept) - 1, -1, -1)
    transposed = [[factor[i][k] for i in last_first if i >= k] for k in last_first]
    sizes = [abs(value) for value in reversed(solved(transposed, row[::-1]))]
    least = NEGLIGIBLE * max(sizes)
    return [k for k, size in zip(kept, sizes) if size > least]

"""Find the features that earlier ones reproduce, exactly or nearly, and say which those are.

Each feature is regressed on those before it, by a Cholesky factor of their correlations. Floats
will do, as this only words the report: which columns get weight 0 is the closed form's decision.
"""

from __future__ import annotations

import math
from operator import mul
from typing import NamedTuple

from .._gram import Gram

NEARLY = 0.01  # of its own spread: a column that differs by less is nearly a copy
NEGLIGIBLE = 0.001  # of the largest coefficient: a column with less is not named
SMALLEST_PIVOT = 1e-10  # a smaller one would be mostly rounding, so its sources stand in for it


class Redundancy(NamedTuple):
    feature: int
    sources: list[int]  # none for a constant
    is_exact: bool


def redundancies(gram: Gram, dependent: list[int], has_intercept: bool) -> list[Redundancy]:
    product = gram.centered if has_intercept else gram.dot
    lengths = [product(j, j).sqrt() for j in range(gram.n)]
    found: list[Redundancy] = []
    kept: list[int] = []
    factor: list[list[float]] = []
    for j, length in enumerate(lengths):
        if not length:
            found.append(Redundancy(feature=j, sources=[], is_exact=True))
            continue
        row = solved(factor, [(product(j, k) / (length * lengths[k])).round() for k in kept])
        unexplained = 1 - math.fsum(map(mul, row, row))
        if j in dependent or unexplained < NEARLY**2:
            # What differs from a constant only by rounding is explained by nothing.
            sources = sources_of(row, factor, kept) if unexplained < NEARLY else []
            found.append(Redundancy(feature=j, sources=sources, is_exact=j in dependent))
        if j not in dependent and unexplained > SMALLEST_PIVOT:
            kept.append(j)
            factor.append(row + [math.sqrt(unexplained)])
    return found


def solved(triangle: list[list[float]], values: list[float]) -> list[float]:
    """The solution of a triangular system, from its shortest row on."""
    solution: list[float] = []
    for row, value in zip(triangle, values):
        solution.append((value - math.fsum(map(mul, row, solution))) / row[-1])
    return solution


def sources_of(row: list[float], factor: list[list[float]], kept: list[int]) -> list[int]:
    """The kept columns whose coefficients matter."""
    last_first = range(len(kept) - 1, -1, -1)
    transposed = [[factor[i][k] for i in last_first if i >= k] for k in last_first]
    sizes = [abs(value) for value in reversed(solved(transposed, row[::-1]))]
    least = NEGLIGIBLE * max(sizes)
    return [k for k, size in zip(kept, sizes) if size > least]

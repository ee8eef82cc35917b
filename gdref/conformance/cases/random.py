"""The random tables that claims build their cases from.

Each shrinks towards a few rows of small whole numbers, and not to zeros, which explain nothing.
"""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from hypothesis import assume, strategies as st

from ...curvature import condition_number
from ..case import Case
from ..expected.bounds import along_axis
from ..settings import Declaration
from .tables import as_run

POWERS = st.sampled_from([0, -1, -1, -3, 2, 5])  # of ten, to scale a table
SHARES = st.sampled_from([0.5, 0.1, 0.9, 0.01])  # of the learning-rate limit
LARGEST = 60  # before a number is scaled
SIMPLEST_X, SIMPLEST_Y, SIMPLEST_PARAMETER = 2, 1, 3
MOST_DISTINCT_ROWS = 24
# Lists are mostly short, so now and then the rows are repeated until they are this many.
LEAST_ROWS = st.integers(0, 160).map(lambda drawn: drawn - 120)


@cache
def numbers(
    simplest: int, power: int, low: int = -LARGEST, high: int = LARGEST
) -> st.SearchStrategy[float]:
    offsets = st.integers(low - simplest, high - simplest)
    return offsets.map(lambda offset: float(f"{simplest + offset}e{power}"))


def widths(declared: Declaration, most: int = 4) -> st.SearchStrategy[int]:
    return st.integers(declared.min_features, declared.nearest_width(most))


@st.composite
def tables(
    draw: st.DrawFn,
    operation: str,
    n: int,
    x_power: int = 0,
    y_power: int = 0,
    low: int = -LARGEST,
    high: int = LARGEST,
) -> Case:
    x = numbers(SIMPLEST_X, x_power, low, high)
    y = numbers(SIMPLEST_Y, y_power, low, high)
    rows = draw(st.lists(st.tuples(*[x] * n, y), min_size=1, max_size=MOST_DISTINCT_ROWS))
    m = max(len(rows), draw(LEAST_ROWS))
    rows = [rows[i % len(rows)] for i in range(m)]
    parameter = numbers(SIMPLEST_PARAMETER, min(y_power, 0))
    *w, b = (draw(parameter) for _ in range(n + 1))
    return Case(operation, [list(row[:-1]) for row in rows], [row[-1] for row in rows], w, b)


@st.composite
def general(draw: st.DrawFn, declared: Declaration, operation: str, most_steps: int = 1) -> Case:
    case = draw(tables(operation, draw(widths(declared)), draw(POWERS), draw(POWERS)))
    return as_run(case, declared, draw(st.integers(1, most_steps)), draw(SHARES))


def short_runs(declared: Declaration, operation: str) -> st.SearchStrategy[Case]:
    return general(declared, operation, most_steps=12)


@st.composite
def varied(draw: st.DrawFn, declared: Declaration, operation: str) -> Case:
    """No column is constant, as a last row lies beyond all the others."""
    power = draw(POWERS)
    case = draw(tables(operation, draw(widths(declared)), power))
    last = [float(f"{LARGEST + 10 + j}e{power}") for j in range(case.n)]
    return replace(case, xs=[*case.xs, last], ys=[*case.ys, 0.0])


@st.composite
def well_conditioned(
    draw: st.DrawFn, declared: Declaration, operation: str, size: int, most: float
) -> Case:
    """Independent columns, with x up to `size` and a condition number up to `most`."""
    n = draw(widths(declared, most=3))
    case = draw(tables(operation, n, low=-size, high=size))
    # These rows alone have full rank.
    anchors = [along_axis(k, float(end), n) for k in range(n) for end in (size, -size)]
    targets = [draw(numbers(SIMPLEST_Y, 0)) for _ in anchors]
    case = replace(case, xs=case.xs + anchors, ys=case.ys + targets)
    assume(condition_number(case.xs) <= most)
    return case

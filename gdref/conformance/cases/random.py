"""Random tables, and the functions that turn a table into a case for a claim.

Drawing is slow, so all claims share one set of tables. A failing table shrinks towards a few rows
of small whole numbers. It does not shrink to zeros, which would make a useless example.
"""

import math
from functools import cache
from typing import NamedTuple

from hypothesis import strategies as st

from ...curvature import condition_number
from ..case import Case
from ..settings import Declaration
from .gentle import MOST_GENTLE_FEATURES, MOST_SPARE_ROWS, gentle
from .shaped import SOLVABLE
from .tables import as_run

POWERS = st.sampled_from([0, -1, -1, -3, 2, 5])  # a table is scaled by 10 to this power
SHARES = st.sampled_from([0.5, 0.1, 0.9, 0.01])  # α, as a fraction of the largest stable α
LARGEST = 60  # before a number is scaled
SIMPLEST_X, SIMPLEST_Y, SIMPLEST_PARAMETER = 2, 1, 3
MOST_DRAWN_FEATURES, MOST_DISTINCT_ROWS, MOST_DRAWN_STEPS = 4, 24, 12
GENTLE_SLOPES = (1, 2, 3, -1, -2)
# Hypothesis mostly draws short lists, so sometimes the rows are repeated to make this many.
LEAST_ROWS = st.integers(0, 160).map(lambda drawn: drawn - 120)


class Drawn(NamedTuple):
    """A table of whole numbers, the powers of ten to scale it by, and the settings for a run."""

    xs: list[list[int]]
    ys: list[int]
    point: list[int]
    x_power: int
    y_power: int
    steps: int
    share: float


@cache
def numbers(simplest: int) -> st.SearchStrategy[int]:
    return st.integers(-LARGEST - simplest, LARGEST - simplest).map(lambda more: simplest + more)


def widths(declared: Declaration) -> range:
    return range(declared.min_features, declared.nearest_width(MOST_DRAWN_FEATURES) + 1)


@st.composite
def tables(draw: st.DrawFn, features: range) -> Drawn:
    n = draw(st.sampled_from(features))
    row = st.tuples(*[numbers(SIMPLEST_X)] * n, numbers(SIMPLEST_Y))
    rows = draw(st.lists(row, min_size=1, max_size=MOST_DISTINCT_ROWS))
    rows = [rows[i % len(rows)] for i in range(max(len(rows), draw(LEAST_ROWS)))]
    return Drawn(
        xs=[list(row[:-1]) for row in rows],
        ys=[row[-1] for row in rows],
        point=[draw(numbers(SIMPLEST_PARAMETER)) for _ in range(n + 1)],
        x_power=draw(POWERS),
        y_power=draw(POWERS),
        steps=draw(st.integers(1, MOST_DRAWN_STEPS)),
        share=draw(SHARES),
    )


def as_drawn(drawn: Drawn, operation: str) -> Case:
    def scaled(values: list[int], power: int) -> list[float]:
        return [float(f"{value}e{power}") for value in values]

    *w, b = scaled(drawn.point, min(drawn.y_power, 0))
    xs = [scaled(row, drawn.x_power) for row in drawn.xs]
    return Case(operation, xs=xs, ys=scaled(drawn.ys, drawn.y_power), w=w, b=b)


def general(drawn: Drawn, declared: Declaration, operation: str) -> Case:
    return short_runs(drawn._replace(steps=1), declared, operation)


def short_runs(drawn: Drawn, declared: Declaration, operation: str) -> Case:
    return as_run(as_drawn(drawn, operation), declared, drawn.steps, drawn.share)


def varied(drawn: Drawn, declared: Declaration, operation: str) -> Case:
    """Add a row that is larger than all the others, so that no column is constant."""
    last = [LARGEST + 10 + j for j in range(len(drawn.xs[0]))]
    return as_drawn(drawn._replace(xs=[*drawn.xs, last], ys=[*drawn.ys, 0]), operation)


def well_conditioned(drawn: Drawn, operation: str, size: int, most: float) -> Case | None:
    """Independent columns, with x up to `size` and a condition number up to `most`."""
    n = len(drawn.xs[0])
    # These extra rows make the columns independent, whatever the other rows are.
    anchors = [[end if j == k else 0 for j in range(n)] for k in range(n) for end in (size, -size)]
    xs = [[int(math.fmod(x, size + 1)) for x in row] for row in drawn.xs] + anchors
    ys = drawn.ys + [k + drawn.ys[k % len(drawn.ys)] for k in range(len(anchors))]
    case = as_drawn(drawn._replace(xs=xs, ys=ys, x_power=0, y_power=0), operation)
    return case if condition_number(case.xs) <= most else None


def solvable(drawn: Drawn, declared: Declaration, operation: str) -> Case | None:
    return well_conditioned(drawn, operation, size=12, most=SOLVABLE[declared.precision])


def gentle_tables(drawn: Drawn, declared: Declaration, operation: str) -> Case:
    weights = drawn.point[: declared.nearest_width(MOST_GENTLE_FEATURES)][: len(drawn.xs[0])]
    slopes = [GENTLE_SLOPES[(w - SIMPLEST_PARAMETER) % len(GENTLE_SLOPES)] for w in weights]
    return gentle(slopes, spare_rows=(drawn.steps - 1) % (MOST_SPARE_ROWS + 1))

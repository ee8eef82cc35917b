"""Random cases. Each draw shrinks towards few rows of small whole numbers."""

from __future__ import annotations

from hypothesis import assume, strategies as st

from ..curvature import condition_number
from .cases import Case, Declaration
from .fixed import tailored

POWERS = st.sampled_from([0, -1, -1, -3, 2, 5])
SHARES = st.sampled_from([0.5, 0.1, 0.9, 0.01])  # of the learning-rate limit


def numbers(
    draw: st.DrawFn, count: int, power: int = 0, low: int = -60, high: int = 60
) -> list[float]:
    whole = st.integers(low, high)
    return [float(f"{draw(whole)}e{power}") for _ in range(count)]


def feature_count(draw: st.DrawFn, declared: Declaration, most: int = 4) -> int:
    return draw(st.integers(1, min(declared.max_features or most, most)))


def table(
    draw: st.DrawFn,
    operation: str,
    n: int,
    power: int = 0,
    y_power: int = 0,
    low: int = -60,
    high: int = 60,
) -> Case:
    row = st.tuples(*[st.integers(low, high)] * (n + 1))
    rows = draw(st.lists(row, min_size=1, max_size=24))
    # Lists are mostly short, so now and then the rows are repeated until they are many.
    m = max(len(rows), draw(st.integers(0, 160)) - 120)
    rows = [rows[i % len(rows)] for i in range(m)]
    xs = [[float(f"{x}e{power}") for x in row[:-1]] for row in rows]
    ys = [float(f"{row[-1]}e{y_power}") for row in rows]
    *w, b = numbers(draw, n + 1, min(y_power, 0))
    return Case(operation, xs, ys, w, b)


@st.composite
def general(draw: st.DrawFn, declared: Declaration, operation: str, most_steps: int = 1) -> Case:
    case = table(draw, operation, feature_count(draw, declared), draw(POWERS), draw(POWERS))
    return tailored(case, declared, draw(st.integers(1, most_steps)), draw(SHARES))


@st.composite
def at_minimum(draw: st.DrawFn, declared: Declaration) -> Case:
    """Each row appears twice, as far above the starting line as below it."""
    case = tailored(table(draw, "descend", feature_count(draw, declared)), declared)
    line = [sum(map(float.__mul__, case.w, row)) + case.b for row in case.xs]
    ys = [f + sign * gap for sign in (1, -1) for f, gap in zip(line, case.ys)]
    case = case._replace(xs=case.xs * 2, ys=ys)
    return tailored(case, declared, draw(st.integers(1, 3)), draw(SHARES))


@st.composite
def positive(draw: st.DrawFn, declared: Declaration) -> Case:
    """With x and y positive, a start at zero has error along the Hessian's top eigenvector."""
    case = table(draw, "descend", feature_count(draw, declared), -1, -1, low=1)
    return case._replace(w=[0.0] * case.n, b=0.0)


@st.composite
def well_conditioned(
    draw: st.DrawFn, declared: Declaration, operation: str, size: int, most: float
) -> Case:
    """Independent columns, with x up to `size` and a condition number up to `most`."""
    n = feature_count(draw, declared, 3)
    case = table(draw, operation, n, low=-size, high=size)
    # These rows alone have full rank.
    anchors = [[float(size * (j == k) - 1) for j in range(n)] for k in range(n + 1)]
    case = case._replace(xs=case.xs + anchors, ys=case.ys + numbers(draw, n + 1))
    assume(condition_number(case.xs) <= most)
    return case


@st.composite
def varied(draw: st.DrawFn, declared: Declaration, operation: str) -> Case:
    """No column is constant."""
    power = draw(POWERS)
    case = table(draw, operation, feature_count(draw, declared), power)
    last = [float(f"{70 + j}e{power}") for j in range(case.n)]
    return case._replace(xs=[*case.xs, last], ys=[*case.ys, 0.0])

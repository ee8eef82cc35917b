"""The claim on a routine that keeps its α, its steps and its start to itself."""

from __future__ import annotations

import math
from statistics import pstdev

from hypothesis import strategies as st

from ...closed_form import least_squares
from ...hypothesis import predict
from ..case import Case
from ..cases.gentle import MOST_SPARE_ROWS, gentle, gentle_cases
from ..cases.random import widths
from ..expected.answers import expected
from ..expected.bounds import prediction_sizes
from ..expected.comparison import Subject
from ..failure import Comparison, Failure, Kind
from ..settings import Declaration
from .claim import Claim


@st.composite
def gentle_tables(draw: st.DrawFn, declared: Declaration, operation: str) -> Case:
    n = draw(widths(declared, most=3))
    slopes = draw(st.lists(st.sampled_from([1, 2, 3, -1, -2]), min_size=n, max_size=n))
    return gentle(slopes, spare_rows=draw(st.integers(0, MOST_SPARE_ROWS)))


@Claim(
    "FIT-1",
    "fit's predictions are within the tolerance of the best",
    ["fit"],
    flag="tolerance",
    first=gentle_cases,
    strategy=gentle_tables,
    examples=8,
)
def fit_is_near_the_best_line(subject: Subject, case: Case) -> None:
    point, errors = subject.answer(case)
    best = expected(case, subject.declared).values
    distance = distance_between(case, point, best)
    # Rounding and printing may move each prediction by this much more.
    blur = max(prediction_sizes(case, errors)) / pstdev(case.ys)
    bound = subject.declared.tolerance or 0.0
    if not distance <= bound + blur:
        row = Comparison(
            name="distance from the best predictions, in deviations of y",
            expected=f"<= {bound}",
            actual=distance,
            allowed_error=blur,
        )
        raise Failure(Kind.WRONG_ANSWER, case, how_it_misses(case, point, bound), [row])


def distance_between(case: Case, point: list[float], other: list[float]) -> float:
    """The root mean square of the gaps between two lines' predictions, over y's deviation."""
    predictions = (predict(case.xs, line[:-1], line[-1]) for line in (point, other))
    return math.dist(*predictions) / math.sqrt(case.m) / pstdev(case.ys)


def how_it_misses(case: Case, point: list[float], bound: float) -> str:
    def spelled(w: list[float], b: float) -> str:
        return f"w = [{', '.join(f'{value:.6g}' for value in w)}], b = {b:.6g}"

    *w, b = point
    best = least_squares(case.xs, case.ys)
    text = f"it gives {spelled(w, b)}, and the best line is {spelled(best.w, best.b)}"
    if b == 0:
        return f"{text}. It has no intercept"
    if distance_between(case, [*w, best.b], [*best.w, best.b]) <= bound:
        return f"{text}. The slopes are right, and the intercept is not"
    return text

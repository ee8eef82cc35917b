"""The claim for `fit`, a black box that chooses its own α, number of steps and start."""

import math
from statistics import pstdev

from ...hypothesis import predict
from ..case import Case
from ..cases.gentle import gentle_cases, gentle_shapes
from ..cases.random import gentle_tables
from ..expected.answers import expected
from ..expected.bounds import prediction_sizes
from ..expected.comparison import Subject, is_within
from ..failure import Comparison, Failure, Kind
from .claim import Claim


@Claim(
    "FIT-1",
    "fit's predictions are within the tolerance of the best",
    ["fit"],
    flag="tolerance",
    first=[gentle_cases],
    random=gentle_tables,
    examples=8,
    last=[gentle_shapes],
)
def fit_is_near_the_best_line(subject: Subject, case: Case) -> None:
    point, errors = subject.answer(case)
    best = expected(case, subject.declared).values
    distance = distance_between(case, point, best)
    # Rounding and printing may move each prediction by this much more.
    blur = max(prediction_sizes(case, errors)) / pstdev(case.ys)
    bound = subject.declared.tolerance or 0.0
    if not is_within(distance - bound, blur):
        row = Comparison(
            name="distance from the best predictions / standard deviation of y",
            expected=f"<= {bound}",
            actual=distance,
            allowed_error=blur,
        )
        raise Failure(Kind.WRONG_ANSWER, case, how_it_misses(case, point, best, distance), [row])


def distance_between(case: Case, point: list[float], other: list[float]) -> float:
    """The RMS difference between two lines' predictions, divided by y's standard deviation."""
    predictions = (predict(case.xs, line[:-1], line[-1]) for line in (point, other))
    return math.dist(*predictions) / math.sqrt(case.m) / pstdev(case.ys)


def how_it_misses(case: Case, point: list[float], best: list[float], distance: float) -> str:
    def spelled(line: list[float]) -> str:
        return f"w = [{', '.join(f'{value:.6g}' for value in line[:-1])}], b = {line[-1]:.6g}"

    text = (
        f"its predictions miss the best ones by {distance:.3g} times y's standard deviation.\n"
        f"It gives {spelled(point)}, and the best line is {spelled(best)}."
    )
    if point[-1] == 0 and best[-1] != 0:
        return f"{text}\nIts intercept is exactly 0."
    if distance < distance_between(case, case.point, best):  # it is nearer than zeros would be
        return f"{text}\nIt may not have converged yet: do more steps bring it closer?"
    return text

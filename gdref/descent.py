"""The loop: repeat a step, and say why it stopped. A point is the list [w₁, …, wₙ, b]."""

from math import isfinite

from .curvature import judge
from .exact import floats
from .inputs import choose, count, numbers, parameters, positive, real, sequence
from .moments import Gram
from .mse import factor
from .portable import INF
from .records import Descent, Search, Step, Visit
from .update import UPDATES, sequential, simultaneous

if False:  # for type checkers only
    from collections.abc import Callable

    from .inputs import Number, Numbers, Rows
    from .moments import Moments


def repeat(
    step: "Callable[[list[float]], list[float]]",
    point: list[float],
    steps: int,
    min_step: "Number | None",
    on_step: "Callable[[int, list[float]], object] | None",
) -> tuple[list[float], int, str]:
    """The last finite point, the steps taken, and why no more. [LOOP-1] [STOP-1] [STOP-3]"""
    steps = count(steps, "steps")
    smallest = positive(min_step, "min_step") if min_step else 0

    for taken in range(1, steps + 1):
        old = point
        try:
            point = step(old)
        except OverflowError:
            point = [INF]
        if not all(map(isfinite, point)):
            return old, taken - 1, "diverged"
        if on_step:
            on_step(taken, point)
        if smallest and all([abs(a - b) < smallest for a, b in zip(point, old)]):
            return point, taken, "small_step"
    return point, steps, "max_steps"


def descend(
    xs: "Rows | Moments",
    ys: "Numbers | None" = None,
    *,
    alpha: "Number",
    steps: int,
    w: "Numbers | None" = None,
    b: "Number" = 0.0,
    convention: str = "half_mse",
    update: str = "simultaneous",
    min_step: "Number | None" = None,
    on_step: "Callable[[Step], object] | None" = None,
    _watch: "Callable[[int, list[float]], object] | None" = None,  # on_step without the cost
) -> Descent:
    """Batch gradient descent on the data as given, from zeros by default. [RATE-4] [STOP-2]

    update="sequential" runs Gauss–Seidel relaxation instead, which is not gradient descent.

    >>> run = descend([1, 2, 3, 4, 5], [5, 7, 9, 11, 13], alpha=0.1, steps=1000)
    >>> round(run.w[0], 6), round(run.b, 6), run.status
    (2.0, 3.0, 'converged')
    """
    rate = positive(alpha, "alpha")
    choose(UPDATES, update, "update")
    gram = Gram(xs, ys)
    c = factor(convention, gram.m)
    start = parameters([0] * gram.n if w is None else w, b, gram.n, real)

    if update == "sequential":
        step = sequential(gram, c, rate)
    else:
        gradient = gram.gradient(c)  # the moments give it with no pass over the rows
        step = lambda point: simultaneous(point, gradient(point), rate)

    def with_cost(point: list[float]) -> tuple[list[float], float, float]:
        return point[:-1], point[-1], (c * gram.squares(floats(point))).round()

    report = (lambda step, point: on_step(Step(step, *with_cost(point)))) if on_step else _watch
    point, steps, status = repeat(step, start, steps, min_step, report)

    status = judge(gram, c, floats(point), rate, update) or status
    return Descent(*with_cost(point) + (steps, status, update))


def minimize(
    gradient: "Callable[[list[float]], Numbers]",
    start: "Numbers",
    *,
    alpha: "Number",
    steps: int,
    min_step: "Number | None" = None,
    on_step: "Callable[[Visit], object] | None" = None,
) -> Search:
    """Gradient descent on any J, given its gradient. It may end in a local minimum. [ANY-1]

    >>> minimize(lambda point: [2 * (point[0] - 5)], [0], alpha=0.25, steps=2)
    Search(point=[3.75], steps=2, status='max_steps')
    """
    rate = positive(alpha, "alpha")
    first = numbers(start, "start", 0, real)

    def step(point: list[float]) -> list[float]:
        slopes = sequence(gradient(list(point)), "gradient")
        for x in slopes:
            # Once the run is under way, NaN is what inf − inf leaves behind.
            if x in (INF, -INF) or (x != x and point is not first):
                raise OverflowError
        return simultaneous(point, numbers(slopes, "gradient", len(point), real), rate)

    report = (lambda step, point: on_step(Visit(step, list(point)))) if on_step else None
    return Search(*repeat(step, first, steps, min_step, report))

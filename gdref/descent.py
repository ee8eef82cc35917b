"""The loop: repeat a step, and say why it stopped. θ is the list [w₁, …, wₙ, b]."""

from math import isfinite

from ._gram import Gram
from ._inputs import (
    as_count,
    as_floats,
    as_min_step,
    as_positive,
    as_theta,
    check_callable,
    check_choice,
    checked_slopes,
    weights_in,
)
from ._types import Callable, Number, Numbers, Optional, Rows, Theta
from .moments import Data, gram_of
from .mse import Convention
from .records import Descent, Search, Status, Step, Update, Visit
from .squared_error import cost_at, derivative_of
from .status import has_converged, is_unstable
from .update import UPDATES, sequential, simultaneous

LAP = 120  # steps: a multiple of every period from 1 to 6


def repeat(
    step: Callable[[Theta], Theta],
    theta: Theta,
    steps: int,
    min_step: float,
    after_step: Optional[Callable[[int, Theta], object]],
) -> tuple[Theta, int, Status]:
    """Apply the step again and again. Return θ, the steps taken and the status. [LOOP-1]"""
    for taken in range(1, steps + 1):
        old, theta = theta, step(theta)
        if not all(map(isfinite, theta)):
            return old, taken - 1, "diverged"  # [STOP-3]
        if after_step:
            after_step(taken, theta)
        if min_step and all(abs(now - before) < min_step for now, before in zip(theta, old)):
            return theta, taken, "small_step"  # [STOP-1]
    return theta, steps, "max_steps"


def step_on(
    data: Gram, alpha: float, convention: Convention, update: Update
) -> Callable[[Theta], Theta]:
    """One step down the squared error, as a function from θ to the next θ."""
    derivative = derivative_of(data, convention, update)  # the update affects only its speed
    move = simultaneous if update == "simultaneous" else sequential
    return lambda theta: move(theta, derivative, alpha)


def run(
    data: Gram,
    start: Theta,
    alpha: float,
    steps: int,
    convention: Convention,
    update: Update,
    min_step: float,
    after_step: Optional[Callable[[int, Theta], object]],
    may_skip: bool = False,
) -> Descent:
    """Descend on the squared error, with arguments that have been checked.

    `data` is the rows summed up: the product of each pair of columns, or XᵀX and Xᵀy. From those,
    `slope_from_sums` in derivatives.py gives each derivative, and `J_from_sums` in mse.py the cost.
    """
    step = step_on(data, alpha, convention, update)
    loop = repeat_until_settled if may_skip else repeat
    theta, taken, status = loop(step, start, steps, min_step, after_step)

    # A run at the minimum has converged, and one with too large an α has diverged, whatever ended
    # the loop. [STOP-2]
    if has_converged(data, theta):
        status = "converged"
    elif is_unstable(data, alpha, convention, update):
        status = "diverged"
    w, cost = weights_in(theta, data), cost_at(data, theta, convention)
    return Descent(w=w, b=theta[-1], cost=cost, steps=taken, status=status, update=update)


def descend(
    xs: Data,
    ys: Optional[Rows] = None,
    *,
    alpha: Number,
    steps: int,
    w: Optional[Numbers] = None,
    b: Number = 0.0,
    convention: Convention = "half_mse",
    update: Update = "simultaneous",
    min_step: Optional[Number] = None,
    on_step: Optional[Callable[[Step], object]] = None,
) -> Descent:
    """Batch gradient descent on the data as given, from zeros by default. [RATE-4]

    update="sequential" runs Gauss–Seidel relaxation instead, which is NOT gradient descent.

    >>> end = descend([1, 2, 3, 4, 5], [5, 7, 9, 11, 13], alpha=0.1, steps=1000)
    >>> round(end.w[0], 6), round(end.b, 6), end.status
    (2.0, 3.0, 'converged')
    """
    alpha = as_positive(alpha, "alpha")
    steps = as_count(steps, "steps")
    min_step = as_min_step(min_step)
    check_choice(update, "update", UPDATES)
    check_callable(on_step, "on_step", optional=True)
    data = gram_of(xs, ys)
    start = as_theta([0] * data.n if w is None else w, b, data)

    def report(taken: int, theta: Theta) -> None:
        if on_step is not None:
            cost = cost_at(data, theta, convention)
            on_step(Step(step=taken, w=weights_in(theta, data), b=theta[-1], cost=cost))

    after_step = None if on_step is None else report
    may_skip = on_step is None  # otherwise the caller must see every step
    return run(data, start, alpha, steps, convention, update, min_step, after_step, may_skip)


def minimize(
    gradient: Callable[[list[float]], Numbers],
    start: Numbers,
    *,
    alpha: Number,
    steps: int,
    min_step: Optional[Number] = None,
    on_step: Optional[Callable[[Visit], object]] = None,
) -> Search:
    """Gradient descent on any J, given its gradient. It may end in a local minimum. [ANY-1]

    >>> minimize(lambda point: [2 * (point[0] - 5)], [0], alpha=0.25, steps=2)
    Search(point=[3.75], steps=2, status='max_steps')
    """
    rate = as_positive(alpha, "alpha")
    steps = as_count(steps, "steps")
    min_step = as_min_step(min_step)
    check_callable(gradient, "gradient")
    check_callable(on_step, "on_step", optional=True)
    first = as_floats(start, "start")

    def step(theta: Theta) -> Theta:
        # A NaN is the caller's mistake at the start, and a sign of overflow later.
        slopes = checked_slopes(gradient, theta, is_start=theta is first)
        return simultaneous(theta, lambda _, j: slopes[j], rate)

    def report(taken: int, theta: Theta) -> None:
        if on_step is not None:
            on_step(Visit(step=taken, point=theta.copy()))

    theta, taken, status = repeat(step, first, steps, min_step, report)
    return Search(point=theta, steps=taken, status=status)


def repeat_until_settled(
    step: Callable[[Theta], Theta],
    theta: Theta,
    steps: int,
    min_step: float,
    after_step: Optional[Callable[[int, Theta], object]],
) -> tuple[Theta, int, Status]:
    """An optional shortcut, with the same result as `repeat`.

    Near the minimum θ stays put, or cycles among a few nearby floats. Once a lap of steps ends
    where it began, so will every later lap. Those are skipped, without calling `after_step`.
    """
    done = 0
    report = (lambda taken, now: after_step(done + taken, now)) if after_step else None
    while done < steps:
        before = theta
        theta, taken, status = repeat(step, theta, min(LAP, steps - done), min_step, report)
        done += taken
        if status != "max_steps":
            return theta, done, status
        if theta == before:
            done = steps - (steps - done) % LAP  # skip all the whole laps that are left
    return theta, steps, "max_steps"

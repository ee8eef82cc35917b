"""What any implementation must satisfy: one claim at a time, each with its cases."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from hypothesis import strategies as st

from ...closed_form import least_squares
from ...hypothesis import predict
from ...mse import cost
from ..case import Case
from ..cases.by_hand import by_hand
from ..cases.published import published
from ..cases.random import SHARES, general, short_runs, tables, varied, well_conditioned, widths
from ..cases.tables import as_run
from ..cases.tempting import creeping_runs, faint_runs
from ..expected.answers import expected, rate_limit
from ..expected.bounds import along_axis, c_of, prediction_sizes, smallest_eigenvalue
from ..expected.comparison import Subject, require_at_least, require_at_most, require_close
from ..protocol import SCALERS
from ..settings import Declaration
from .claim import Claim, Strategy, cases_in

DESCEND = ["descend"]
THE_RUN = ["STEP-1", "SEQ-1", "LOOP-1"]


def formula(
    clause: str, title: str, operation: str, strategy: Strategy = general, examples: int = 60
) -> Claim:
    """The claim that an operation's answers are those of its formula."""
    return Claim(
        clause,
        title,
        [operation],
        first=by_hand,
        strategy=strategy,
        examples=examples,
        last=cases_in(published, clause),
    )


def moved(case: Case, change: list[float]) -> Case:
    return case.at([value + more for value, more in zip(case.point, change)])


def error_length(case: Case, point: list[float]) -> float:
    """√Σ (f(x) − y)², which rises and falls with the cost."""
    return math.sqrt(cost(case.xs, case.ys, point[:-1], point[-1], convention="sse"))


def blur(case: Case, point: list[float], allowed: list[float]) -> float:
    """How far errors in the parameters, and its own rounding, can move `error_length`."""
    return math.hypot(*prediction_sizes(case, allowed)) + 4 * math.ulp(error_length(case, point))


prediction = formula("MODEL-1", "f(x) = w.x + b", "predict")
cost_value = formula("COST-1", "the cost is c times the sum of squared errors", "cost")
gradient_value = formula("GRAD-1", "the gradient follows its formula", "gradient")
simultaneous_step = replace(
    formula("STEP-1", "one step is the simultaneous update", "descend"), update="simultaneous"
)
sequential_step = replace(
    formula("SEQ-1", "one step is the sequential update", "descend"), update="sequential"
)


def fixed_runs(declared: Declaration, operation: str) -> Iterator[Case]:
    yield from cases_in(published, "LOOP-1")(declared, operation)
    yield from faint_runs(declared)
    yield from creeping_runs(declared)


run_repeats_the_step = Claim(
    "LOOP-1",
    "a run is that step, repeated",
    DESCEND,
    after=["STEP-1", "SEQ-1"],
    first=partial(by_hand, steps=2),
    strategy=short_runs,
    examples=60,
    last=fixed_runs,
)


@Claim("COST-3", "the cost is convex", ["cost"], after=["COST-1"], strategy=general)
def cost_is_convex(subject: Subject, case: Case) -> None:
    change = [1.0 + j for j in range(case.n + 1)]
    [left], [left_error] = subject.answer(moved(case, [-more for more in change]))
    [middle], [middle_error] = subject.answer(case)
    [right], [right_error] = subject.answer(moved(case, change))
    allowed = left_error + middle_error + right_error
    require_at_most(case, "J midway between two points", middle, (left + right) / 2, allowed)


@Claim(
    "GRAD-2",
    "the gradient is the derivative of the cost",
    ["gradient"],
    also_needs=["cost"],
    after=["COST-1", "GRAD-1"],
    strategy=general,
)
def gradient_is_central_difference(subject: Subject, case: Case) -> None:
    # J is quadratic, so a central difference of any width is exact.
    slopes, slope_errors = subject.answer(case)
    as_cost = replace(case, operation="cost")
    ratio = c_of(case, subject.declared) / c_of(as_cost, subject.declared)
    differences, allowed = [], []
    for j, slope_error in enumerate(slope_errors):
        [high], [high_error] = subject.answer(moved(as_cost, along_axis(j, 1.0, case.n + 1)))
        [low], [low_error] = subject.answer(moved(as_cost, along_axis(j, -1.0, case.n + 1)))
        differences.append(ratio * (high - low) / 2)
        allowed.append(slope_error + ratio * (high_error + low_error))
    require_close(case, case.labels(), slopes, differences, allowed)


@Claim(
    "STEP-2",
    "each parameter moves against its derivative",
    DESCEND,
    after=THE_RUN,
    is_about_descent=True,
    strategy=general,
)
def step_opposes_derivative(subject: Subject, case: Case) -> None:
    point, allowed = subject.answer(case)
    slopes = expected(replace(case, operation="gradient"), subject.declared).values
    for label, new, old, slope, error in zip(case.labels(), point, case.point, slopes, allowed):
        if abs(case.alpha * slope) > 2 * error:
            uphill = math.copysign(1, slope) * (new - old)
            require_at_most(case, f"uphill move of {label}", uphill, -error / 2, allowed=0.0)


@st.composite
def at_minimum(draw: st.DrawFn, declared: Declaration, operation: str) -> Case:
    """Each row appears twice, as far above the starting line as below it."""
    case = as_run(draw(tables(operation, draw(widths(declared)))), declared, steps=1)
    line = predict(case.xs, case.w, case.b)
    ys = [f + sign * gap for sign in (1, -1) for f, gap in zip(line, case.ys)]
    doubled = replace(case, xs=case.xs * 2, ys=ys)
    return as_run(doubled, declared, draw(st.integers(1, 3)), draw(SHARES))


@Claim("STEP-3", "at a minimum the step is zero", DESCEND, after=THE_RUN, strategy=at_minimum)
def stays_at_minimum(subject: Subject, case: Case) -> None:
    point, allowed = subject.answer(case)
    require_close(case, case.labels(), point, case.point, allowed)


@st.composite
def positive(draw: st.DrawFn, declared: Declaration, operation: str) -> Case:
    """With x and y positive, a start at zero has error along the Hessian's top eigenvector."""
    case = draw(tables(operation, draw(widths(declared)), x_power=-1, y_power=-1, low=1))
    # 3% off the limit, that error changes by 1.06²⁵⁰, or two million times.
    return replace(case.from_zero(), steps=250)


@Claim(
    "RATE-1",
    "it converges below the limit and diverges above it",
    DESCEND,
    after=THE_RUN,
    is_about_descent=True,
    strategy=positive,
    examples=10,
)
def limit_parts_convergence_from_divergence(subject: Subject, case: Case) -> None:
    start = error_length(case, case.point)
    for share, require in (0.97, require_at_most), (1.03, require_at_least):
        run = replace(case, alpha=share * rate_limit(case, subject.declared))
        point, allowed = subject.answer(run)
        label = f"sqrt(SSE) after a run at {share:.0%} of the limit, against the start"
        require(run, label, error_length(case, point), start, blur(case, point, allowed))


@Claim(
    "RATE-2",
    "below the limit the cost never rises",
    DESCEND,
    after=THE_RUN,
    update="simultaneous",
    strategy=short_runs,
)
def cost_never_rises(subject: Subject, case: Case) -> None:
    later = replace(case, steps=case.steps + 1)
    old, old_error = subject.answer(case)
    new, new_error = subject.answer(later)
    allowed = blur(case, old, old_error) + blur(case, new, new_error)
    label = "sqrt(SSE), against one step before"
    require_at_most(later, label, error_length(case, new), error_length(case, old), allowed)


sequential_cost_never_rises = replace(cost_never_rises, clause="SEQ-2", update="sequential")


@Claim(
    "RATE-3",
    "below the limit the steps shrink",
    DESCEND,
    after=THE_RUN,
    is_about_descent=True,
    strategy=short_runs,
)
def steps_shrink(subject: Subject, case: Case) -> None:
    runs = [replace(case, steps=case.steps + more) for more in range(3)]
    (first, second, third), errors = zip(*map(subject.answer, runs))
    allowed = 2 * sum(math.hypot(*error) for error in errors)
    label = "the last step's length, against the one before"
    require_at_most(runs[-1], label, math.dist(second, third), math.dist(first, second), allowed)


DECAY = 20  # a long run shrinks its distance from the minimum by e to this power


@st.composite
def long_runs(draw: st.DrawFn, declared: Declaration, operation: str) -> Case:
    case = draw(well_conditioned(declared, operation, size=3, most=25))
    flattest = 2 * c_of(case, declared) * smallest_eigenvalue(case.xs)
    if draw(st.booleans()) and declared.takes(case.n + 1):
        # A copied column frees the parameters, but lowers no other eigenvalue.
        case = replace(case, xs=[row + row[:1] for row in case.xs], w=[*case.w, 0.0])
    case = as_run(case, declared, steps=1, share=0.45)
    return replace(case, steps=math.ceil(DECAY / (case.alpha * flattest)))


@Claim(
    "RATE-4",
    "a long run ends at the closed form's predictions",
    DESCEND,
    after=THE_RUN,
    is_about_descent=True,
    strategy=long_runs,
    examples=10,
)
def converges_to_closed_form(subject: Subject, case: Case) -> None:
    point, errors = subject.answer(case)
    allowed = math.exp(-DECAY) * error_length(case, case.point) + blur(case, point, errors)
    best = least_squares(case.xs, case.ys)
    require_close(
        case,
        labels=replace(case, operation="predict").labels(),
        actual=predict(case.xs, point[:-1], point[-1]),
        wanted=predict(case.xs, best.w, best.b),
        allowed=[allowed] * case.m,
    )


def solvable(declared: Declaration, operation: str) -> st.SearchStrategy[Case]:
    """The normal equations lose as many digits as the condition number has."""
    most = 300 if declared.precision == "float32" else 1e6
    return well_conditioned(declared, operation, size=12, most=most)


closed_form = formula(
    "LSQ-1", "the closed form solves the normal equations", "least_squares", solvable
)
z_scores = formula("SCALE-1", "z_score follows its formula", "z_score", varied, examples=30)
min_max = formula("SCALE-2", "min_max follows its formula", "min_max", varied, examples=30)
mean_normalization = formula(
    "SCALE-3", "mean_normalization follows its formula", "mean_normalization", varied, examples=30
)
constant_column = Claim(
    "SCALE-4",
    "a constant column scales to zeros",
    SCALERS,
    after=["SCALE-1", "SCALE-2", "SCALE-3"],
    last=cases_in(published, "SCALE-4"),
)

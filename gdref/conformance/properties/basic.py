"""What any implementation must satisfy: one claim at a time, each with its cases."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...closed_form import least_squares
from ...hypothesis import predict
from ...mse import cost
from ..case import Case
from ..cases.by_hand import by_hand
from ..cases.published import long_run, published
from ..cases.random import Drawn, as_drawn, general, short_runs, solvable, varied, well_conditioned
from ..cases.shaped import constant_shapes, rounding_constants, shaped
from ..cases.tables import as_run, with_errors
from ..cases.tempting import creeping_runs, diverging_run, faint_runs
from ..expected.answers import expected, rate_limit
from ..expected.bounds import along_axis, c_of, prediction_sizes, smallest_eigenvalue
from ..expected.comparison import Subject, require_at_least, require_at_most, require_close
from ..protocol import HISTORY, SCALERS
from ..settings import Declaration
from .claim import TABLES_DRAWN, Claim, FromTable, cases_in

DESCEND = ["descend"]
ERROR_LENGTH = "sqrt(sum of squared errors)"
THE_RUN = ["STEP-1", "SEQ-1", "LOOP-1"]


def formula(clause: str, title: str, operation: str, random: FromTable = general) -> Claim:
    """The claim that an operation's answers are those of its formula."""
    return Claim(
        clause,
        title,
        [operation],
        first=[by_hand],
        random=random,
        examples=TABLES_DRAWN,
        last=[shaped, cases_in(published, clause)],
    )


def moved(case: Case, change: list[float]) -> Case:
    return case.at([value + more for value, more in zip(case.point, change)])


def error_length(case: Case, point: list[float]) -> float:
    """√Σ (f(x) − y)², which rises and falls with the cost."""
    return math.sqrt(cost(case.xs, case.ys, point[:-1], point[-1], convention="sse"))


def blur(case: Case, point: list[float], allowed: list[float]) -> float:
    """How much `error_length` can change through errors in the parameters and its own rounding."""
    return math.hypot(*prediction_sizes(case, allowed)) + 4 * math.ulp(error_length(case, point))


prediction = formula("MODEL-1", "a prediction follows its formula", "predict")
cost_value = formula("COST-1", "the cost follows its formula", "cost")
gradient_value = formula("GRAD-1", "the gradient follows its formula", "gradient")
simultaneous_step = replace(
    formula("STEP-1", "one step is the simultaneous update", "descend"), update="simultaneous"
)
sequential_step = replace(
    formula("SEQ-1", "one step is the sequential update", "descend"), update="sequential"
)


def runs_that_tempt(declared: Declaration, operation: str) -> Iterator[Case]:
    yield from faint_runs(declared)
    yield from creeping_runs(declared)
    if declared.update == "simultaneous":
        yield diverging_run(declared)


run_repeats_the_step = Claim(
    "LOOP-1",
    "a run repeats the update, once for each step",
    DESCEND,
    after=["STEP-1", "SEQ-1"],
    first=[partial(by_hand, steps=2)],
    random=short_runs,
    examples=TABLES_DRAWN,
    last=[partial(shaped, steps=3), cases_in(published, "LOOP-1"), runs_that_tempt],
)


def longest_run(declared: Declaration, operation: str) -> Iterator[Case]:
    yield long_run(declared, operation)


history_follows_the_run = Claim(
    "LOOP-1",
    "the history holds the cost before each step, after each step, or both",
    [HISTORY],
    after=THE_RUN,
    builds_on=DESCEND,
    first=[partial(by_hand, steps=2)],
    random=short_runs,
    last=[partial(shaped, steps=3), longest_run],
)


@Claim("COST-3", "the cost is convex", ["cost"], after=["COST-1"], random=general)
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
    random=general,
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
    random=general,
)
def step_opposes_derivative(subject: Subject, case: Case) -> None:
    point, allowed = subject.answer(case)
    slopes = expected(replace(case, operation="gradient"), subject.declared).values
    for label, new, old, slope, error in zip(case.labels(), point, case.point, slopes, allowed):
        if abs(case.alpha * slope) > 2 * error:
            uphill = math.copysign(1, slope) * (new - old)
            require_at_most(case, f"uphill move of {label}", uphill, -error / 2, allowed=0.0)


def at_minimum(drawn: Drawn, declared: Declaration, operation: str) -> Case:
    """Each row appears twice, as far above the starting line as below it."""
    case = as_drawn(drawn._replace(x_power=0, y_power=0), operation)
    gaps = [sign * gap for sign in (1, -1) for gap in case.ys]
    doubled = with_errors(replace(case, xs=case.xs * 2), declared, gaps)
    return as_run(doubled, declared, drawn.steps, drawn.share)


@Claim("STEP-3", "at a minimum the step is zero", DESCEND, after=THE_RUN, random=at_minimum)
def stays_at_minimum(subject: Subject, case: Case) -> None:
    point, allowed = subject.answer(case)
    require_close(case, case.labels(), point, case.point, allowed)


def one_sided(drawn: Drawn, declared: Declaration, operation: str) -> Case:
    """A case that must diverge if α is above the limit.

    x is positive and all errors have one sign, so the start is sure to have some error along the
    Hessian's top eigenvector.
    """
    case = as_drawn(drawn._replace(x_power=-1, y_power=-1), operation).from_zero()
    case = replace(case, xs=[[abs(x) or 1.0 for x in row] for row in case.xs])
    case = with_errors(case, declared, [-abs(y) or -1.0 for y in case.ys])
    # With α 3% above the limit, that error grows by a factor of 1.06²⁵⁰, which is two million.
    return replace(case, steps=250)


@Claim(
    "RATE-1",
    "it converges if alpha is below its limit, and diverges if alpha is above it",
    DESCEND,
    after=THE_RUN,
    is_about_descent=True,
    random=one_sided,
    examples=3,
)
def limit_parts_convergence_from_divergence(subject: Subject, case: Case) -> None:
    start = error_length(case, case.point)
    for share, require, growth in (0.97, require_at_most, 1), (1.03, require_at_least, 100):
        run = replace(case, alpha=share * rate_limit(case, subject.declared))
        point, allowed = subject.answer(run)
        label = f"{ERROR_LENGTH} with alpha at {share:.0%} of its limit"
        require(run, label, error_length(case, point), growth * start, blur(case, point, allowed))


@Claim(
    "RATE-2",
    "the cost never rises if alpha is below its limit",
    DESCEND,
    after=THE_RUN,
    update="simultaneous",
    random=short_runs,
)
def cost_never_rises(subject: Subject, case: Case) -> None:
    later = replace(case, steps=case.steps + 1)
    old, old_error = subject.answer(case)
    new, new_error = subject.answer(later)
    allowed = blur(case, old, old_error) + blur(case, new, new_error)
    start, label = error_length(case, case.point), f"{ERROR_LENGTH}, compared with the start"
    require_at_most(case, label, error_length(case, old), start, blur(case, old, old_error))
    label = f"{ERROR_LENGTH}, compared with the step before"
    require_at_most(later, label, error_length(case, new), error_length(case, old), allowed)


sequential_cost_never_rises = replace(cost_never_rises, clause="SEQ-2", update="sequential")


@Claim(
    "RATE-3",
    "the steps get shorter if alpha is below its limit",
    DESCEND,
    after=THE_RUN,
    is_about_descent=True,
    random=short_runs,
)
def steps_shrink(subject: Subject, case: Case) -> None:
    runs = [replace(case, steps=case.steps + more) for more in range(3)]
    (first, second, third), errors = zip(*map(subject.answer, runs))
    allowed = 2 * sum(math.hypot(*error) for error in errors)
    label = "the last step's length, compared with the one before"
    require_at_most(runs[-1], label, math.dist(second, third), math.dist(first, second), allowed)


DECAY = 20  # a long run divides its distance from the minimum by exp(DECAY)


def long_runs(drawn: Drawn, declared: Declaration, operation: str) -> Case | None:
    case = well_conditioned(drawn, operation, size=3, most=25)
    if case is None:
        return None
    flattest = 2 * c_of(case, declared) * smallest_eigenvalue(case.xs)
    if case.m % 2 == 0 and declared.takes(case.n + 1):
        # With a copied column the best parameters are not unique, but convergence is no slower.
        case = replace(case, xs=[row + row[:1] for row in case.xs], w=[*case.w, 0.0])
    case = as_run(case, declared, steps=1, share=0.45)
    return replace(case, steps=math.ceil(DECAY / (case.alpha * flattest)))


@Claim(
    "RATE-4",
    "a long run ends at the closed form's predictions",
    DESCEND,
    after=THE_RUN,
    is_about_descent=True,
    random=long_runs,
    examples=4,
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


closed_form = formula(
    "LSQ-1", "the closed form solves the normal equations", "least_squares", solvable
)
z_scores = formula("SCALE-1", "z_score follows its formula", "z_score", varied)
min_max = formula("SCALE-2", "min_max follows its formula", "min_max", varied)
mean_normalization = formula(
    "SCALE-3", "mean_normalization follows its formula", "mean_normalization", varied
)
constant_column = Claim(
    "SCALE-4",
    "a constant column scales to zeros",
    SCALERS,
    after=["SCALE-1", "SCALE-2", "SCALE-3"],
    last=[cases_in(published, "SCALE-4"), rounding_constants, constant_shapes],
)

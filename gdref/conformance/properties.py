"""What any implementation must satisfy. Each property cites a clause of docs/spec.md."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from hypothesis import strategies as st

from ..closed_form import least_squares
from ..hypothesis import predict
from ..mse import cost
from . import strategies
from .cases import SCALERS, Case, Declaration
from .fixed import tailored
from .reference import c_of, expected, prediction_sizes, rate_limit, smallest_eigenvalue
from .subject import Failure


@dataclass(frozen=True)
class Trial:
    """An implementation as the properties see it."""

    ask: Callable[[Case], list[float]]
    declared: Declaration

    def answer(self, case: Case) -> tuple[list[float], list[float]]:
        """The implementation's numbers, and how far rounding may have moved each."""
        actual, right = self.ask(case), expected(case, self.declared)
        if not all(map(math.isfinite, actual)):
            compare(case, case.labels(), actual, *right)
        return actual, right.allowed


def compare(
    case: Case,
    labels: Sequence[str],
    actual: list[float],
    wanted: list[float],
    allowed: list[float],
) -> None:
    table = list(zip(labels, wanted, actual, allowed))
    # Written so that NaN fails.
    wrong = [row for row in table if not abs(row[2] - row[1]) <= row[3]]
    if wrong:
        raise Failure("wrong answer", case, table=table if len(table) < 6 else wrong[:5])


def bounded(case: Case, label: str, actual: float, side: str, bound: float, allowed: float) -> None:
    if not (actual - bound if side == "<=" else bound - actual) <= allowed:
        raise Failure("wrong answer", case, table=[(label, f"{side} {bound!r}", actual, allowed)])


def error_length(case: Case, point: list[float]) -> float:
    """√Σ (f(x) − y)², which rises and falls with the cost."""
    return math.sqrt(cost(case.xs, case.ys, point[:-1], point[-1], convention="sse"))


def blur(case: Case, point: list[float], allowed: list[float]) -> float:
    """How far errors in the parameters, and its own rounding, can move `error_length`."""
    return math.hypot(*prediction_sizes(case, allowed)) + 4 * math.ulp(error_length(case, point))


def matches_formula(trial: Trial, case: Case) -> None:
    compare(case, case.labels(), trial.ask(case), *expected(case, trial.declared))


def moved(case: Case, change: Sequence[float]) -> Case:
    *w, b = (value + more for value, more in zip(case.point, change))
    return case._replace(w=w, b=b)


def cost_is_convex(trial: Trial, case: Case) -> None:
    change = [1.0 + j for j in range(case.n + 1)]
    cases = [moved(case, [sign * more for more in change]) for sign in (-1, 0, 1)]
    (left, middle, right), allowed = zip(*((j, e) for [j], [e] in map(trial.answer, cases)))
    bounded(case, "J midway between two points", middle, "<=", (left + right) / 2, sum(allowed))


def gradient_is_central_difference(trial: Trial, case: Case) -> None:
    # J is quadratic, so a central difference of any width is exact.
    slopes, allowed = trial.answer(case)
    as_cost = case._replace(operation="cost")
    ratio = c_of(case, trial.declared) / c_of(as_cost, trial.declared)
    differences = []
    for j in range(case.n + 1):
        ends = [moved(as_cost, [h * (j == k) for k in range(case.n + 1)]) for h in (1.0, -1.0)]
        ([high], [high_error]), ([low], [low_error]) = map(trial.answer, ends)
        differences.append(ratio * (high - low) / 2)
        allowed[j] += ratio * (high_error + low_error)
    compare(case, case.labels(), slopes, differences, allowed)


def step_opposes_derivative(trial: Trial, case: Case) -> None:
    point, allowed = trial.answer(case)
    slopes = expected(case._replace(operation="gradient"), trial.declared).values
    for label, new, old, slope, error in zip(case.labels(), point, case.point, slopes, allowed):
        if abs(case.alpha * slope) > 2 * error:
            uphill = math.copysign(1, slope) * (new - old)
            bounded(case, f"uphill move of {label}", uphill, "<=", -error / 2, 0.0)


def stays_at_minimum(trial: Trial, case: Case) -> None:
    point, allowed = trial.answer(case)
    compare(case, case.labels(), point, case.point, allowed)


def limit_parts_convergence_from_divergence(trial: Trial, case: Case) -> None:
    start = error_length(case, case.point)
    for share in 0.97, 1.03:
        run = case._replace(alpha=share * rate_limit(case, trial.declared), steps=250)
        point, allowed = trial.answer(run)
        label = f"sqrt(SSE) after a run at {share:.0%} of the limit, against the start"
        end = error_length(case, point)
        bounded(run, label, end, "<=" if share < 1 else ">=", start, blur(case, point, allowed))


def cost_never_rises(trial: Trial, case: Case) -> None:
    later = case._replace(steps=case.steps + 1)
    (old, old_error), (new, new_error) = trial.answer(case), trial.answer(later)
    allowed = blur(case, old, old_error) + blur(case, new, new_error)
    label = "sqrt(SSE), against one step before"
    bounded(later, label, error_length(case, new), "<=", error_length(case, old), allowed)


def steps_shrink(trial: Trial, case: Case) -> None:
    runs = [case._replace(steps=case.steps + more) for more in range(3)]
    (a, b, c), errors = zip(*map(trial.answer, runs))
    allowed = 2 * sum(math.hypot(*error) for error in errors)
    label = "the last step's length, against the one before"
    bounded(runs[-1], label, math.dist(b, c), "<=", math.dist(a, b), allowed)


def converges_to_closed_form(trial: Trial, case: Case) -> None:
    # A copied column frees the parameters, but lowers no other eigenvalue.
    flattest = 2 * c_of(case, trial.declared) * smallest_eigenvalue(case.xs)
    if case.m % 2:
        case = case._replace(xs=[row + row[:1] for row in case.xs], w=[*case.w, 0.0])
    case = tailored(case, trial.declared, share=0.45)
    case = case._replace(steps=math.ceil(20 / (case.alpha * flattest)))
    left = math.exp(-20) * error_length(case, case.point)
    (*w, b), allowed = trial.answer(case)
    best = least_squares(case.xs, case.ys)
    compare(
        case,
        case._replace(operation="predict").labels(),
        predict(case.xs, w, b),
        predict(case.xs, best.w, best.b),
        [left + blur(case, [*w, b], allowed)] * case.m,
    )


class Property(NamedTuple):
    clause: str
    title: str
    needs: tuple[str, ...]  # operations
    after: tuple[str, ...]  # clauses that it builds on; if one fails, this would only echo it
    holds: Callable[[Trial, Case], None]
    cases: st.SearchStrategy[Case] | None  # None where the fixed cases say all there is
    examples: int = 40
    update: str | None = None  # the only update that it applies to


def properties(declared: Declaration) -> list[Property]:
    def formula(
        clause: str, title: str, operation: str, cases: st.SearchStrategy[Case] | None = None
    ) -> Property:
        cases = strategies.general(declared, operation) if cases is None else cases
        return Property(clause, title, (operation,), (), matches_formula, cases, 60)

    def of_descent(
        clause: str,
        title: str,
        holds: Callable[[Trial, Case], None],
        cases: st.SearchStrategy[Case],
        examples: int = 25,
        update: str | None = "simultaneous",
    ) -> Property:
        return Property(
            clause, title, ("descend",), (step, "LOOP-1"), holds, cases, examples, update
        )

    step = "STEP-1" if declared.update == "simultaneous" else "SEQ-1"
    falling = "RATE-2" if declared.update == "simultaneous" else "SEQ-2"
    one_step = strategies.general(declared, "descend")
    few_steps = strategies.general(declared, "descend", 12)
    most = 300 if declared.precision == "float32" else 1e6
    return [
        formula("MODEL-1", "f(x) = w.x + b", "predict"),
        formula("COST-1", "the cost is c times the sum of squared errors", "cost"),
        formula("GRAD-1", "the gradient follows its formula", "gradient"),
        formula(step, f"one step is the {declared.update} update", "descend"),
        of_descent("LOOP-1", "a run is that step, repeated", matches_formula, few_steps, 60, None),
        Property(
            "COST-3",
            "the cost is convex",
            ("cost",),
            ("COST-1",),
            cost_is_convex,
            strategies.general(declared, "cost"),
            25,
        ),
        Property(
            "GRAD-2",
            "the gradient is the derivative of the cost",
            ("gradient", "cost"),
            ("COST-1", "GRAD-1"),
            gradient_is_central_difference,
            strategies.general(declared, "gradient"),
            25,
        ),
        of_descent(
            "STEP-2",
            "each parameter moves against its derivative",
            step_opposes_derivative,
            one_step,
        ),
        of_descent(
            "STEP-3",
            "at a minimum the step is zero",
            stays_at_minimum,
            strategies.at_minimum(declared),
            update=None,
        ),
        of_descent(
            "RATE-1",
            "it converges below the limit and diverges above it",
            limit_parts_convergence_from_divergence,
            strategies.positive(declared),
            10,
        ),
        of_descent(
            falling,
            "below the limit the cost never rises",
            cost_never_rises,
            few_steps,
            update=None,
        ),
        of_descent("RATE-3", "below the limit the steps shrink", steps_shrink, few_steps),
        of_descent(
            "RATE-4",
            "a long run ends at the closed form's predictions",
            converges_to_closed_form,
            strategies.well_conditioned(declared, "descend", 3, 25),
            10,
        ),
        formula(
            "LSQ-1",
            "the closed form solves the normal equations",
            "least_squares",
            strategies.well_conditioned(declared, "least_squares", 20, most),
        ),
        *(
            formula(
                f"SCALE-{k}", f"{name} follows its formula", name, strategies.varied(declared, name)
            )._replace(examples=30)
            for k, name in enumerate(SCALERS, 1)
        ),
        Property(
            "SCALE-4",
            "a column of one whole number scales to zeros",
            (),
            ("SCALE-1", "SCALE-2", "SCALE-3"),
            matches_formula,
            None,
        ),
    ]

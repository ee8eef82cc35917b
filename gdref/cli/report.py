"""The report of `gdref fit`, for people and for programs."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, islice
from typing import NamedTuple

from .._precision import helpful_offset
from ..host.text import counted, printable, to_json
from ..squared_error import cost_at, r_squared_at
from .measures import distance
from .model import inputs_json, inputs_of
from .outcome import BRIEF_STATUSES, Outcome, Run, alpha_text, best_of, runs_in
from .predictions import Answer, Queries
from .redundancy import Redundancy, redundancies
from .table.reader import Table
from .table.source import Skipped

STATUSES = {
    "converged": "converged",
    "max_steps": "not converged: the steps ran out",
    "small_step": "not converged: the steps fell below --min-step short of the minimum",
    "diverged": "diverged",
}
USUAL_DIGITS, ALL_DIGITS = 6, 17  # the latter tell any two floats apart
PRINTING_ERROR = 1e-3  # how far rounding may move the printed line, in y's standard deviations
LINE_WIDTH = 100
MOST_FEATURES_SHOWN = 4  # beside each prediction or run: more would not fit a terminal
MOST_LISTED = 10  # names, or runs of lines, in one sentence


class Predicted(NamedTuple):
    """The table of --predict, and all its rows."""

    table: Table
    queries: list[Queries]

    def answers(self, point: list[float]) -> list[Answer]:
        return [answer for queries in self.queries for answer in queries.answers(point)]


def as_json(table: Table, outcomes: list[Outcome], asked: Predicted | None) -> str:
    outcome = best_of(outcomes)
    answers = asked.answers(outcome.point) if asked else []
    predictions = {
        "predictions": [y for _, _, y in answers] if asked else None,
        "prediction_lines": [line for line, _, _ in answers] if asked else None,
        "prediction_skipped": skipped_json(asked.table.skipped) if asked else None,
    }
    model = inputs_json(inputs_of(table)) | table_json(table) | line_json(table, outcome)
    runs = {"runs": runs_json(outcomes)} if len(outcomes) > 1 else {}
    return to_json(model | run_json(outcome) | runs | predictions)


def table_json(table: Table) -> dict[str, object]:
    *features, target = (column.name for column in table.used)
    header = table.source.header
    return {
        "target": target,
        "features": features,
        "left_out": [column.name for column in table.unused],
        "rows": table.rows,
        "dropped": table.skipped.dropped,
        "header": header.line if header else None,
        "skipped": skipped_json(table.skipped),
        "days_since": table.origins(),
    }


def skipped_json(skipped: Skipped) -> list[dict[str, object]]:
    return [{"reason": reason, "lines": lines} for reason, lines in skipped.by_reason()]


def line_json(table: Table, outcome: Outcome) -> dict[str, object]:
    names = [column.name for column in table.used]
    near = [found for found in redundancies_in(outcome) if not found.is_exact]
    cost, r_squared = scores(outcome, outcome.point)
    return {
        "w": outcome.point[:-1],
        "b": outcome.point[-1],
        "intercept": outcome.has_intercept,
        "dependent": [names[j] for j in outcome.closed_form.dependent],
        "nearly_dependent": {names[j]: [names[k] for k in sources] for j, sources, _ in near},
        "cost": cost,
        "r_squared": r_squared,
    }


def run_json(outcome: Outcome) -> dict[str, object]:
    best, run = outcome.closed_form, outcome.run
    least_cost, _ = scores(outcome, outcome.best_point)
    return {
        "method": outcome.method,
        "convention": outcome.convention,
        "update": run.update if run else "simultaneous",
        "scale": run.scale if run and outcome.method == "descend" else None,
        "alpha": run.alpha if run else None,
        "steps": run.steps if run else None,
        "status": run.status if run else None,
        "distance": distance(outcome.gram, outcome.point, outcome.best_point) if run else None,
        "closed_form": {"w": best.w, "b": best.b, "cost": least_cost},
    }


def runs_json(outcomes: list[Outcome]) -> list[dict[str, object]]:
    return [
        {
            "alpha": run.alpha,
            "update": run.update,
            "w": outcome.point[:-1],
            "b": outcome.point[-1],
            "cost": outcome.cost,
            "steps": run.steps,
            "status": run.status,
        }
        for outcome, run in runs_in(outcomes)
    ]


def as_text(table: Table, outcomes: list[Outcome], asked: Predicted | None) -> str:
    outcome = best_of(outcomes)
    *features, target = (printable(column.name) for column in table.used)
    digits = enough_digits(outcome)
    sections = [
        describe_table(table, target) + describe_weights(features, outcome),
        equation(target, features, outcome, digits),
        comparison(features, outcome, digits),
        describe_run(outcome, outcome.run) if outcome.run else describe_closed_form(outcome),
    ]
    sections[-1] += describe_rate_limit(outcomes)
    if len(outcomes) > 1:
        sections.insert(1, compare_runs(features, outcomes, digits))
    if asked:
        sections.append(describe_predictions(asked, target, outcome, digits))
    return "\n\n".join("\n".join(lines) for lines in sections)


def scores(outcome: Outcome, point: list[float]) -> tuple[float, float | None]:
    """The cost, in the run's convention, and R²."""
    cost = cost_at(outcome.gram, point, outcome.convention)
    return cost, r_squared_at(outcome.gram, point, outcome.has_intercept)


def describe_table(table: Table, target: str) -> list[str]:
    headless = "" if table.source.header else " with no header"
    lines = [f"{counted(table.rows, 'row')}{headless}. Target: {target}."]
    lines += describe_skipped(table.skipped)
    if table.unused:
        reasons = {"numeric": "not chosen"}
        names = (f"{c.name} ({reasons.get(c.role, c.role)})" for c in table.unused)
        lines.append(f"Left out: {', '.join(names)}.")
    units = [f"{c.name} in {c.kind.unit}" for c in table.used if c.kind.unit]
    units += [f"{name} in days since {origin}" for name, origin in table.origins().items()]
    units += [f"{c.name} is 1 if true and 0 if false" for c in table.used if c.role == "true/false"]
    if units:
        lines.append(f"Units: {', '.join(units)}.")
    return list(map(printable, lines))


def describe_skipped(skipped: Skipped, verb: str = "Skipped") -> list[str]:
    sentences = []
    for reason, lines in skipped.by_reason():
        # Within a run of consecutive lines, a line's number less its place in the list is constant.
        groups = groupby(enumerate(lines), key=lambda pair: pair[1] - pair[0])
        runs = [[line for _, line in group] for _, group in islice(groups, MOST_LISTED)]
        text = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)
        if rest := len(lines) - sum(map(len, runs)):
            text += f" and {rest:,} more"
        sentences.append(f"{verb} {'line' if len(lines) == 1 else 'lines'} {text}: {reason}.")
    return sentences


def redundancies_in(outcome: Outcome) -> list[Redundancy]:
    return redundancies(outcome.gram, outcome.has_intercept)


def describe_weights(features: list[str], outcome: Outcome) -> list[str]:
    """Why a feature has weight 0, or a weight that means little."""
    lines = []
    best, gram = outcome.closed_form, outcome.gram
    kept = [j for j in range(gram.n) if j not in best.dependent]
    most_kept = gram.m - 1 if outcome.has_intercept else gram.m
    for j, sources, is_exact in redundancies_in(outcome):
        names = listed([features[k] for k in sources])
        relation = f"a {'copy' if len(sources) == 1 else 'combination'} of {names}"
        if not is_exact:
            lines.append(
                f"Nearly dependent: {features[j]} is nearly {relation}, up to scale."
                " Their weights mean little apart, so leave one out."
            )
            continue
        cause, advice = f"It is {relation}, up to scale", ""
        if not sources and outcome.has_intercept and gram.centered(j, j):
            cause = "It varies only within its rounding"
            advice = f" To fit it, subtract {helpful_offset(gram, j)} from it."
        elif not sources:
            cause = "It is constant" if outcome.has_intercept else "It is all zeros"
        elif len(sources) > 1 and len(kept) == most_kept and j > kept[-1]:
            cause = f"{counted(gram.m, 'row')} can fix no more weights"
        result = "so the closed form gives it weight 0"
        lines.append(f"Dependent: {features[j]}. {cause}, {result}.{advice}")
    if idle := [features[j] for j in kept if best.w[j] == 0]:
        lines.append(f"No effect: {listed(idle)}. The best weight for this data is exactly 0.")
    return lines


def listed(names: list[str]) -> str:
    if len(names) > MOST_LISTED:
        names = [*names[:MOST_LISTED], f"{len(names) - MOST_LISTED:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def enough_digits(outcome: Outcome) -> int:
    """Six, or as many as keep the printed line true: with timestamps the terms nearly cancel."""
    for digits in range(USUAL_DIGITS, ALL_DIGITS):
        printed = [float(f"{value:.{digits}g}") for value in outcome.point]
        if outcome.has_diverged or distance(outcome.gram, printed, outcome.point) < PRINTING_ERROR:
            return digits
    return ALL_DIGITS


def equation(target: str, features: list[str], outcome: Outcome, digits: int) -> list[str]:
    factors = [f" * {name}" for name in features] + ([""] if outcome.has_intercept else [])
    first = f"{target} = {outcome.point[0]:.{digits}g}{factors[0]}"
    rest = [
        f"{'-' if value < 0 else '+'} {abs(value):.{digits}g}{name}"
        for value, name in zip(outcome.point[1:], factors[1:])
    ]
    line = " ".join([first, *rest])
    if len(line) <= LINE_WIDTH:
        return [line]
    return [first] + [f"{'':{len(target)}} {term}" for term in rest]


def comparison(features: list[str], outcome: Outcome, digits: int) -> list[str]:
    def cells(title: str, point: list[float]) -> list[str]:
        cost, r_squared = scores(outcome, point)
        share = "undefined" if r_squared is None else f"{r_squared:.6g}"
        return [title, *(f"{value:.{digits}g}" for value in point), f"{cost:.6g}", share]

    columns = []
    if outcome.run:
        title = "descent" if outcome.run.update == "simultaneous" else "sequential"
        columns.append(cells(title, outcome.point))
    if not outcome.run or outcome.point != outcome.best_point:
        columns.append(cells("closed form", outcome.best_point))
    labels = ["", *features, "intercept", f"cost ({outcome.convention})", "R²"]
    return aligned(labels, columns)


def compare_runs(features: list[str], outcomes: list[Outcome], digits: int) -> list[str]:
    best = best_of(outcomes)
    parameters = [*features, "intercept"] if len(features) <= MOST_FEATURES_SHOWN else []
    rows = [["", "alpha", "update", "steps", *parameters, "cost", "status"]]
    for outcome, run in runs_in(outcomes):
        mark = "*" if outcome is best else ""
        point = [f"{value:.{digits}g}" for value in outcome.point[: len(parameters)]]
        cost, status = f"{outcome.cost:.6g}", BRIEF_STATUSES[run.status]
        rows.append([mark, alpha_text(run), run.update, f"{run.steps:,}", *point, cost, status])
    widths = [max(map(len, column)) for column in zip(*rows)]
    lines = ["  ".join(map(str.rjust, row, widths)) for row in rows]
    reason = "which has the least cost"
    if best.has_diverged:
        reason = "though all of them diverged"
    elif any(outcome.has_diverged for outcome in outcomes):
        reason += " of those that did not diverge"
    return [*lines, f"The rest is about the run marked *, {reason}."]


def aligned(labels: Sequence[str], columns: Sequence[Sequence[str]]) -> list[str]:
    left, width = max(map(len, labels)), max(len(cell) for cells in columns for cell in cells)
    return [
        label.ljust(left) + "".join(f"   {cell:>{width}}" for cell in row)
        for label, *row in zip(labels, *columns)
    ]


def describe_closed_form(outcome: Outcome) -> list[str]:
    if not outcome.has_intercept:
        return ["The answer is the closed form's, through the origin. R² is measured from y = 0."]
    cause = [f"Descent would take too long: {outcome.too_slow}."] if outcome.too_slow else []
    return [*cause, "The answer is the closed form's."]


def describe_run(outcome: Outcome, run: Run) -> list[str]:
    name = "Gradient descent"
    if run.update == "sequential":
        name = "Sequential updates (not gradient descent)"
    on = f" on {run.scale} features" if run.scale else ""
    steps = counted(run.steps, "step") + (", taken in leaps," if outcome.is_in_leaps else "")
    lines = [f"{name}{on}: {steps} at alpha {run.alpha:.6g}, {STATUSES[run.status]}."]
    if outcome.point == outcome.best_point:
        lines.append("The closed form gives the same line, to the bit.")
    elif gap := distance(outcome.gram, outcome.point, outcome.best_point):
        lines.append(
            f"Its predictions are {gap:.2g} of y's standard deviation from the closed form's."
        )
    else:
        lines.append("Its predictions equal the closed form's exactly.")
    return lines


def describe_rate_limit(outcomes: list[Outcome]) -> list[str]:
    runs = [run for _, run in runs_in(outcomes)]
    limits = {run.rate_limit for run in runs if run.rate_limit is not None}  # all are the same
    whose = "gradient descent's " if any(run.update == "sequential" for run in runs) else ""
    return [f"On this data {whose}alpha must stay below {limit:.6g}." for limit in limits]


def describe_predictions(asked: Predicted, target: str, outcome: Outcome, digits: int) -> list[str]:
    shown = asked.table.used if len(asked.table.used) <= MOST_FEATURES_SHOWN else []
    lines, rows = ["line"], [[*(printable(column.name) for column in shown), target]]
    for line, cells, y in asked.answers(outcome.point):
        own = ["" if y is None else printable(c.cells_in([cells])[0].strip()) for c in shown]
        lines.append(str(line))
        rows.append([*own, "none" if y is None else f"{y:.{digits}g}"])
    table = aligned(lines, list(zip(*rows)))
    return ["Predictions:", *table, *describe_skipped(asked.table.skipped)]

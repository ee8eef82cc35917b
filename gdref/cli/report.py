"""The report of `gdref fit`, for people and for programs."""

from __future__ import annotations

from ..curvature import max_learning_rate
from ..host.text import counted, printable, to_json
from ..squared_error import cost_at
from .measures import distance
from .outcome import Outcome
from .table import Table

STATUSES = {
    "converged": "converged",
    "max_steps": "not converged: the steps ran out",
    "small_step": "not converged: the steps fell below --min-step short of the minimum",
    "diverged": "diverged",
}


def as_json(table: Table, outcome: Outcome) -> str:
    *features, target = (column.name for column in table.used)
    best = outcome.closed_form
    return to_json(
        {
            "target": target,
            "features": features,
            "left_out": [column.name for column in table.unused],
            "rows": table.rows,
            "dropped": table.dropped + table.totals_dropped,
            "w": outcome.point[:-1],
            "b": outcome.point[-1],
            "dependent": [features[j] for j in best.dependent],
            "cost": outcome.cost,
            "r_squared": outcome.r_squared,
            "method": outcome.method,
            "convention": outcome.convention,
            "update": outcome.update,
            "scale": outcome.scale,
            "alpha": outcome.alpha,
            "steps": outcome.steps,
            "status": outcome.status,
            "distance": outcome.distance,
            "closed_form": {"w": best.w, "b": best.b, "cost": least_cost(outcome)},
        }
    )


def as_text(table: Table, outcome: Outcome) -> str:
    *features, target = (printable(column.name) for column in table.used)
    digits = enough_digits(outcome)
    sections = [
        describe_table(table, target, [features[j] for j in outcome.closed_form.dependent]),
        equation(target, features, outcome.point, digits),
        comparison(features, outcome, digits),
        describe_run(outcome),
    ]
    return "\n\n".join("\n".join(lines) for lines in sections)


def describe_table(table: Table, target: str, dependent: list[str]) -> list[str]:
    rows = counted(table.rows, "row")
    if table.dropped:
        rows += f" ({table.dropped:,} dropped for a missing or unreadable cell)"
    if table.totals_dropped:
        rows += f" ({counted(table.totals_dropped, 'row')} of totals dropped)"
    if not table.layout.header_line:
        rows += " with no header"
    lines = [f"{rows}. Target: {target}."]
    reasons = {"numeric": "not chosen"}
    if table.unused:
        names = (f"{c.name} ({reasons.get(c.role, c.role)})" for c in table.unused)
        lines.append(f"Left out: {printable(', '.join(names))}.")
    units = [f"{c.name} in {''.join(c.format.unit)}" for c in table.used if any(c.format.unit)]
    if units:
        lines.append(f"Units: {printable(', '.join(units))}.")
    if dependent:
        lines.append(
            f"Dependent: {', '.join(dependent)}. The intercept and earlier columns reproduce"
            " these, so the closed form gives them weight 0."
        )
    return lines


def enough_digits(outcome: Outcome) -> int:
    """Six, or as many as keep the printed line true: with timestamps the terms nearly cancel."""
    for digits in range(6, 17):
        printed = [float(f"{value:.{digits}g}") for value in outcome.point]
        if outcome.status == "diverged" or distance(outcome.gram, printed, outcome.point) < 1e-3:
            return digits
    return 17


def equation(target: str, features: list[str], point: list[float], digits: int) -> list[str]:
    factors = [f" * {name}" for name in features] + [""]
    first = f"{target} = {point[0]:.{digits}g}{factors[0]}"
    rest = [
        f"{'-' if value < 0 else '+'} {abs(value):.{digits}g}{name}"
        for value, name in zip(point[1:], factors[1:])
    ]
    line = " ".join([first, *rest])
    return [line] if len(line) <= 100 else [first] + [f"{'':{len(target)}} {term}" for term in rest]


def least_cost(outcome: Outcome) -> float:
    """The closed form's cost in the run's convention."""
    best = outcome.closed_form
    return cost_at(outcome.gram, best.w + [best.b], outcome.convention)


def comparison(features: list[str], outcome: Outcome, digits: int) -> list[str]:
    def cells(title: str, point: list[float], cost: float, r_squared: float | None) -> list[str]:
        share = "undefined" if r_squared is None else f"{r_squared:.6g}"
        return [title, *(f"{value:.{digits}g}" for value in point), f"{cost:.6g}", share]

    best = outcome.closed_form
    columns = [cells("closed form", best.w + [best.b], least_cost(outcome), best.r_squared)]
    if outcome.method != "least-squares":
        title = "descent" if outcome.update == "simultaneous" else "sequential"
        columns.insert(0, cells(title, outcome.point, outcome.cost, outcome.r_squared))
    labels = ["", *features, "intercept", f"cost ({outcome.convention})", "R²"]
    left, width = max(map(len, labels)), max(len(cell) for cells in columns for cell in cells)
    return [
        label.ljust(left) + "".join(cell.rjust(width + 3) for cell in row)
        for label, *row in zip(labels, *columns)
    ]


def describe_run(outcome: Outcome) -> list[str]:
    if outcome.too_slow:
        return [
            f"Descent would take too long: {outcome.too_slow}.",
            "The answer is the closed form's.",
        ]
    if outcome.steps is None or outcome.status is None:
        return ["The answer is the closed form's."]
    name = "Gradient descent"
    if outcome.update == "sequential":
        name = "Sequential updates (not gradient descent)"
    scale = "z-score" if outcome.method == "fit" else outcome.scale
    on = f" on {scale} features" if scale else ""
    lines = [
        f"{name}{on}: {counted(outcome.steps, 'step')} at alpha {outcome.alpha:.6g},"
        f" {STATUSES[outcome.status]}."
    ]
    if outcome.distance:
        gap = f"{outcome.distance:.2g}"
        lines.append(f"Its predictions are {gap} of y's standard deviation from the closed form's.")
    else:
        lines.append("Its predictions equal the closed form's exactly.")
    if outcome.status != "converged" and outcome.descended and outcome.update == "simultaneous":
        limit = max_learning_rate(outcome.descended, convention=outcome.convention)
        lines.append(f"On this data alpha must stay below {limit:.6g}.")
    return lines

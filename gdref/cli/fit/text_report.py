"""The report of `gdref fit`, for people."""

from collections.abc import Sequence
from decimal import ROUND_DOWN, Context

from ..._precision import helpful_offset
from ...curvature import max_learning_rate
from ...host.text import counted, printable
from ..model.predictions import Predicted
from ..table.reader import Table
from .measures import distance
from .outcome import BRIEF_STATUSES, Outcome, Run, alpha_text, best_of, runs_in
from .redundancy import redundancies

STATUSES = {
    "converged": "converged",
    "max_steps": "not converged: the steps ran out",
    "small_step": "not converged: --min-step stopped it before it reached the minimum",
    "diverged": "diverged",
}
USUAL_DIGITS, ALL_DIGITS = 6, 17  # the latter tell any two floats apart
PRINTING_ERROR = 1e-3  # how far rounding may move the printed line, in y's standard deviations
LINE_WIDTH = 100
MOST_FEATURES_SHOWN = 4  # beside each prediction or run: more would not fit a terminal
MOST_LISTED = 10  # names in one sentence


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


def describe_table(table: Table, target: str) -> list[str]:
    headless = "" if table.source.header else " with no header"
    lines = [f"{counted(table.rows, 'row')}{headless}. Target: {target}."]
    lines += table.skipped.sentences()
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


def describe_weights(features: list[str], outcome: Outcome) -> list[str]:
    """Why a feature has weight 0, or a weight that means little."""
    lines = []
    best, gram = outcome.closed_form, outcome.gram
    kept = [j for j in range(gram.n) if j not in best.dependent]
    most_kept = gram.m - 1 if outcome.has_intercept else gram.m
    for j, sources, is_exact in redundancies(outcome.gram, outcome.has_intercept):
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
        cost, r_squared = outcome.scores(point)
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
    steps = counted(run.steps, "step")
    lines = [f"{name}{on}: {steps} at alpha {run.alpha:.6g}, {STATUSES[run.status]}."]
    if outcome.method == "fit" and run.steps > 1:
        lines.append("To save time, gdref worked out many of those steps at once.")
    if outcome.point == outcome.best_point:
        lines.append("The closed form gives the same line, to the bit.")
    elif gap := distance(outcome.gram, outcome.point, outcome.best_point):
        size = f"{gap:.2g} times y's standard deviation"
        lines.append(f"Its predictions typically differ from the closed form's by {size}.")
    else:
        lines.append("Its predictions equal the closed form's exactly.")
    return lines


def describe_rate_limit(outcomes: list[Outcome]) -> list[str]:
    """All the runs have the same limit, which is shown if the user chose α."""
    runs = [run for _, run in runs_in(outcomes)]
    if not runs or not runs[0].moments:
        return []
    limit = max_learning_rate(runs[0].moments, convention=outcomes[0].convention)
    data = "the scaled features" if runs[0].scale else "this data"
    if not limit:
        return [f"On {data} no alpha is small enough."]
    # The limit is known to nine digits. Round down from there, so that any lower alpha is safe.
    safe = float(Context(USUAL_DIGITS, ROUND_DOWN).create_decimal(f"{limit:.9g}"))
    if any(run.update == "sequential" for run in runs):
        return [
            f"On {data} gradient descent's alpha must stay below {safe:.6g}.",
            "Sequential updates have a different limit.",
        ]
    return [f"On {data} alpha must stay below {safe:.6g}."]


def describe_predictions(asked: Predicted, target: str, outcome: Outcome, digits: int) -> list[str]:
    shown = asked.table.used if len(asked.table.used) <= MOST_FEATURES_SHOWN else []
    lines, rows = ["line"], [[*(printable(column.name) for column in shown), target]]
    for line, cells, y in asked.answers(outcome.point):
        own = ["" if y is None else printable(c.cells_in([cells])[0].strip()) for c in shown]
        lines.append(str(line))
        rows.append([*own, "none" if y is None else f"{y:.{digits}g}"])
    table = aligned(lines, list(zip(*rows)))
    return ["Predictions:", *table, *asked.table.skipped.sentences()]

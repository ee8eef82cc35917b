"""`gdref fit`: read a table once, fit it, and report."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from fractions import Fraction

from .. import scaling
from .._inputs import as_exact
from ..closed_form import least_squares
from ..descent import run as run_descent
from ..errors import InvalidInput, NotConverged, PrecisionLost
from ..fitting import fit, path
from ..host.text import printable
from ..moments import Moments, gram_of, moments_of
from ..records import Solution
from ..squared_error import cost_at, r_squared_at
from .measures import distance
from .outcome import Outcome
from .progress import Progress
from .report import as_json, as_text
from .table import Table

DESCENT_OPTIONS = ("convention", "update", "min_step", "scale", "trace")
MAX_DOTS = 1000


def run(options: Namespace) -> int:
    check_options(options)
    with Progress(wanted=not options.trace) as progress:
        table, moments, kept = read(options, progress)
        progress.describe = lambda: "solving"
        try:
            if options.alpha is None:
                outcome = fit_safely(moments, options, progress)
            else:
                outcome = descend_as_told(moments, kept, table, options, progress)
        except PrecisionLost as lost:
            name = table.used[-1 if lost.column is None else lost.column].name
            advice = f"subtract {lost.offset} from" if lost.offset else "rescale or leave out"
            raise PrecisionLost(
                f"floats cannot hold this line: {advice} column {name!r}, and fit again"
            ) from None
    print((as_json if options.json else as_text)(table, outcome))
    if options.plot:
        from .plots import fit_figure

        names = [column.name for column in table.used]
        dots = [
            [as_exact(x, "").round() for x in row] for row in kept[:: len(kept) // MAX_DOTS + 1]
        ]
        fit_figure(names, dots, outcome).save(options.plot)
    return int(outcome.status == "diverged")


def check_options(options: Namespace) -> None:
    if (options.alpha is None) != (options.steps is None):
        raise InvalidInput("--alpha and --steps go together")
    if options.alpha is not None and options.method:
        raise InvalidInput(f"--method {options.method} takes no --alpha or --steps")
    for name in DESCENT_OPTIONS:
        if options.alpha is None and getattr(options, name):
            raise InvalidInput(f"--{name.replace('_', '-')} needs --alpha and --steps")
    if options.plot and os.path.realpath(options.plot) == os.path.realpath(options.file):
        raise InvalidInput("--plot would overwrite the table")
    if options.plot and not options.plot.lower().endswith(".svg"):
        raise InvalidInput(f"--plot writes SVG, so name the file .svg, not {options.plot!r}")


def read(options: Namespace, progress: Progress) -> tuple[Table, Moments, list[list[Fraction]]]:
    """The moments, and the rows that are needed: all to scale them, or an even sample to plot."""
    moments, stride = Moments(), 1
    kept: list[list[Fraction]] = []
    source = 0 if options.file == "-" else options.file
    try:
        with open(source, encoding=options.encoding, newline="") as file:
            table = Table(file, options)
            progress.describe = lambda: f"reading: {table.rows:,} rows"
            for columns in table:
                start = -moments.rows % stride
                moments += moments_of(columns)
                if options.scale or options.plot:
                    for i in range(start, len(columns[0]), stride):
                        kept.append([Fraction(x.tops[i], x.bottom) for x in columns])
                while len(kept) > MAX_DOTS and not options.scale:
                    kept, stride = kept[::2], 2 * stride
    except UnicodeError as error:
        raise InvalidInput(
            f"cannot read {options.file} as text: {error}."
            " Give its --encoding, such as cp1252 or utf-16. Save a workbook as CSV first"
        ) from None
    return table, moments, kept


def fit_safely(moments: Moments, options: Namespace, progress: Progress) -> Outcome:
    gram, best = gram_of(moments), least_squares(moments)
    outcome = Outcome("least-squares", gram, best.w + [best.b], best.cost, best.r_squared, best)
    if options.method == "least-squares":
        return outcome

    progress.describe = lambda: "descending"
    try:
        result = fit(moments)
    except NotConverged as refusal:
        outcome.too_slow = f"the scaled condition number is about {refusal.condition_number:.3g}"
        return outcome
    outcome.method, outcome.status = "fit", "converged"
    outcome.point = result.w + [result.b]
    outcome.cost, outcome.r_squared, outcome.alpha = result.cost, result.r_squared, result.alpha
    outcome.distance = distance(gram, outcome.point, best.w + [best.b])
    if options.plot:
        outcome.path = [*path(gram), (result.steps, outcome.point)]
    return outcome


def descend_as_told(
    moments: Moments,
    rows: list[list[Fraction]],
    table: Table,
    options: Namespace,
    progress: Progress,
) -> Outcome:
    # Scaling lets descent reach a line that floats may then be unable to hold.
    best = least_squares(moments) if options.scale else closed_form(moments)
    outcome = Outcome("descend", gram_of(moments), [], 0.0, None, best)
    if options.scale:
        xs = [row[:-1] for row in rows]
        scaler = getattr(scaling, options.scale.replace("-", "_"))(xs)
        moments = Moments(scaler.transform(xs), [row[-1] for row in rows])
    gram = gram_of(moments)
    outcome.alpha, outcome.scale = options.alpha, options.scale
    outcome.convention = options.convention or "half_mse"
    outcome.update = options.update or "simultaneous"
    trace = sys.stderr if options.json else sys.stdout

    def watch(step: int, point: list[float]) -> None:
        outcome.steps = step
        if options.plot and outcome.is_due(step):
            outcome.path.append((step, point))
        if options.trace:
            print(step, cost_at(gram, point, outcome.convention), *point, sep="\t", file=trace)

    if options.trace:
        weights = [f"w[{printable(column.name)}]" for column in table.used[:-1]]
        print("step", "cost", *weights, "b", sep="\t", file=trace)
    watch(0, [0.0] * (gram.n + 1))
    progress.describe = lambda: f"descending: step {outcome.steps:,} of {options.steps:,}"
    result = run_descent(
        gram,
        start=[0.0] * (gram.n + 1),
        alpha=options.alpha,
        steps=options.steps,
        convention=outcome.convention,
        update=outcome.update,
        min_step=options.min_step or 0.0,
        after_step=watch if options.trace or options.plot or progress.shown else None,
    )
    if options.trace:
        print(file=trace)
    point = result.w + [result.b]
    w, b = scaler.unscale(result.w, result.b) if options.scale else (result.w, result.b)
    outcome.point = w + [b]
    outcome.cost = cost_at(outcome.gram, outcome.point, outcome.convention)
    outcome.r_squared = r_squared_at(outcome.gram, outcome.point)
    outcome.steps, outcome.status = result.steps, result.status
    outcome.distance = distance(outcome.gram, outcome.point, best.w + [best.b])
    outcome.path.append((result.steps, point))
    outcome.descended = moments
    return outcome


def closed_form(moments: Moments) -> Solution:
    """The minimum, to compare a descent with. The descent is wanted even if this one is lost."""
    try:
        return least_squares(moments)
    except PrecisionLost as lost:
        assert isinstance(lost.result, Solution)
        return lost.result

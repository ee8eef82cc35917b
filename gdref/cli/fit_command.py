"""`gdref fit`: read a table once, fit it, and report."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from ..errors import InvalidInput, PrecisionLost
from ..host.files import check_writable
from ..host.text import counted, printable
from ..moments import Moments, moments_of
from .fit.columns import WholeColumns
from .fit.json_report import as_json
from .fit.methods import Follower, Settings, by_closed_form, by_descent, by_fit
from .fit.outcome import Outcome, best_of
from .fit.text_report import as_text, listed
from .model.predictions import Predicted, queries_in, table_to_predict
from .model.saved import inputs_of
from .plot.sampling import RowSample
from .progress import Progress
from .table.opening import STANDARD_INPUT, open_table, source_of
from .table.options import Options, Refusal
from .table.reader import Table, table_to_fit
lazy from .plot.panels import fit_figure  # which takes a while to import

DESCENT_OPTIONS = ("start", "convention", "update", "min_step", "scale", "trace")
# These apply to --predict too. The other options describe the fitted table alone.
SHARED_OPTIONS = ("--drop-missing", "--missing", "--decimal", "--date-format", "--comments")


def run(options: Namespace) -> int:
    check_options(options)
    if options.plot:
        check_plot_path(options.plot, [name for name in (options.file, options.predict) if name])
    dots = RowSample() if options.plot else None
    with Progress(wanted=not options.trace) as progress:
        with open_table(options.file, options, table_to_fit) as table:
            progress.describe = lambda: f"reading: {table.rows:,} rows"
            moments, columns = read(table, dots, keeps_columns=bool(options.scale))
        queries = queries_for(table, options)
        progress.describe = lambda: "solving"
        try:
            outcomes = solve(table, moments, columns, options, progress)
        except PrecisionLost as lost:
            raise naming_the_column(lost, table) from None
    print((as_json if options.json else as_text)(table, outcomes, queries))
    if dots:  # after the report, which a full disk must not lose
        draw(table, dots, outcomes, options)
    return 1 if best_of(outcomes).has_diverged else 0


def draw(table: Table, dots: RowSample, outcomes: list[Outcome], options: Namespace) -> None:
    source = "standard input" if options.file == STANDARD_INPUT else os.path.basename(options.file)
    try:
        fit_figure(source, table.labels(), dots.rows(), outcomes).save(options.plot)
    except OSError as error:
        raise cannot_write(options.plot, error) from None


def cannot_write(path: str, error: OSError) -> InvalidInput:
    return InvalidInput(f"--plot cannot write {path}: {error.strerror}")


def check_options(options: Namespace) -> None:
    descends = options.alpha is not None
    if descends != (options.steps is not None):
        raise InvalidInput("--alpha and --steps go together")
    if descends and options.method:
        raise InvalidInput(f"--method {options.method} takes no --alpha or --steps")
    if options.no_intercept and (descends or options.method == "fit"):
        raise InvalidInput("--no-intercept uses the closed form, so it cannot go with a descent")
    for name in DESCENT_OPTIONS:
        if not descends and getattr(options, name):
            raise InvalidInput(f"--{name.replace('_', '-')} needs --alpha and --steps")
    if options.file == options.predict == STANDARD_INPUT:
        raise InvalidInput("the table and --predict cannot both be standard input")


def check_plot_path(path: str, inputs: list[str]) -> None:
    """Fail now, and not after a long run. The file is left as it was."""
    if not path.lower().endswith(".svg"):
        raise InvalidInput(f"--plot writes SVG, so name the file .svg, not {path!r}")
    exists = os.path.exists(path)
    for name in inputs:
        if exists and os.path.samestat(os.stat(path), os.stat(source_of(name))):
            raise InvalidInput("--plot would overwrite the table")
    try:
        check_writable(path)
    except OSError as error:
        raise cannot_write(path, error) from None


def read(table: Table, dots: RowSample | None, keeps_columns: bool) -> tuple[Moments, WholeColumns]:
    moments, whole = Moments(), WholeColumns(len(table.used))
    for columns in filter(None, (batch.values for batch in table)):
        moments += moments_of(columns)
        if dots:
            dots.offer(columns)
        if keeps_columns:
            whole.extend(columns)
    return moments, whole


def queries_for(table: Table, options: Namespace) -> Predicted | None:
    """They are read before the fit, so that a bad one is refused early."""
    if not options.predict:
        return None

    def reader(lines: Iterable[str], given: Options) -> Table:
        own = replace(given, separator=None, header=None, first_line=None, last_line=None)
        return table_to_predict(inputs_of(table), lines, replace(own, totals=None))

    try:
        with open_table(options.predict, options, reader, SHARED_OPTIONS) as asked:
            return Predicted(asked, list(queries_in(asked)))
    except InvalidInput as error:
        raise Refusal.of(error, "--predict") from None


def solve(
    table: Table,
    moments: Moments,
    columns: WholeColumns,
    options: Namespace,
    progress: Progress,
) -> list[Outcome]:
    if options.method == "least-squares" or options.no_intercept:
        return [by_closed_form(moments, has_intercept=not options.no_intercept)]
    if options.alpha is None:
        return [by_fit(moments, wants_path=bool(options.plot))]

    features = [printable(column.name) for column in table.used[:-1]]
    settings = settings_in(options, features)
    trace = partial(print, sep="\t", file=sys.stderr if options.json else sys.stdout)
    follower = Follower(
        settings,
        shows_progress=progress.shown,
        wants_path=bool(options.plot),
        trace=trace if options.trace else None,
    )
    progress.describe = follower.describe
    if options.trace:
        label = ["alpha", "update"] if len(settings.runs) > 1 else []
        trace(*label, "step", "cost", *(f"w[{name}]" for name in features), "b")
    outcomes = by_descent(moments, columns, settings, follower)
    if options.trace:
        trace()
    return outcomes


def settings_in(options: Namespace, features: list[str]) -> Settings:
    if options.start and len(options.start) != len(features) + 1:
        raise InvalidInput(
            f"--start has {counted(len(options.start), 'number')}, and needs {len(features) + 1}:"
            f" a weight for {listed(features)}, and then the intercept"
        )
    return Settings(
        alphas=options.alpha,
        updates=options.update or ["simultaneous"],
        steps=options.steps,
        start=options.start and [value or 0.0 for value in options.start],  # never −0.0 [ROUND-1]
        convention=options.convention or "half_mse",
        min_step=options.min_step or 0.0,
        scale=options.scale,
    )


def naming_the_column(lost: PrecisionLost, table: Table) -> PrecisionLost:
    name = table.used[-1 if lost.column is None else lost.column].name
    advice = f"subtract {lost.offset} from" if lost.offset else "rescale or leave out"
    return PrecisionLost(f"floats cannot hold this line: {advice} column {name!r}, and fit again")

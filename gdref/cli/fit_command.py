"""`gdref fit`: read a table once, fit it, and report."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import partial
from typing import TextIO

from ..errors import InvalidInput, PrecisionLost
from ..host.text import printable
from ..moments import Moments, moments_of
from .methods import Follower, Settings, by_closed_form, by_descent, by_fit
from .outcome import Outcome
from .predictions import Queries, read_queries
from .progress import Progress
from .report import as_json, as_text
from .sampling import RowSample, exact_rows
from .table.options import Options
from .table.reader import Table, table_to_fit

DESCENT_OPTIONS = ("convention", "update", "min_step", "scale", "trace")
STANDARD_INPUT = "-"


def run(options: Namespace) -> int:
    check_options(options)
    if options.plot:
        check_plot_path(options.plot, [name for name in (options.file, options.predict) if name])
    dots = RowSample() if options.plot else None
    with Progress(wanted=not options.trace) as progress:
        with opened(options.file, options.encoding) as file:
            table = table_to_fit(file, table_options(options))
            progress.describe = lambda: f"reading: {table.rows:,} rows"
            moments, rows = read(table, dots, keeps_rows=bool(options.scale))
        queries = queries_for(table, options)
        progress.describe = lambda: "solving"
        try:
            outcome = solve(table, moments, rows, options, progress)
        except PrecisionLost as lost:
            raise naming_the_column(lost, table) from None
    if dots:
        from .plots import fit_figure  # which takes a while to import

        source = (
            "standard input" if options.file == STANDARD_INPUT else os.path.basename(options.file)
        )
        fit_figure(source, table.labels(), dots.rows(), outcome).save(options.plot)
    print((as_json if options.json else as_text)(table, outcome, queries))
    return 1 if outcome.has_diverged else 0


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
        open(path, "ab").close()
    except OSError as error:
        raise InvalidInput(f"--plot cannot write {path}: {error.strerror}") from None
    if not exists:
        os.remove(os.path.realpath(path))


def source_of(name: str) -> str | int:
    """A path, or standard input's file descriptor."""
    return 0 if name == STANDARD_INPUT else name


@contextmanager
def opened(name: str, encoding: str) -> Iterator[TextIO]:
    try:
        with open(source_of(name), encoding=encoding, newline="") as file:
            yield file
    except UnicodeError as error:
        raise InvalidInput(
            f"cannot read {name} as text: {error}."
            " Give its --encoding, such as cp1252 or utf-16. Save a workbook as CSV first"
        ) from None


def table_options(options: Namespace) -> Options:
    first_line, last_line = options.lines
    return Options(
        target=options.target,
        features=options.features,
        drop_missing=options.drop_missing,
        separator=options.separator,
        decimal_mark={"point": ".", "comma": ",", None: None}[options.decimal],
        date_format=options.date_format,
        header=options.header,
        first_line=first_line,
        last_line=last_line,
        totals=options.totals,
        comments=options.comments,
    )


def read(
    table: Table, dots: RowSample | None, keeps_rows: bool
) -> tuple[Moments, list[list[Fraction]]]:
    moments, rows = Moments(), []
    for _, columns in table:
        moments += moments_of(columns)
        if dots:
            dots.offer(columns)
        if keeps_rows:
            rows += exact_rows(columns)
    return moments, rows


def queries_for(table: Table, options: Namespace) -> Queries | None:
    if not options.predict:
        return None
    with opened(options.predict, options.encoding) as file:
        return read_queries(file, table)


def solve(
    table: Table,
    moments: Moments,
    rows: list[list[Fraction]],
    options: Namespace,
    progress: Progress,
) -> Outcome:
    if options.method == "least-squares" or options.no_intercept:
        return by_closed_form(moments, has_intercept=not options.no_intercept)
    if options.alpha is None:
        return by_fit(moments, wants_path=bool(options.plot))

    settings = Settings(
        alpha=options.alpha,
        steps=options.steps,
        convention=options.convention or "half_mse",
        update=options.update or "simultaneous",
        min_step=options.min_step or 0.0,
        scale=options.scale,
    )
    trace = partial(print, sep="\t", file=sys.stderr if options.json else sys.stdout)
    follower = Follower(wants_path=bool(options.plot), trace=trace if options.trace else None)
    progress.describe = lambda: f"descending: step {follower.step:,} of {settings.steps:,}"
    if options.trace:
        trace("step", "cost", *(f"w[{printable(column.name)}]" for column in table.used[:-1]), "b")
    is_followed = options.trace or options.plot or progress.shown
    outcome = by_descent(moments, rows, settings, follower if is_followed else None)
    if options.trace:
        trace()
    return outcome


def naming_the_column(lost: PrecisionLost, table: Table) -> PrecisionLost:
    name = table.used[-1 if lost.column is None else lost.column].name
    advice = f"subtract {lost.offset} from" if lost.offset else "rescale or leave out"
    return PrecisionLost(f"floats cannot hold this line: {advice} column {name!r}, and fit again")

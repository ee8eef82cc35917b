"""Stream the chosen columns of a table, a batch of rows at a time."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from ..._columns import Column as Values
from ...errors import InvalidInput
from .columns import Column, choose_columns, find_column, format_of, formats_of, with_times_joined
from .formats import Dates, Format, Numbers
from .options import Options
from .rows import Row
from .sieve import Sieve
from .source import Source
from .summaries import LAST_ROWS, Summaries

BATCH = 512  # rows: enough to be quick, and few to hold
FEWEST_COLUMNS = 2  # a feature and the target


class Table:
    """Iterating gives batches: the rows, and the values of each used column."""

    def __init__(self, source: Source, used: list[Column], formats: list[Format]) -> None:
        self.source, self.used, self.formats = source, used, formats
        self.sieve = Sieve(source, used, formats)
        self.unused, self.skipped = self.sieve.unused, source.skipped
        self.summaries = Summaries(source, list(zip(used, formats)), self.unused)
        self.rows = 0

    def __iter__(self) -> Iterator[tuple[list[Row], list[Values]]]:
        held: list[Row] = []  # the last rows are judged apart, as they may sum up the others
        while more := list(islice(self.source.rows, BATCH)):
            rows = held + self.sieve.data_in(more)
            held = rows[-LAST_ROWS:]
            yield from self.batch_of(rows[:-LAST_ROWS])
        self.sieve.finish()
        yield from self.batch_of(self.summaries.without_last(held))
        if not self.rows:
            raise InvalidInput("no row has a number in every used column")
        self.summaries.check_first()

    def batch_of(self, rows: list[Row]) -> Iterator[tuple[list[Row], list[Values]]]:
        rows = self.summaries.without_totals(rows)
        if rows:
            cells = [cells for _, cells in rows]
            values = [form.values(c.cells_in(cells)) for c, form in zip(self.used, self.formats)]
            self.summaries.include(rows, values)
            self.rows += len(rows)
            yield rows, values

    def origins(self) -> dict[str, str]:
        """The moment from which each used column of dates counts its days."""
        pairs = zip(self.used, self.formats)
        return {column.name: form.origin for column, form in pairs if isinstance(form, Dates)}

    def labels(self) -> list[str]:
        """The used columns' names, with what their numbers count if that is not plain."""
        since = {name: f" (days since {origin})" for name, origin in self.origins().items()}
        return [column.name + since.get(column.name, "") for column in self.used]


def table_to_fit(file: TextIO, options: Options) -> Table:
    """The used columns are the features, and then the target."""
    source = Source(file, options, FEWEST_COLUMNS)
    used = choose_columns(source.columns, options)
    return Table(source, used, formats_of(used, source.separator, options))


def table_to_predict(file: TextIO, fitted: Table) -> Table:
    """The used columns have the names of the fitted table's features, and mean the same."""
    given, features = fitted.source.options, fitted.used[:-1]
    names = [
        column.name
        for feature in features
        for column in fitted.source.columns[feature.index :][: 2 if feature.has_time_beside else 1]
    ]
    options = Options(
        features=",".join(names),
        drop_missing=given.drop_missing,
        decimal_mark=given.decimal_mark,
        date_format=given.date_format if fitted.origins() else None,
        totals="keep",
        comments=given.comments,
    )
    source = Source(file, options, min(len(names), FEWEST_COLUMNS))
    used = with_times_joined([find_column(source.columns, name, by_number=False) for name in names])
    formats = [format_of(column, source.separator, options) for column in used]
    for column, form, feature, model in zip(used, formats, features, fitted.formats):
        if column.kind not in (feature.kind, feature.kind._replace(prefix="", suffix="")):
            here, there = (f"{c.kind.name} {c.kind.unit}".strip() for c in (column, feature))
            raise InvalidInput(f"column {column.name!r} is {here}, but was fitted as {there}")
        if isinstance(form, Dates) and isinstance(model, Dates):
            form.origin = model.origin
        if isinstance(form, Numbers) and isinstance(model, Numbers):
            form.mark = form.mark or model.mark
    return Table(source, used, formats)

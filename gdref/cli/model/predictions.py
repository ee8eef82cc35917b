"""Apply a fitted line to the rows of another table, for `gdref predict` and `--predict`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import reduce
from math import isfinite
from operator import add, itemgetter
from typing import NamedTuple

from ...errors import InvalidInput
from ...exact import from_float
from ..table.cells import DAY, NUMBER, TEXT, TIME
from ..table.columns import UNNAMED, Column, find_column, formats_of, named, set_mark
from ..table.formats import Dates, Format, Numbers, Unreadable
from ..table.header import are_units
from ..table.options import Options
from ..table.reader import FEWEST_COLUMNS, Table
from ..table.rows import Batch, Row, cell_at, trimmed
from ..table.sieve import CAPTION, DECLARED, Sieve
from ..table.source import Source
from .saved import Feature, Inputs

Answer = tuple[int, list[str], float | None]  # a row's line, its cells and its prediction


class Queries(NamedTuple):
    """Some rows to predict, and those among them that have no numbers."""

    batch: Batch
    gaps: list[Row]

    def answers(self, point: list[float]) -> list[Answer]:
        lines, table, columns = self.batch
        ys: Iterable[float | None] = [None] * len(lines)
        if lines and all(map(isfinite, point)):
            *w, b = map(from_float, point)
            ys = (reduce(add, (x * weight for x, weight in zip(columns, w))) + b).round()
        answers: list[Answer] = list(zip(lines, table, ys))
        answers += [(line, cells, None) for line, cells in self.gaps]
        return sorted(answers, key=itemgetter(0)) if self.gaps else answers


class Predicted(NamedTuple):
    """The table of --predict, and all its rows."""

    table: Table
    queries: list[Queries]

    def answers(self, point: list[float]) -> list[Answer]:
        return [answer for queries in self.queries for answer in queries.answers(point)]


class QuerySieve(Sieve):
    """Among rows to predict, one that has no numbers keeps its place."""

    def __init__(
        self, source: Source, used: list[Column], formats: list[Format], target: str
    ) -> None:
        super().__init__(source, used, formats)
        self.targets = [column for column in named(self.unused, target) if column.kind.is_value]
        self.gaps: list[Row] = []
        self.last_gap_line = 0
        self.note_rows: list[Row] = []  # gaps too, if data follows them

    def is_note(self, row: Row) -> bool:
        """A row with only a name is a note in a fit. Here it must keep its place among the rows."""
        line, cells = row
        # A row of units with an empty first cell may give units only for the other columns.
        own = [cell_at(cells, column.index) for column in self.used] if cells[0] else cells
        if not self.last_data_line and are_units([cell for cell in own if cell != "-"]):
            return True
        if self.last_data_line:
            is_full = len(trimmed(cells)) == len(self.columns) > 1 and self.source.separator != " "
            is_apart = line > max(self.last_data_line, self.last_gap_line) + 1
            is_outside = is_apart and not is_full
        else:
            is_outside = not self.headings
        is_alone = len(trimmed(cells)) == 1 < len(self.columns) and self.columns[0].kind != TEXT
        is_prose = is_alone or CAPTION.match(" ".join(cells[:2]))
        return bool(is_outside or is_prose) and super().is_note(row)

    def set_aside(self, row: Row, problem: str, follows_gap: bool) -> None:
        line, cells = row
        super().set_aside(row, problem, follows_gap)
        is_markdown_rule = self.source.separator == "|" and not self.last_data_line
        is_empty = set(trimmed(cells)) <= ({""} if is_markdown_rule else {"", "-"})
        if is_empty and self.options.drop_missing and not self.notes:
            self.last_gap_line = line
        if is_empty or line in self.notes[-1:]:
            (self.note_rows if self.notes else self.gaps).append(row)

    def drop(self, row: Row, problem: str) -> None:
        super().drop(row, DECLARED if self.would_be_skipped_by_a_fit(row) else problem)
        self.gaps.append(row)
        self.last_gap_line = row[0]

    def would_be_skipped_by_a_fit(self, row: Row) -> bool:
        """A table that can be fitted can be predicted too, with its notes and its totals."""
        _, cells = row
        fitted = self.used + self.targets
        return bool(self.targets) and (self.has_label(cells) or self.is_prose(cells, fitted))

    def drop_notes(self) -> None:
        super().drop_notes()
        self.gaps += self.note_rows
        self.note_rows.clear()


def queries_in(table: Table) -> Iterator[Queries]:
    """Every row, in order.

    The table looks for missing-value codes once it has seen whole columns. The latest batch waits
    for that, so a short table that is refused prints nothing.
    """
    assert isinstance(table.sieve, QuerySieve)
    gaps = table.sieve.gaps
    waiting: list[Queries] = []
    for batch in table:
        yield from waiting
        count = len(gaps)
        if table.source.options.totals == "drop":  # the table reads ahead, so later gaps must wait
            count = sum(line < batch.lines[-1] for line, _ in gaps) if batch.lines else 0
        waiting = [Queries(batch, gaps[:count])]
        del gaps[:count]
    yield from [*waiting, Queries(Batch([], []), gaps)]


def table_to_predict(inputs: Inputs, lines: Iterable[str], options: Options) -> Table:
    """The used columns have the names of the fitted features, and mean the same."""
    features = inputs.features
    names = [name for each in features for name in (each.name, each.time_column) if name]
    has_dates = any(feature.origin for feature in features)
    options = replace(
        options,
        features=",".join(names),
        date_format=(options.date_format or inputs.date_format) if has_dates else None,
        missing=options.missing + inputs.missing,
        totals=options.totals or "keep",
    )
    # After a fit on decimal commas, `4,75` must not be split just to give a `column 2`.
    has_commas = "," in (inputs.decimal_mark, options.decimal_mark)
    others = [inputs.target, *inputs.left_out]
    known = names + [name for name in others if not (has_commas and UNNAMED.fullmatch(name))]
    source = Source(lines, options, min(len(names), FEWEST_COLUMNS), known)
    used = [column_for(feature, source, inputs) for feature in features]
    if len({column.index for column in used}) < len(used):
        raise InvalidInput(f"the features {names} need a column each")
    formats = formats_of(used, source.separator, options)
    if source.decimal_mark() == inputs.decimal_mark:
        set_mark(formats, inputs.decimal_mark)
    for feature, column, form in zip(features, used, formats):
        if isinstance(form, Dates):
            count_days_as_fitted(form, feature, column, inputs)
        elif isinstance(form, Numbers) and inputs.decimal_mark == ",":
            form.expects_comma = True
    return Table(QuerySieve(source, used, formats, inputs.target))


def column_for(feature: Feature, source: Source, inputs: Inputs) -> Column:
    column = find_column(source.columns, feature.name, by_number=False)
    fitted = feature.kind
    if not fitted:  # 0.2.0 recorded only which features count days
        is_alike = (column.kind in (DAY, TIME)) == bool(feature.origin)
        fitted = column.kind if is_alike else DAY if feature.origin else NUMBER
    is_digits = fitted == DAY and column.kind == NUMBER and source.options.date_format
    if is_digits or not column.kind.is_value:
        column = replace(column, kind=fitted)
    if column.kind not in (fitted, fitted._replace(prefix="", suffix="")):
        here, there = (f"{kind.name} {kind.unit}".strip() for kind in (column.kind, fitted))
        raise InvalidInput(f"column {column.name!r} is {here}, but was fitted as {there}")
    if feature.time_column:
        return column.with_time(find_column(source.columns, feature.time_column, by_number=False))
    if fitted != DAY or ":" not in (feature.origin or "") or ":" in "".join(column.sample):
        return column
    # The fitted dates had times. Here they may be in a column that the model does not name.
    taken = [*inputs.left_out, *(other.name for other in inputs.features)]
    times = [other for other in source.columns if other.kind == TIME and other.name not in taken]
    if len(times) > 1:
        raise InvalidInput(f"several columns could hold the times of {column.name!r}")
    return column.with_time(times[0]) if times else column


def count_days_as_fitted(form: Dates, feature: Feature, column: Column, inputs: Inputs) -> None:
    """The origin is in the fitted table's format, which this table need not have."""
    origin = feature.origin or ""
    earliest = feature.earliest or origin
    date_format = inputs.date_format if feature.kind else form.date_format
    fitted = Dates(date_format, feature.kind or column.kind, [origin])
    if not {form.unit, fitted.unit} <= {"century", "year"} and form.unit != fitted.unit:
        raise InvalidInput(f"column {column.name!r} must have the same parts as {origin!r}")
    if feature.is_leap_year is not None:
        form.is_leap_year = feature.is_leap_year
    fitted.is_leap_year = form.is_leap_year
    try:
        form.start = fitted.read(origin)
        form.earliest_fitted = fitted.read(earliest), earliest
    except Unreadable, InvalidInput:
        cure = "The model is damaged" if feature.kind else "Give the --date-format that was fitted"
        raise InvalidInput(f"the model's first date, {origin!r}, cannot be read. {cure}") from None
    form.origin, form.has_zone = origin, fitted.has_zone

"""Stream the chosen columns of a table, a batch of rows at a time."""

from __future__ import annotations

import re
import unicodedata
from argparse import Namespace
from collections.abc import Iterator
from itertools import chain, islice
from typing import NoReturn, TextIO

from .._columns import Column as Numbers, as_column
from .._inputs import BATCH, as_exact
from ..errors import InvalidInput
from .cells import Ambiguous, is_number, readings
from .layout import Column, find_layout
from .rows import Row, is_filler, split, trimmed

MAX_LINE = 1_000_000  # characters
SAMPLE_LINES, SAMPLE_CHARACTERS = 1000, 200_000
TOTAL = re.compile(
    r"^\W*(?:(?:sub-?)?total[se]?\b|(?:sum|summe|gesamt)\W*$)|\b(?:sub)?totals?\W*$",
    re.IGNORECASE | re.MULTILINE,
)


class Table:
    """Iterating gives batches, as columns: the features and then the target."""

    def __init__(self, file: TextIO, options: Namespace) -> None:
        self.options = options
        self.rows = self.dropped = self.totals_dropped = 0
        lines = read_lines(file)
        sample, size = [], 0
        for line in lines:
            sample.append(line)
            size += len(line)
            if len(sample) >= SAMPLE_LINES or size > SAMPLE_CHARACTERS and len(sample) >= 5:
                break
        self.layout = find_layout(sample, options)
        self.source = split(chain(sample, lines), self.layout.separator)
        self.used = choose_columns(self.layout.columns, options.target, options.features)
        chosen = set(self.used)
        self.unused = [column for column in self.layout.columns if column not in chosen]
        self.sums = [0.0] * len(self.used)

    def __iter__(self) -> Iterator[list[Numbers]]:
        first = self.layout.first_line
        rows = (row for row in self.source if row[0] >= first and not is_filler(row[1]))
        held = list(islice(rows, 1))  # the last row is judged apart, as it may hold totals
        while more := list(islice(rows, BATCH)):
            *batch, last = held + more
            held = [last]
            yield from self.read(batch)
        if self.is_last_total(held[0]):
            self.totals_dropped += 1
        else:
            yield from self.read(held)
        if not self.rows:
            raise InvalidInput("no row has a number in every used column")

    def read(self, rows: list[Row]) -> Iterator[list[Numbers]]:
        columns = self.read_quickly([cells for _, cells in rows])
        if not columns:
            values = [row for row in map(self.read_row, rows) if row]
            columns = [as_column(cells, "") for cells in zip(*values)]
        if columns:
            self.rows += len(columns[0])
            self.sums = [
                total + (x.mean() * len(x)).round() for total, x in zip(self.sums, columns)
            ]
            yield columns

    def read_quickly(self, rows: list[list[str]]) -> list[Numbers] | None:
        """The columns of rows that hold no surprise."""
        width = len(self.layout.columns)
        cells = list(zip(*rows))
        if len(set(map(len, rows))) > 1 or len(cells) < width or any(map(any, cells[width:])):
            return None
        for column in self.unused:
            text = "\n".join(cells[column.index])
            if TOTAL.search(text) or column.role == "empty" and re.search(r"\d", text):
                return None
        columns = [column.format.read_plain(cells[column.index]) for column in self.used]
        return None if None in columns else [column for column in columns if column]

    def read_row(self, row: Row) -> list[object] | None:
        line, cells = row
        width = len(self.layout.columns)
        if self.is_labelled_total(cells) and self.drops_total(line, "is labelled as a total"):
            self.totals_dropped += 1
            return None
        if len(cells) < width or len(trimmed(cells)) > width:
            # A short row is safe only if it lacks just text: a shift would then show as a bad cell.
            lacking = self.layout.columns[len(cells) :]
            if not lacking or any(c in self.used or c.role == "numeric" for c in lacking):
                return self.reject(f"line {line} has {len(cells)} cells, not {width}")
        for column in self.unused if self.options.features is None else ():
            if column.role == "empty" and any(map(is_number, cells[column.index :][:1])):
                raise InvalidInput(
                    f"line {line}, column {column.name!r} has a number, but the column's first"
                    " cells are missing. Choose the columns with --target and --features"
                )
        values: list[object] = []
        for column in self.used:
            cell = cells[column.index].strip()
            place = f"line {line}, column {column.name!r}"
            try:
                value = column.format.read(cell)
            except Ambiguous as doubt:
                raise InvalidInput(
                    f"{place}: {cell!r} {doubt}. Give --decimal point or --decimal comma"
                ) from None
            if value is None:
                return self.reject(f"{place}: {what_is_wrong(cell, column)}")
            if len(cell) > 99 or "E" in str(value):
                as_exact(value, place.replace("{", "{{").replace("}", "}}"))  # for its size limit
            values.append(value)
        return values

    def reject(self, problem: str) -> list[object] | None:
        if not self.options.drop_missing:
            raise InvalidInput(
                f"{problem}. Mend it, drop such rows with --drop-missing,"
                " or choose other columns with --target and --features"
            )
        self.dropped += 1
        return None

    def is_labelled_total(self, cells: list[str]) -> bool:
        return any(map(TOTAL.search, cells))

    def is_last_total(self, row: Row) -> bool:
        line, cells = row
        matches = 0
        for column, total in zip(self.used, self.sums):
            for cell in cells[column.index :][:1]:
                values = map(float, readings(cell)[0].values())
                matches += any(total and abs(value / total - 1) < 1e-9 for value in values)
        if self.is_labelled_total(cells):
            return 2 * matches > len(self.used) and self.options.totals != "keep"
        # Small tables of bare numbers, such as 1, 2, 3, 6, match by chance.
        is_sum = matches == len(self.used) and self.rows >= (3 if self.unused else 5)
        return is_sum and self.drops_total(line, "is the sum of the rows above it")

    def drops_total(self, line: int, reason: str) -> bool:
        if not self.options.totals:
            raise InvalidInput(f"line {line} {reason}. Give --totals drop or --totals keep")
        return bool(self.options.totals == "drop")


def read_lines(file: TextIO) -> Iterator[str]:
    for count, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
        if len(line) > MAX_LINE:
            raise InvalidInput(f"line {count} is longer than the limit of {MAX_LINE:,} characters")
        yield line


def what_is_wrong(cell: str, column: Column) -> str:
    plain, unit = readings(cell)
    if not cell:
        return "the cell is empty"
    if not plain:
        return f"{cell[:40]!r} is not a number"
    differs = "unit" if unit != column.format.unit else "decimal mark"
    return f"{cell[:40]!r} has another {differs} than the rest of its column"


def choose_columns(columns: list[Column], target: str | None, features: str | None) -> list[Column]:
    numeric = [column for column in columns if column.role == "numeric"]
    x = [] if features is None else [find_column(columns, name) for name in features.split(",")]
    others = [column for column in numeric if column not in x]
    if target is None and not others:
        too_few(columns)
    y = others[-1] if target is None else find_column(columns, target)
    x = x or [column for column in others if column != y]
    if not x:
        too_few(columns)
    if len({column.index for column in x + [y]}) <= len(x):
        raise InvalidInput("a column is named twice in --target and --features")
    return x + [y]


def too_few(columns: list[Column]) -> NoReturn:
    found = ", ".join(f"{column.name[:40]!r} ({column.role})" for column in columns[:20])
    raise InvalidInput(f"a fit needs two numeric columns, a target and a feature; found {found}")


def find_column(columns: list[Column], wanted: str) -> Column:
    def loose(name: str) -> str:
        return re.sub(r"[\s_-]", "", unicodedata.normalize("NFKC", name).casefold())

    for found in (
        [column for column in columns if column.name == wanted],
        [column for column in columns if loose(column.name) == loose(wanted)],
        [column for column in columns if str(column.index + 1) == wanted.strip()],
    ):
        if len(found) == 1:
            return found[0]
    names = ", ".join(f"{column.index + 1} {column.name!r}" for column in columns[:50])
    raise InvalidInput(f"no single column is called {wanted!r}. The columns are {names}")

"""Work out a table's separator, header and columns from its first lines."""

from __future__ import annotations

from argparse import Namespace
from collections import Counter
from dataclasses import dataclass

from ..errors import InvalidInput
from .cells import Format, decimal_marks, is_missing, is_number, unit_of
from .header import find_header
from .rows import Row, find_separator, is_comment, is_filler, split, trimmed

MAX_COLUMNS = 16_384  # a spreadsheet's


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    name: str
    format: Format
    role: str  # "numeric", or why it is left out by default: "text", "empty", "unnamed index"


@dataclass(frozen=True)
class Layout:
    separator: str
    header_line: int | None
    first_line: int
    columns: list[Column]


def find_layout(lines: list[str], options: Namespace) -> Layout:
    separator = find_separator(lines, options.separator)
    every = {line: [cell.strip() for cell in cells] for line, cells in split(lines, separator)}
    rows = [(line, cells) for line, cells in every.items() if not is_filler(cells)]
    if not rows:
        raise InvalidInput("the file is empty")
    for number, cells in rows:
        if len(cells) > MAX_COLUMNS:
            raise InvalidInput(f"line {number} has more than the limit of {MAX_COLUMNS:,} cells")
    if options.header:
        if not any(every.get(options.header, ())):
            raise InvalidInput(f"--header: line {options.header} has no column names")
        line, body = options.header, [row for row in rows if row[0] > options.header]
    else:
        header, body = find_header(rows, guess=options.header is None)
        line = header[0] if header else None
    if not body:
        raise InvalidInput("the file has no rows of numbers")
    width = Counter(len(trimmed(cells)) for _, cells in body).most_common(1)[0][0]

    if line is None and options.header is None:
        # numpy.savetxt and others write the names as a comment.
        above = every.get(body[0][0] - 1) or [""]
        words = uncommented(above, separator)
        if is_comment(above) and len(words) == len(body[0][1]) and not any(map(is_number, words)):
            line = body[0][0] - 1
    names = fitted_names(line, every[line], width, body, separator) if line else []
    if not line:  # gaps at the end of most rows must not hide a column
        usual = Counter(len(cells) for _, cells in body).most_common(1)[0][0]
        width = max(len(trimmed(cells)) for _, cells in body if len(cells) == usual)
    columns = describe_columns(names, len(names) or width, body, separator, options.decimal)
    return Layout(separator, line, body[0][0], columns)


def uncommented(cells: list[str], separator: str) -> list[str]:
    if not is_comment(cells):
        return cells
    first = cells[0].lstrip("#/ ")
    return cells[1:] if separator == " " and not first else [first, *cells[1:]]


def fitted_names(
    line: int, cells: list[str], width: int, body: list[Row], separator: str
) -> list[str]:
    """One name for each column, where most rows have `width` cells."""
    cells = uncommented(cells, separator)
    if len(cells) == width - 1 and separator in " \t":
        # R and pandas print row names with no heading.
        first = [row[0] for _, row in body]
        counts = ([str(start + i) for i in range(len(body))] for start in (0, 1))
        is_counted = first in counts and is_number(body[0][1][-1])
        if is_counted or not unit_of(first):
            return ["", *cells]
    if len(cells) < width or (separator == " " and len(cells) > max(len(row) for _, row in body)):
        raise InvalidInput(
            f"line {line} has {len(cells)} names, but most rows have {width} cells."
            " Quote cells that contain the separator, or give --separator or --header"
        )
    return cells[: max(width, len(trimmed(cells)))]


def describe_columns(
    names: list[str], width: int, body: list[Row], separator: str, decimal: str | None
) -> list[Column]:
    samples = [[cells[j] for _, cells in body if j < len(cells)] for j in range(width)]
    units = list(map(unit_of, samples))
    marks = [decimal_marks(cells) if unit else set() for cells, unit in zip(samples, units)]
    everywhere = set().union(*marks)
    columns, uses = [], Counter(names)
    for j, (cells, unit) in enumerate(zip(samples, units)):
        name = " ".join(names[j].split()) if j < len(names) else ""
        role = "numeric" if unit else "empty" if all(map(is_missing, cells)) else "text"
        if unit and names and j == 0 and name in ("", "Unnamed: 0"):
            role = "unnamed index"
        if name and uses[names[j]] > 1:
            name += f" (column {j + 1})"
        shown = marks[j] or everywhere
        mark = {"point": ".", "comma": ","}.get(decimal or "")
        if not mark and (len(shown) == 1 or marks[j]):
            mark = "." if "." in shown else ","
        style = Format(unit or ("", ""), mark, points_may_group=separator == ";")
        columns.append(Column(j, name or f"column {j + 1}", style, role))
    return columns

"""Work out a table's separator, header and columns from its first lines."""

from __future__ import annotations

import csv
import re
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from ..errors import InvalidInput
from .cells import Format, decimal_marks, is_missing, is_number, readings, unit_of

Row = tuple[int, list[str]]  # a line number and the cells
SEPARATORS = "\t;|, "  # a comma is often a decimal mark, so it yields to the others in a tie
COMMENT = re.compile(r"#(\s|#|$)|```|//")


@dataclass(frozen=True)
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


def split(lines: Iterable[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    # A comment may hold a stray quote, and an empty line keeps the count of lines.
    lines = ("" if line[:2] == "# " else line for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InvalidInput(f"line {line}: {error}. Is a quote left open?") from None


def is_filler(cells: list[str]) -> bool:
    """An empty row, a comment, or a rule. `#N/A` and `#3` may be data."""
    text = "".join(cells).strip()
    return not text or bool(
        COMMENT.match(text) and len(cells) == 1 or re.fullmatch(r"[=:-]{9,}", text)
    )


def trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def find_layout(lines: list[str], options: Namespace) -> Layout:
    separator = find_separator(lines, options.separator)
    rows = [
        (line, trimmed(cells)) for line, cells in split(lines, separator) if not is_filler(cells)
    ]
    if not rows:
        raise InvalidInput("the file is empty")
    if options.header:
        header = next((row for row in rows if row[0] == options.header), None)
        if not header:
            raise InvalidInput(f"--header: line {options.header} has no column names")
        body = rows[rows.index(header) + 1 :]
    else:
        header, body = find_header(rows, guess=options.header is None)
    if not body:
        raise InvalidInput("the file has no rows of numbers")

    names = header[1] if header else []
    width = Counter(len(cells) for _, cells in body).most_common(1)[0][0]
    if header and len(names) == width - 1 and separator in " \t":
        names = [""] + names  # R's write.table gives the row names no heading
    if header and len(names) < width:
        raise InvalidInput(
            f"line {header[0]} has {len(names)} names, but most rows have {width} cells."
            " Quote cells that contain the separator, or give --separator or --header"
        )
    columns = describe_columns(names, max(width, len(names)), body, separator, options.decimal)
    return Layout(separator, header[0] if header else None, body[0][0], columns)


def find_separator(lines: list[str], given: str | None) -> str:
    if given is not None:
        separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(given, given)
        if len(separator) != 1 or separator in '"\r\n':
            raise InvalidInput(f"--separator must be one character, tab or space, not {given!r}")
        return separator

    def merit(separator: str) -> tuple[int, int, int]:
        rows: list[list[str]] = []
        with suppress(InvalidInput):
            found = (trimmed(cells) for _, cells in split(lines, separator) if len(cells) > 1)
            rows += islice(found, 200)
        numbers = [(sum(map(is_number, cells[:50])), len(cells[:50])) for cells in rows]
        return (
            sum(count > 1 for count, _ in numbers),
            sum(count == width > 1 for count, width in numbers),
            len(rows) * (separator != " "),
        )

    return max(SEPARATORS, key=merit)


def find_header(rows: list[Row], guess: bool) -> tuple[Row | None, list[Row]]:
    """The header, if there is one, and the data. Titles and notes above them are skipped."""
    filled = [cells for _, cells in rows if any(readings(cell)[0] for cell in cells)]
    if not filled:
        return None, []
    width = Counter(map(len, filled)).most_common(1)[0][0]
    typical = [cells for cells in filled if len(cells) == width]
    numeric = [j for j, cells in enumerate(zip(*typical)) if unit_of(cells)]

    def numbers(row: Row) -> int:
        return sum(bool(readings(row[1][j])[0]) for j in numeric if j < len(row[1]))

    def is_label(row: Row) -> bool:
        cells = [row[1][j] for j in numeric if j < len(row[1])]
        named = sum(not is_missing(cell) for cell in cells)
        return 2 * named > len(cells) and not any(map(is_number, cells))

    most = max(map(numbers, rows))
    top = next(
        i
        for i, row in enumerate(rows)
        if numbers(row) == most and not is_label(row) or i + 1 == len(rows)
    )
    if is_label(rows[top]):  # every number has a unit beside it
        top = next(i for i, row in enumerate(rows) if numbers(row) == most)
    labels = [row for row in rows[:top] if is_label(row) and len(row[1]) > 1] if guess else []
    if not labels:
        # A title fills one cell; anything wider may be a row with bad cells, and must be reported.
        start = next(i for i, row in enumerate(rows) if len(row[1]) > 1 or numbers(row) or i == top)
        if guess and looks_like_numbered_names(rows[start:]):
            raise InvalidInput(
                f"line {rows[start][0]} could be column names or data."
                f" Give --header {rows[start][0]}, or --header 0 for data"
            )
        return None, rows[start:]

    body = rows[rows.index(labels[-1]) + 1 :]
    if len(labels) > 1 and all(re.fullmatch(r"[(\[].*[)\]]|-?", cell) for cell in labels[-1][1]):
        labels.pop()  # a row of units
    header = labels[-1]
    if len(labels) > 1 and labels[-2][0] + 1 == header[0]:
        above = [cell for cell in labels[-2][1] if cell]
        if len(set(above)) >= len([cell for cell in header[1] if cell]):  # so not names of groups
            raise InvalidInput(
                f"lines {header[0] - 1} and {header[0]} could both be the column names. Give the"
                " right one with --header, and add --drop-missing if a row of units follows it"
            )
    return header, body


def looks_like_numbered_names(rows: list[Row]) -> bool:
    """Whether the first row counts 0, 1, 2 as pandas does, or counts years, unlike the rest."""
    first = [cell for cell in rows[0][1] if is_number(cell)]
    start = int(first[0]) if first and re.fullmatch(r"0|(19|20)\d\d", first[0]) else None
    if start is None or len(first) < 2 or first != [str(start + j) for j in range(len(first))]:
        return False
    if start:
        return not any(re.fullmatch(r"(19|20)\d\d", cells[-1]) for _, cells in rows[1:2])
    decimals = all(any("." in cell for cell in cells[:1]) for _, cells in rows[1:])
    return not rows[0][1][0] or len(first) > 2 and decimals


def describe_columns(
    names: list[str], width: int, body: list[Row], separator: str, decimal: str | None
) -> list[Column]:
    samples = [[cells[j] for _, cells in body if j < len(cells)] for j in range(width)]
    units = list(map(unit_of, samples))
    marks = [decimal_marks(cells) if unit else set() for cells, unit in zip(samples, units)]
    everywhere = set().union(*marks)
    columns = []
    for j, (cells, unit) in enumerate(zip(samples, units)):
        name = " ".join(names[j].split()) if j < len(names) else ""
        role = "numeric" if unit else "empty" if all(map(is_missing, cells)) else "text"
        if unit and names and j == 0 and name in ("", "Unnamed: 0"):
            role = "unnamed index"
        if name and names.count(names[j]) > 1:
            name += f" (column {j + 1})"
        shown = marks[j] or everywhere
        mark = {"point": ".", "comma": ","}.get(decimal or "")
        if not mark and (len(shown) == 1 or marks[j]):
            mark = "." if "." in shown else ","
        style = Format(unit or ("", ""), mark, points_may_group=separator == ";")
        columns.append(Column(j, name or f"column {j + 1}", style, role))
    return columns

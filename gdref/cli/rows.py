"""Split lines into rows of cells, and find what separates them."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ..errors import InvalidInput
from .cells import is_missing, is_number

Row = tuple[int, list[str]]  # a line number and the cells
RULE = re.compile(r"[-=:+]{3,}|```.*")


def split(lines: Iterable[str], separator: str) -> Iterator[Row]:
    start = 1  # the line on which the next row starts

    def prepared() -> Iterator[str]:
        for number, line in enumerate(lines, 1):
            if line[0] == "#" and number == start and line[1:2].isspace():
                line = line.replace('"', "")  # a comment may hold a stray quote
            yield line.replace("\t", " ").strip() + "\n" if separator == " " else line

    reader = csv.reader(prepared(), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if reader.line_num > start and holds_rows(cells, separator):
                raise csv.Error("a quoted cell runs over what look like rows")
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InvalidInput(f"line {start}: {error}. Is a quote left open?") from None


def holds_rows(cells: list[str], separator: str) -> bool:
    inner = (line for cell in cells for line in cell.splitlines()[1:])
    return any(sum(map(is_number, line.split(separator))) > 1 for line in inner)


def is_comment(cells: list[str]) -> bool:
    """`# note` is a comment, and so is `#note`. `#N/A` and `#3,5` are data."""
    first = cells[0].strip()
    if not first.startswith(("#", "//")) or is_missing(first):
        return False
    return bool(re.match(r"(#+|//)(\s|$)", first)) or not any(map(is_number, cells))


def is_filler(cells: list[str]) -> bool:
    """An empty row, a rule or a comment."""
    if cells and cells[0][:1].isalnum():  # as nearly every row does
        return False
    filled = filter(None, map(str.strip, cells))
    return all(map(RULE.fullmatch, filled)) or is_comment(cells)


def trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def is_joined(cell: str) -> bool:
    return bool(re.search(r"[,;|][-+.]?\d|\d[,;|]", cell)) and not is_number(cell)


class Merit(NamedTuple):
    """How many rows a separator gives with two numbers or more, with only numbers, and at all."""

    usable: int
    numeric: int
    rows: int


def find_separator(lines: list[str], given: str | None) -> str:
    if given is not None:
        separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(given, given)
        if len(separator) != 1 or separator in '"\r\n':
            raise InvalidInput(f"--separator must be one character, tab or space, not {given!r}")
        return separator

    def merit(separator: str) -> Merit:
        rows: list[list[str]] = []
        with suppress(InvalidInput):
            found = (c for _, c in split(lines, separator) if len(c) > 1 and not is_filler(c))
            rows += islice(map(trimmed, found), 200)
        if separator == " ":  # "10:00,2" shows that something else separates this row
            rows = [cells for cells in rows if not any(map(is_joined, cells[:50]))]
        counts = [(sum(map(is_number, cells[:50])), len(cells[:50])) for cells in rows]
        usable = [count == width for count, width in counts if count > 1]
        return Merit(len(usable), sum(usable), len(rows))

    # A comma is often a decimal mark, so it yields to the others in a tie.
    merits = {separator: merit(separator) for separator in "\t;|,"}
    best = max(merits, key=merits.__getitem__)
    # Text and dates have spaces and numbers too, so spaces separate only as a last resort.
    spaces, other = merit(" "), merits[best]
    if best == "," and spaces.numeric > other.numeric and spaces.numeric >= other.usable:
        return " "
    splits_most = 2 * other.rows > spaces.usable
    return best if not spaces.usable or splits_most and (other.usable or best != ",") else " "

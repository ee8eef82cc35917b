"""Split numbered lines into rows of cells."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import TextIO

from ...errors import InvalidInput
from .cells import EMPTY, TEXT, TRUTH, kind_of

Line = tuple[int, str]  # its number, from 1, and its text
Row = tuple[int, list[str]]  # the number of its first line, and its cells

MAX_LINE = 1_000_000  # characters
WIDE_GAP = "  "  # as a separator: two or more spaces, so that a cell may hold one
WORD = re.compile(r"\S+")
RULE = re.compile(r"[-=:+_─]+|```.*")
COMMENT_MARK = re.compile(r"\s*(?:#+|//)")
SURE_COMMENT = re.compile(r"\s*(?:#+|//)(?:\s|$)")
SPACING = re.compile(r"\t|,(?=\s|$)")  # counts as space: loggers write `10:00 1.5, 2.5`


def read_lines(file: TextIO) -> Iterator[Line]:
    for number, text in enumerate(iter(partial(file.readline, MAX_LINE + 1), ""), 1):
        if len(text) > MAX_LINE:
            raise InvalidInput(f"line {number} is longer than the limit of {MAX_LINE:,} characters")
        yield number, text


def split(lines: Iterable[Line], separator: str) -> Iterator[Row]:
    """The rows that are not blank. A quoted cell may run over several lines."""
    numbers: list[int] = []  # of the lines of the row being read

    def texts() -> Iterator[str]:
        for number, text in lines:
            if not numbers:
                if text.isspace():
                    continue
                if text.startswith("# ") and text.count('"') % 2:
                    text = text.replace('"', "")  # a comment may hold a stray quote
            numbers.append(number)
            if separator == " ":
                text = SPACING.sub(" ", text).strip() + "\n"
            elif separator == WIDE_GAP:
                text = re.sub(r"\s{2,}", "\t", text.strip()) + "\n"
            yield text

    delimiter = "\t" if separator == WIDE_GAP else separator
    try:
        for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True):
            if len(numbers) > 1 and has_swallowed_a_row(cells, delimiter):
                raise csv.Error("a quoted cell runs over what look like rows")
            yield numbers[0], cells or [""]
            numbers.clear()
    except csv.Error as error:
        raise InvalidInput(f"line {numbers[0]}: {error}. Is a quote left open?") from None


def has_swallowed_a_row(cells: list[str], separator: str) -> bool:
    """Whether a cell of several lines holds a value and a row's separators, or a row of values."""
    for cell in cells:
        first, *later = (line.split(separator) for line in re.split(r"[\r\n]", cell))
        is_as_wide = later and cell.count(separator) >= max(len(cells) - 1, 1)
        if is_as_wide and any(kind_of(part).is_value for part in chain(first, *later)):
            return True
        if any(len(parts) > 1 and all(kind_of(part).is_value for part in parts) for parts in later):
            return True
    return False


def is_marked(cells: list[str]) -> bool:
    """Whether the row starts as a comment does. `#N/A` is a missing cell."""
    return bool(COMMENT_MARK.match(cells[0])) and kind_of(cells[0]) != EMPTY


def is_rule(cells: list[str]) -> bool:
    """Whether the row holds nothing but separators, dashes or a code fence."""
    return all(RULE.fullmatch(cell) for cell in map(str.strip, cells) if cell)


def is_setting(cells: list[str]) -> bool:
    """Whether the row is a name and its value."""
    cells = trimmed(cells)
    if len(cells) != 2 or kind_of(cells[0]) != TEXT:
        return False
    return cells[0].endswith((":", "=")) or kind_of(cells[1]) not in (TEXT, EMPTY, TRUTH)


def cell_at(cells: list[str], j: int) -> str:
    return cells[j].strip() if j < len(cells) else ""


def trimmed(cells: list[str]) -> list[str]:
    cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells

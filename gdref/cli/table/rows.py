"""Split numbered lines into rows of cells."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, compress, islice
from typing import NamedTuple

from ..._columns import Column as Values
from ...errors import InvalidInput
from .cells import EMPTY, TEXT, TRUTH, kind_of

Line = tuple[int, str]  # its number, from 1, and its text
Row = tuple[int, list[str]]  # the number of its first line, and its cells

BATCH = 512  # rows: enough to be quick, and few to hold
SHOWN_CHARACTERS = 40  # of a cell, in a message
LINE_BREAK = re.compile(r"\r\n?|\n")
# A quote in a comment that neither opens a cell, straight after a separator, nor closes one.
STRAY_QUOTE = re.compile(r'^(# .*)(?<![,;|\t])"(?=[^\s",;|][^"]*$)')
WIDE_GAP = "  "  # as a separator: two or more spaces, so that a cell may hold one
WORD, GAP = re.compile(r"\S+"), re.compile(r"\s{2,}")
RULE = re.compile(r"[-=:+_─,]+|```.*")
COMMENT_MARK = re.compile(r"\s*(?:#+|//)")
SURE_COMMENT = re.compile(r"\s*(?:#+|//)(?:\s|$)")
SPACING = re.compile(
    r"\t|(?<=\S),(?=\s|$)|(?<=\s),(?=\s+\S)"
)  # counts as space: loggers write `10:00 1.5, 2.5`


class Batch(NamedTuple):
    """Some rows, in parallel lists. A tuple for each row would make reading a tenth slower."""

    lines: Sequence[int]
    table: list[list[str]]
    values: Sequence[Values] = ()  # of each used column, once they are read

    @property
    def rows(self) -> list[Row]:
        return list(zip(self.lines, self.table))


def split(
    texts: Iterator[str], numbers: Sequence[int], separator: str, kept_width: int = 0
) -> Iterator[Batch]:
    """The rows that are not blank. A quoted cell may run over several lines.

    To keep empty rows too, give the table's width. In a table of one column they are blank lines,
    and in a table with tabs they are lines of tabs.
    """
    keeps_tabs = kept_width > 1 and separator == "\t"
    delimiter = "\t" if separator == WIDE_GAP else separator
    batches = iter(lambda: prepared(list(islice(texts, BATCH)), separator, keeps_tabs), [])
    reader = csv.reader(chain.from_iterable(batches), delimiter=delimiter, skipinitialspace=True)
    while True:
        start, fault = reader.line_num, ""
        table: list[list[str]] = []
        try:
            table.extend(islice(reader, BATCH))
        except csv.Error as error:
            fault = str(error)
        if not table and not fault:
            return
        lines = numbers[start : reader.line_num]
        if len(lines) != len(table):
            lines = []
            for cells in table:
                breaks = len(LINE_BREAK.findall(" ".join(cells)))
                if breaks and has_swallowed_a_row(cells, delimiter):
                    fault = "a quoted cell runs over what look like rows"
                    break
                lines.append(numbers[start])
                start += 1 + breaks
        if kept_width == 1:
            table = [cells or [""] for cells in table]
        if fault or not all(table):
            lines, table = list(compress(lines, table)), list(filter(None, table[: len(lines)]))
        yield Batch(lines, table)
        if fault:
            raise InvalidInput(f"line {numbers[start]}: {fault}. Is a quote left open?")


def prepared(texts: list[str], separator: str, keeps_tabs: bool) -> list[str]:
    """The lines as `csv` needs them. With `keeps_tabs`, a line of tabs is a row of empty cells."""
    if "# " in "".join(texts):
        texts = [STRAY_QUOTE.sub(r"\1", text) for text in texts]
    if any(map(str.isspace, texts)) and not keeps_tabs:
        texts = [text[len(text.rstrip("\r\n")) :] if text.isspace() else text for text in texts]
    if separator == " ":
        if any(mark in "".join(texts) for mark in ",\t"):
            texts = [SPACING.sub(" ", text) for text in texts]
        return [text.strip() + "\n" for text in texts]
    if separator == WIDE_GAP:
        return [GAP.sub("\t", text.strip()) + "\n" for text in texts]
    return texts


def has_swallowed_a_row(cells: list[str], separator: str) -> bool:
    """Whether a cell of several lines holds a row's separators and values, or a row of values."""
    # An address such as `12, High St` has one number, where a row has more.
    fewest = 2 if sum(kind_of(cell).is_value for cell in cells) > 1 else 1
    for cell in cells:
        first, *later = (line.split(separator) for line in LINE_BREAK.split(cell))
        is_as_wide = later and cell.count(separator) >= max(len(cells) - 1, 1)
        values = sum(kind_of(part) != TEXT for part in chain(first, *later) if part.strip())
        if is_as_wide and values >= fewest:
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

"""Write rows with their predictions to standard output, as CSV."""

import re
import sys

from ...host.spreadsheet import kept_as_text
from ...host.text import printable
from ..table.cells import PLAIN_NUMBER, kind_of
from ..table.reader import Table
from ..table.rows import trimmed
from .predictions import Answer
from .saved import Model

NEEDS_QUOTES = re.compile(r'["\r\n]')


class Output:
    """Writes CSV in the table's own separator and decimal mark."""

    def __init__(self, table: Table, model: Model) -> None:
        source = table.source
        self.width, self.separator = len(source.columns), source.separator[0]
        is_unseparated = self.width == 1 and not source.options.separator
        usual = model.inputs.decimal_mark or ("," if self.separator == ";" else ".")
        if self.separator == "," or is_unseparated:
            usual = "."
        self.mark = source.options.decimal_mark or source.decimal_mark() or usual
        if is_unseparated:
            self.separator = ";" if self.mark == "," else ","
        # Without the mark, Excel does not take the file for UTF-8.
        self.opening = "\ufeff" if table.has_byte_order_mark and not sys.stdout.isatty() else ""
        self.heading: list[list[str]] = []
        if source.header:
            name = f"predicted {model.inputs.target}"
            self.heading = [self.row_of(source.header.names, name)]

    def row_of(self, cells: list[str], prediction: str) -> list[str]:
        """The predictions stand in one column, so any cells past the table's width follow them."""
        if len(cells) == self.width:
            return [*cells, prediction]
        return [
            *(cells + [""] * self.width)[: self.width],
            prediction,
            *trimmed(cells[self.width :]),
        ]

    def write(self, answers: list[Answer]) -> None:
        rows, self.heading = self.heading, []
        rows += [
            self.row_of(cells, "" if y is None else repr(y).replace(".", self.mark))
            for _, cells, y in answers
        ]
        rows = [list(map(as_text, row)) for row in rows]
        if sys.stdout.isatty():
            rows = [[printable(cell, keep_lines=True) for cell in row] for row in rows]
        sys.stdout.write(self.opening + "".join(map(self.line_of, rows)))
        self.opening = ""

    def line_of(self, cells: list[str]) -> str:
        """Unlike `csv.writer`, this shows an empty cell between spaces, and quotes a lone CR."""
        line = self.separator.join(cells)
        is_plain = line.count(self.separator) < len(cells) and not NEEDS_QUOTES.search(line)
        if not is_plain or (self.separator == " " and not all(cells)):
            line = self.separator.join(map(self.quoted, cells))
        return line + "\n"

    def quoted(self, cell: str) -> str:
        is_hidden = self.separator == " " and not cell
        is_needed = is_hidden or self.separator in cell or NEEDS_QUOTES.search(cell)
        return '"{}"'.format(cell.replace('"', '""')) if is_needed else cell


def as_text(cell: str) -> str:
    """A number such as -5 kg is no formula, though it starts as one does."""
    if cell[:1].isalnum() or PLAIN_NUMBER.fullmatch(cell) or kind_of(cell).is_number:
        return cell
    return kept_as_text(cell)

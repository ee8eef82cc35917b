"""Find the data's shape in a table's first lines, as one separator splits them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ...errors import InvalidInput
from .cells import EMPTY, Kind, common_kind, kind_of, loose
from .options import Options
from .rows import SURE_COMMENT, WORD, Line, Row, is_marked, is_rule, split, trimmed

MAX_COLUMNS = 16_384  # a spreadsheet's


@dataclass(frozen=True)
class Sample:
    above: list[Line]  # what --header or --lines has ruled out as data
    lines: list[Line]
    least_values: int  # that a data row has: two for a fit, and one or two for a prediction
    expected: set[str]  # names that the columns may have, loosely spelled


def rows_in(lines: list[Line], separator: str) -> tuple[list[Row], InvalidInput | None]:
    """The rows up to any fault, and that fault. It is not raised, as the separator may be wrong."""
    rows = []
    batches = split((text for _, text in lines), [number for number, _ in lines], separator)
    try:
        for line, cells in (row for batch in batches for row in batch.rows):
            if len(cells) > MAX_COLUMNS:
                raise InvalidInput(f"line {line} has more than the limit of {MAX_COLUMNS:,} cells")
            if not is_rule(cells):
                rows.append((line, [cell.strip() for cell in cells]))
    except InvalidInput as fault:
        return rows, fault
    return rows, None


class Block:
    """The commonest shape among the rows that hold values: a width, and a kind for each column."""

    def __init__(self, sample: Sample, separator: str, options: Options) -> None:
        self.separator, self.options = separator, options
        self.least_values, self.expected = sample.least_values, sample.expected
        self.texts = dict(sample.above + sample.lines)
        self.above, _ = rows_in(sample.above, separator)  # lines that are ruled out may be broken
        self.every_row, self.fault = rows_in(sample.lines, separator)
        self.rows = [row for row in self.every_row if not self.is_comment(row[1])]

        self.counts = {line: self.count_values(cells) for line, cells in self.above + self.rows}
        most = max((self.counts[line] for line, _ in self.rows), default=0)
        enough = min(self.least_values, max(most, 1))
        filled = [row for row in self.rows if self.counts[row[0]] >= enough]
        widths = Counter(len(cells) for _, cells in filled)
        self.width = max(widths, key=widths.__getitem__, default=0)
        self.typical = [row for row in filled if len(row[1]) == self.width]
        self.columns = list(zip(*(cells for _, cells in self.typical)))
        self.kinds = [common_kind(cells, options.date_format) for cells in self.columns]
        # Where the columns of values are.
        self.places = [j for j, kind in enumerate(self.kinds) if kind.is_value]
        # A title or a note may be as wide as the data, and hold numbers too.
        self.typical = [row for row in self.typical if not self.is_prose(row[1])] or self.typical
        self.columns = list(zip(*(cells for _, cells in self.typical)))

    def kind(self, cell: str) -> Kind:
        return kind_of(cell, self.options.date_format)

    def count_values(self, cells: list[str]) -> int:
        return sum(self.kind(cell).is_value for cell in cells)

    def knows(self, names: Iterable[str]) -> int:
        return len(self.expected.intersection(map(loose, names)))

    def is_comment(self, cells: list[str]) -> bool:
        """Whether to ignore the row while finding the layout. The sieve looks at it again later."""
        if not is_marked(cells):
            return False
        is_sure = SURE_COMMENT.match(cells[0]) and self.options.comments != "keep"
        return bool(is_sure) or not self.count_values(cells)

    def values_in(self, cells: list[str]) -> int:
        """How many of the row's cells have their column's kind, such as a date among dates."""
        return sum(self.kind(cells[j]) == self.kinds[j] for j in self.places if j < len(cells))

    def words_in(self, cells: list[str]) -> list[str]:
        """The row's cells that stand in a column of values, but are not such a value or a gap."""
        found = ((j, self.kind(cells[j])) for j in self.places if j < len(cells))
        return [cells[j] for j, kind in found if kind not in (self.kinds[j], EMPTY)]

    def is_prose(self, cells: list[str]) -> bool:
        return len(self.words_in(cells)) >= max(self.values_in(cells), 2)

    def could_be_names(self, cells: list[str]) -> bool:
        """Whether the row has mostly words above the columns of values."""
        words = len(self.words_in(cells))
        # A padded title or setting stops short of the last column.
        is_enough = len(trimmed(cells)) > self.places[-1] or 2 * words > len(self.places)
        return words > self.values_in(cells) and is_enough

    def is_named_by(self, names: list[str]) -> bool:
        """Whether each column of values has a name of its own. The first may be an index."""
        own = [names[j] for j in self.places if j < len(names)]
        return len(set(own)) == len(self.places) and all(own[1:]) and not self.values_in(names)

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """Where each column starts and ends, if spaces pad them all into straight lines."""
        rows = [[word.span() for word in WORD.finditer(self.texts[n])] for n, _ in self.typical]
        if any(len(row) != self.width for row in rows):
            return []
        spans = [(min(s for s, _ in cells), max(e for _, e in cells)) for cells in zip(*rows)]
        return spans if all(left[1] < right[0] for left, right in pairwise(spans)) else []

    @cached_property
    def first_line(self) -> int:
        """Where the data starts: at the first complete row, or at one just below the names."""
        most = max(self.values_in(cells) for _, cells in self.typical)
        is_below_names = False
        for line, cells in self.rows:
            values = self.values_in(cells) if len(cells) == self.width else 0
            if values == most or (values and is_below_names and not self.words_in(cells)):
                return line
            is_below_names = self.is_named_by(cells)
        raise AssertionError("a typical row has the most values")

    @cached_property
    def plain_header(self) -> Row | None:
        """The row of names, if the data starts straight below it and has as many cells."""
        if self.fault or self.options.header == 0 or not self.places:
            return None
        above = [row for row in self.above + self.every_row if row[0] < self.first_line]
        names = [row for row in above if self.could_be_names(row[1])]
        if not names:
            return None
        line, cells = names[-1]
        # The last row is passed over, as the sample may end inside one of its quoted cells.
        widths = {len(row) for number, row in self.rows[:-1] if number > line}
        before, after = (self.texts.get(self.first_line + step, "").strip() for step in (-1, 1))
        stands_apart = not before and after  # some files have a blank line after every row
        return names[-1] if widths | {len(cells)} == {self.width} and not stands_apart else None

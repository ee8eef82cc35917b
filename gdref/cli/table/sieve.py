"""Decide for each row below the header: it is data, is skipped for a reason, or is refused."""

from __future__ import annotations

import re
from array import array

from ...errors import InvalidInput
from .cells import EMPTY, TEXT, kind_of, kinds_of_words
from .columns import Column
from .formats import Format, Numbers, Unreadable
from .header import two_tables
from .options import Refusal
from .rows import COMMENT_MARK, SURE_COMMENT, Row, cell_at, is_marked, is_rule, is_setting, trimmed
from .source import ABOVE, BELOW, COMMENT, HEADER_AGAIN, RULE, SUMMARY, UNREADABLE, Source
from .summaries import FEWEST_WITH_A_LABEL, LAST_ROWS, STATISTIC, TOTAL

SHOWN_CHARACTERS = 40  # of a bad cell
NUMBERED = re.compile(r"\s*#\s*\d")  # as in #2, which is more often a name than a comment
CAPTION = re.compile(r"[^\W\d]+: [^\W\d]")  # as in `Source: Eurostat, 2023`
DROP_MISSING = {"--drop-missing": "to drop such rows"}


class Sieve:
    def __init__(self, source: Source, used: list[Column], formats: list[Format]) -> None:
        self.source, self.options, self.skipped = source, source.options, source.skipped
        self.columns, self.used, self.formats = source.columns, used, formats
        taken = {c.index for c in used} | {c.index + 1 for c in used if c.has_time_beside}
        self.unused = [column for column in self.columns if column.index not in taken]
        self.valued = [c for c in self.columns if c.kind.is_value or c.index in taken]
        self.names = trimmed(source.header.names) if source.header else None
        # These would have been features, had a number come sooner.
        is_default = self.options.features is None
        self.awaited = [column for column in self.unused if is_default and column.is_undecided]
        first = self.columns[0].sample
        self.are_names_marked = 2 * sum(is_marked([cell]) for cell in first) > len(first)
        self.are_names_captions = any(map(CAPTION.match, first))

        self.count = self.last_data_line = 0
        self.notes = array("q")  # lines since then, which are notes unless more data follows
        self.first_note_problem = ""
        self.previous_line = 0
        self.heading_line = 0  # among those, of names that stand apart as a new table's do

    def data_in(self, rows: list[Row]) -> list[Row]:
        if self.notes or not self.are_plain([cells for _, cells in rows]):
            return [row for row in rows if self.is_data(row)]
        self.count += len(rows)
        self.last_data_line = self.previous_line = rows[-1][0]
        return rows

    def finish(self) -> None:
        self.skipped.add(BELOW, self.notes)

    def are_plain(self, rows: list[list[str]]) -> bool:
        """A quick test, by whole columns, that `is_data` would pass every row."""
        cells = list(zip(*rows))
        width = len(self.columns)
        if len(set(map(len, rows))) > 1 or len(cells) < width:
            return False
        should_be_blank = cells[width:] + [cells[column.index] for column in self.awaited]
        if any(re.search(r"\d", "".join(column)) for column in should_be_blank):
            return False
        starts = "".join(cells[0])
        if ("#" in starts or "//" in starts) and any(map(COMMENT_MARK.match, cells[0])):
            return False
        return all(
            isinstance(form, Numbers) and form.plain_text(cells[column.index])
            for column, form in zip(self.used, self.formats)
        )

    def is_data(self, row: Row) -> bool:
        line, cells = row
        follows_gap, self.previous_line = line > self.previous_line + 1, line
        if is_marked(cells) and self.is_comment(row):
            self.skipped.add(COMMENT, [line])
            return False
        is_early = line < self.source.first_line and not self.names
        if is_early and (is_setting(cells) or (len(cells) == 1 and cells[0].isdecimal())):
            self.skipped.add(ABOVE, [line])
            return False
        problem = self.problem_with(row)
        if problem:
            self.set_aside(row, problem, follows_gap)
            return False
        if self.notes:
            self.drop_notes()
        for column in self.awaited:
            if kind_of(cell_at(cells, column.index)).is_number:
                raise Refusal(
                    f"line {line}, column {column.name!r} has a number, but none above",
                    {self.choice_of_columns(): "to leave it out"},
                )
        self.count += 1
        self.last_data_line = line
        return True

    def choice_of_columns(self) -> str:
        *features, target = (str(column.index + 1) for column in self.used)
        return f"--features {','.join(features)} --target {target}"

    def is_comment(self, row: Row) -> bool:
        line, cells = row
        is_spaced = SURE_COMMENT.match(cells[0])
        is_text = self.columns[0].kind == TEXT
        is_numbered = is_text and NUMBERED.match(cells[0])
        if is_text and not is_spaced and (is_numbered or self.are_names_marked):
            return False
        if (is_spaced and not is_numbered) or self.problem_with(row):
            return True
        options = self.options
        if not options.comments and not (options.first_line and options.last_line):
            raise Refusal(
                f"line {line} starts like a comment, but could be data",
                {"--comments drop": "to skip such lines", "--comments keep": "to fit them"},
            )
        return options.comments == "drop"

    def problem_with(self, row: Row) -> str | None:
        line, cells = row
        if len(cells) != len(self.columns) and not self.differs_only_in_text(cells):
            return f"line {line} has {len(cells)} cells, not {len(self.columns)}"
        for column, form in zip(self.used, self.formats):
            cell = column.cells_in([cells])[0].strip()
            try:
                form.read(cell)
            except Unreadable as fault:
                what = f"{cell[:SHOWN_CHARACTERS]!r} {fault}" if cell else "the cell is empty"
                return f"line {line}, column {column.name!r}: {what}"
            except InvalidInput as error:
                raise Refusal.of(error, f"line {line}, column {column.name!r}") from None
        return None

    def is_as_wide(self, cells: list[str]) -> bool:
        return len(trimmed(cells)) <= len(self.columns) <= len(cells)

    def differs_only_in_text(self, cells: list[str]) -> bool:
        """Whether a row of another width shows that none of its values has moved."""
        if self.is_as_wide(cells):
            return True
        end = self.valued[-1].index + 1
        if len(cells) < end or any(kind_of(cell) != TEXT for cell in trimmed(cells)[end : end + 1]):
            return False
        date_format = self.options.date_format
        return all(kind_of(cells[c.index], date_format).is_value for c in self.valued)

    def set_aside(self, row: Row, problem: str, follows_gap: bool) -> None:
        """Account for a row that cannot be fitted."""
        line, cells = row
        if is_rule(cells):
            self.skipped.add(RULE, [line])
        elif trimmed(cells) == self.names:
            self.skipped.add(HEADER_AGAIN, [line])
        elif self.options.totals != "keep" and self.is_summary(cells):
            self.skipped.add(SUMMARY, [line])
        elif self.is_note(cells, is_apart=follows_gap or bool(self.notes)):
            self.add_note(row, problem, follows_gap)
        elif self.options.drop_missing:
            self.skipped.add(UNREADABLE, [line])
        else:
            is_first = not (self.names or self.last_data_line) and len(cells) == len(self.columns)
            as_names = {f"--header {line}": "if these are the names"}
            may_be_names = is_first and TEXT in map(kind_of, cells)
            raise Refusal(problem, DROP_MISSING | (as_names if may_be_names else {}))

    def is_summary(self, cells: list[str]) -> bool:
        """A total may leave cells empty, and a count lacks the units of its columns."""
        first, *others = (cell_at(cells, column.index) for column in self.used)
        counts = map(str, range(max(self.count - LAST_ROWS, FEWEST_WITH_A_LABEL), self.count + 1))
        is_count = self.unused and set(others) == {first} and first in counts
        return bool(is_count) or any(map(TOTAL.search, cells))

    def is_note(self, cells: list[str], is_apart: bool) -> bool:
        """Whether the row is prose, and not a damaged row of data."""
        is_caption = CAPTION.match(cells[0]) and not self.are_names_captions
        if is_caption or STATISTIC.fullmatch(cells[0]):
            return True
        kinds = {c: kind_of(cell_at(cells, c.index), self.options.date_format) for c in self.valued}
        values = {c for c in self.valued if kinds[c] == c.kind != TEXT}
        words = sum(kinds[c] not in (c.kind, EMPTY) for c in self.used)
        if not words:
            return not values and not any(cell_at(cells, c.index) for c in self.used)
        used_values = len(values.intersection(self.used))
        is_sentence = self.source.separator == " " and words >= max(used_values, 2)
        is_below = is_apart and self.last_data_line
        if used_values and self.is_as_wide(cells) and not (is_sentence or is_below):
            return False
        return not holds_a_row(cells)

    def add_note(self, row: Row, problem: str, follows_gap: bool) -> None:
        line, cells = row
        if not self.last_data_line:
            self.skipped.add(ABOVE, [line])
            return
        is_heading = len({cell for cell in cells if kind_of(cell) == TEXT}) == len(self.columns) > 1
        if is_heading and (follows_gap or self.notes):
            self.heading_line = line
        self.first_note_problem = self.first_note_problem if self.notes else problem
        self.notes.append(line)

    def drop_notes(self) -> None:
        """Data has followed them, so they were bad rows, unless they start another table."""
        if self.heading_line:
            raise two_tables(self.heading_line, may_end=True, may_be_bad=False)
        if not self.options.drop_missing:
            ending = {f"--lines :{self.notes[0]}": "if the table ends there"}
            raise Refusal(self.first_note_problem, DROP_MISSING | ending)
        self.skipped.add(UNREADABLE, self.notes)
        del self.notes[:]


def holds_a_row(cells: list[str]) -> bool:
    """Whether the text is mainly numbers, as a row is that has another separator or a stray one."""
    kinds = kinds_of_words(" ".join(cells))
    for split in kinds, list(map(kind_of, cells)):
        if any(left.is_number and right.is_number for left, right in zip(split, split[1:])):
            return True
    values = sum(kind.is_value for kind in kinds)
    return values > kinds.count(TEXT) and any(kind.is_number for kind in kinds)

"""Decide for each row below the header: it is data, is skipped for a reason, or is refused."""

import re
from array import array
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from ...errors import InvalidInput
from .cells import EMPTY, TEXT, kind_of, kinds_of_words
from .columns import MEASURE, Column, choose_columns
from .formats import Declared, Format, Unreadable
from .header import two_tables
from .options import Refusal
from .rows import (
    COMMENT_MARK,
    SHOWN_CHARACTERS,
    SURE_COMMENT,
    Batch,
    Row,
    cell_at,
    is_marked,
    is_rule,
    is_setting,
    trimmed,
)
from .source import ABOVE, BELOW, COMMENT, HEADER_AGAIN, RULE, SUMMARY, UNREADABLE, Source
from .summaries import LAST_ROWS, statistic_named

NUMBERED = re.compile(r"\s*#\s*\d")  # as in #2, which is more often a name than a comment
CAPTION = re.compile(r"[^\W\d]+: [^\W\d]|\(\d+ rows?\)")  # as in `Source: Eurostat, 2023`
DROP_MISSING = {"--drop-missing": "to drop such rows"}
DECLARED = "those that --missing drops"  # marks a row that is dropped with no error


class Sieve:
    def __init__(self, source: Source, used: list[Column], formats: list[Format]) -> None:
        self.source, self.options, self.skipped = source, source.options, source.skipped
        self.columns, self.used, self.formats = source.columns, used, formats
        taken = {c.index for c in used} | {c.time.index for c in used if c.time}
        self.unused = [column for column in self.columns if column.index not in taken]
        self.valued = [*used, *(column for column in self.unused if column.kind.is_value)]
        self.end = 1 + max(*taken, *(column.index for column in self.valued))
        self.headings = source.headings
        # Columns with only gaps so far. If a number comes later, they should have been features.
        is_default = self.options.features is None
        self.awaited = [column for column in self.unused if is_default and column.is_undecided]
        first = self.columns[0].sample
        self.are_names_marked = 2 * sum(is_marked([cell]) for cell in first) > len(first)
        self.are_names_captions = any(map(CAPTION.match, first))
        self.codes = set(self.options.missing) - {"none"}

        self.last_data_line = self.previous_line = 0
        self.notes = array("q")  # lines since then, which are notes unless more data follows
        self.refusal_of_notes = Refusal("", {})  # raised if data does follow them
        self.heading_line = 0  # a note that looks like the header of a second table
        self.labelled: list[Row] = []  # rows such as `Total,,255` since the last data
        self.first_problem = ""

    def data_in(self, batch: Batch) -> Batch:
        """Whole columns are far quicker to read. Only if that fails is each row looked at."""
        is_settled = self.last_data_line and not (self.notes or self.labelled)
        if is_settled and self.have_one_shape(batch.table):
            with suppress(Unreadable, InvalidInput):
                batch = self.with_values(batch.lines, batch.table)
                self.last_data_line = self.previous_line = batch.lines[-1]
                return batch
        return self.batch_of(list(filter(self.is_data, batch.rows)))

    def batch_of(self, rows: list[Row]) -> Batch:
        return self.with_values([line for line, _ in rows], [cells for _, cells in rows])

    def with_values(self, lines: Sequence[int], table: list[list[str]]) -> Batch:
        pairs = zip(self.used, self.formats) if table else ()
        return Batch(lines, table, [form.values(column.cells_in(table)) for column, form in pairs])

    def have_one_shape(self, table: list[list[str]]) -> bool:
        """Whether the rows are as wide as the columns, with no comment and no number astray."""
        widths = set(map(len, table))
        if len(widths) != 1 or min(widths) < len(self.columns):
            return False
        blank = [*range(len(self.columns), min(widths)), *(column.index for column in self.awaited)]
        if any(re.search(r"\d", "".join([cells[j] for cells in table])) for j in blank):
            return False
        if self.columns[0] not in self.unused:  # a comment there would fail as a number anyway
            return True
        starts = self.columns[0].cells_in(table)
        return not (re.search("#|//", "".join(starts)) and any(map(COMMENT_MARK.match, starts)))

    def is_data(self, row: Row) -> bool:
        line, cells = row
        follows_gap, self.previous_line = line > self.previous_line + 1, line
        if is_marked(cells) and self.is_comment(row):
            self.skipped.add(COMMENT, [line])
            return False
        is_early = line < self.source.first_line and not self.headings
        if is_early and (is_setting(cells) or (len(cells) == 1 and cells[0].isdecimal())):
            self.skipped.add(ABOVE, [line])
            return False
        problem = self.problem_with(row)
        if problem:
            self.set_aside(row, problem, follows_gap)
            return False
        self.drop_labelled()
        if self.notes:
            self.drop_notes()
        for column in self.awaited:
            if kind_of(cell_at(cells, column.index)).is_number:
                raise Refusal(
                    f"line {line}, column {column.name!r} has a number, but none above",
                    {choice_of(self.used): "to leave it out"},
                )
        self.last_data_line = line
        return True

    def is_comment(self, row: Row) -> bool:
        line, cells = row
        if self.options.comments == "keep" and self.columns[0].kind != TEXT:
            first = COMMENT_MARK.sub("", cells[0], count=1)
            is_alone = self.source.separator.isspace() and not first
            unmarked = cells[1:] if is_alone and cells[1:] else [first.strip(), *cells[1:]]
            if not self.problem_with((line, unmarked)):
                cells[:] = unmarked
                return False
        is_spaced = SURE_COMMENT.match(cells[0])
        is_text = self.columns[0].kind == TEXT
        is_numbered = is_text and NUMBERED.match(cells[0])
        if is_text and not is_spaced and (is_numbered or self.are_names_marked):
            return False
        options = self.options
        may_be_name = is_numbered or (is_text and self.source.is_plain)
        if (is_spaced and not may_be_name and options.comments != "keep") or self.problem_with(row):
            return True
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
            cell = (column.cells_in([cells])[0] if column.time else cells[column.index]).strip()
            try:
                form.read(cell)
            except Unreadable as fault:
                if isinstance(fault, Declared) or cell in self.codes:
                    return DECLARED
                what = f"{cell[:SHOWN_CHARACTERS]!r} {fault}" if cell else "the cell is empty"
                lacks_time = column.time and not cell_at(cells, column.time.index)
                name = column.time.name if column.time and lacks_time else column.name
                return f"line {line}, column {name!r}: {what}"
            except InvalidInput as error:
                raise Refusal.of(error, f"line {line}, column {column.name!r}") from None
        return None

    def is_as_wide(self, cells: list[str]) -> bool:
        return len(trimmed(cells)) <= len(self.columns) <= len(cells)

    def differs_only_in_text(self, cells: list[str]) -> bool:
        """Whether a row with too many or too few cells still has every value in its column."""
        if self.is_as_wide(cells):
            return True
        end = self.end
        if len(cells) < end:
            return False
        # A stray separator in a name moves the last value, or its mark of a gap, into the note.
        may_shift = any(column.kind == TEXT for column in self.columns[:end])
        for note in trimmed(cells)[end : end + 1]:
            if self.is_value(note) or (may_shift and kind_of(note) != TEXT):
                return False
        found = (cells[column.index].strip() for column in self.valued)
        return all(self.is_value(cell) or (cell and kind_of(cell) == EMPTY) for cell in found)

    def is_value(self, cell: str) -> bool:
        return kind_of(cell, self.options.date_format).is_value or bool(MEASURE.fullmatch(cell))

    def set_aside(self, row: Row, problem: str, follows_gap: bool) -> None:
        """Account for a row that cannot be fitted."""
        line, cells = row
        may_sum_up = self.last_data_line and len(self.labelled) < LAST_ROWS
        if is_rule(cells):
            self.skipped.add(RULE, [line])
        elif trimmed(cells) in self.headings:
            self.skipped.add(HEADER_AGAIN, [line])
            self.refusal_of_notes.remedies.pop("--drop-missing", None)  # they were its title
        elif problem == DECLARED:
            self.drop(row, problem)
        elif self.options.totals == "drop" and self.has_label(cells):
            self.skipped.add(SUMMARY, [line])
        elif self.is_note(row):
            self.add_note(row, problem, follows_gap)
        elif may_sum_up and not self.options.totals and self.has_label(cells):
            self.labelled.append(row)
        else:
            self.drop(row, problem)

    def has_label(self, cells: list[str]) -> bool:
        """Whether a word such as `Total` explains why the row lacks a number."""
        odd = [cell_at(cells, column.index) for column in self.unfilled(cells)]
        is_explained = odd and all(statistic_named(cell) for cell in odd if cell)
        return bool(is_explained) and self.is_as_wide(cells) and any(map(statistic_named, cells))

    def unfilled(self, cells: list[str]) -> list[Column]:
        """The used columns that have no value of their own kind in this row."""
        kinds = (kind_of(cell_at(cells, c.index), self.options.date_format) for c in self.used)
        return [column for column, kind in zip(self.used, kinds) if kind != column.kind]

    def drop(self, row: Row, problem: str) -> None:
        if problem != DECLARED and not self.options.drop_missing:
            raise Refusal(problem, self.cures(row, may_end=self.is_apart(row)) | DROP_MISSING)
        self.first_problem = self.first_problem or problem
        self.skipped.add(UNREADABLE, [row[0]])

    def is_apart(self, row: Row) -> bool:
        return row[0] > self.last_data_line + 1

    def cures(self, row: Row, may_end: bool) -> dict[str, str]:
        """The options that read the file if this is no bad row, but a header or a total, say."""
        line, cells = row
        remedies = {}
        may_be_names = len(cells) >= len(self.columns) and TEXT in map(kind_of, cells)
        if may_be_names and not (self.headings or self.last_data_line):
            remedies[f"--header {line}"] = "if these are the names"
        if may_end and self.last_data_line:
            remedies[f"--lines :{line - 1}"] = "if the table ends above it"
        if self.is_as_wide(cells) and not remedies and not self.source.is_query:
            remedies = self.other_choice(self.unfilled(cells))
        if self.has_label(cells):
            remedies["--totals drop"] = "if it is a summary"
        return remedies

    def other_choice(self, unfilled: list[Column]) -> dict[str, str]:
        """The options that fit without the columns that have gaps."""
        *features, target = self.used
        if target not in unfilled:
            whole = [c for c in features if c not in unfilled and all(c.sample)]
            names = ", ".join(repr(c.name) for c in features if c not in whole)
            is_possible = whole and unfilled
            return {choice_of([*whole, target]): f"to fit without {names}"} if is_possible else {}
        if self.options.target is None and target.is_mostly_empty:
            columns = [replace(c, kind=EMPTY) if c.is_mostly_empty else c for c in self.columns]
            with suppress(InvalidInput):
                used = choose_columns(columns, self.options, self.source.first_line)
                when = f"to fit {used[-1].name!r}, as {target.name!r} is mostly empty"
                return {choice_of(used): when}
        return {}

    def is_note(self, row: Row) -> bool:
        return self.is_prose(row[1], self.used)

    def is_prose(self, cells: list[str], used: list[Column]) -> bool:
        """Whether the row is a title or a note, and not a damaged row of data."""
        if CAPTION.match(cells[0]) and not self.are_names_captions:
            return True
        kinds = {c: kind_of(cell_at(cells, c.index), self.options.date_format) for c in self.valued}
        values = {c for c in self.valued if kinds[c] == c.kind != TEXT}
        words = sum(kinds[c] not in (c.kind, EMPTY) for c in used)
        if not words:
            return not values and not any(cell_at(cells, c.index) for c in used)
        used_values = len(values.intersection(used))
        is_sentence = self.source.separator == " " and words >= max(used_values, 2)
        if used_values and self.is_as_wide(cells) and not is_sentence:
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
        if not self.notes:
            # To drop a heading, or a title that stands apart, would join two tables.
            drop = {} if self.is_apart(row) or is_heading else DROP_MISSING
            self.refusal_of_notes = Refusal(problem, self.cures(row, may_end=True) | drop)
        self.notes.append(line)

    def drop_notes(self) -> None:
        """Data has followed the notes. So they were bad rows, or the start of another table."""
        if self.heading_line:
            raise two_tables(self.heading_line)
        if not self.options.drop_missing:
            raise self.refusal_of_notes
        self.skipped.add(UNREADABLE, self.notes)
        del self.notes[:]

    def drop_labelled(self) -> None:
        """Treat the labelled rows as bad rows, now that they have proved to be no summaries."""
        while self.labelled:
            row = self.labelled.pop(0)
            self.drop(row, self.problem_with(row) or DECLARED)

    def finish(self) -> None:
        self.drop_labelled()
        self.skipped.add(BELOW, self.notes)
        if not self.last_data_line and not self.source.is_query:
            cause = self.first_problem and f", as in {self.first_problem}"
            raise InvalidInput(f"no row has a number in every used column{cause}")


def choice_of(used: list[Column]) -> str:
    *features, target = (str(c.index + 1) for column in used for c in (column, column.time) if c)
    return f"--target {target} --features {','.join(features)}"


def holds_a_row(cells: list[str]) -> bool:
    """Whether the text is mainly numbers, and so may be a row with a wrong separator."""
    kinds = kinds_of_words(" ".join(cells))
    for split in kinds, list(map(kind_of, cells)):
        if any(left.is_number and right.is_number for left, right in pairwise(split)):
            return True
    values = sum(kind.is_value for kind in kinds)
    return values > kinds.count(TEXT) and any(kind.is_number for kind in kinds)

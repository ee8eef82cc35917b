"""Open a table: study its first lines, then hand on its rows, and list the lines left out."""

from __future__ import annotations

from array import array
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import TextIO

from .block import Sample
from .columns import describe_columns
from .layout import find_layout
from .options import Options
from .rows import Line, read_lines, split

SAMPLE_LINES = 1000
SAMPLE_CHARACTERS = 200_000  # so that a wide table is not slower to study than to read
FEWEST_SAMPLE_LINES = 5

ABOVE, BELOW, OUTSIDE = "above the data", "below the data", "outside --lines"
COMMENT, RULE, HEADER_AGAIN = "comment", "rule or empty row", "header repeated"
SUMMARY, UNREADABLE = "summary of other rows", "missing or unreadable cell"


class Skipped:
    """The numbers of the lines that are neither blank, the header nor data, by reason."""

    def __init__(self) -> None:
        self.lines: dict[str, array[int]] = {}  # compact, as there may be millions

    def add(self, reason: str, lines: Iterable[int]) -> None:
        self.lines.setdefault(reason, array("q")).extend(lines)

    def count(self, reason: str) -> int:
        return len(self.lines.get(reason, ()))

    def by_reason(self) -> list[tuple[str, list[int]]]:
        listed = [(reason, sorted(lines)) for reason, lines in self.lines.items() if lines]
        return sorted(listed, key=lambda entry: entry[1][0])


class Source:
    def __init__(self, file: TextIO, options: Options, least_values: int) -> None:
        self.options, self.skipped = options, Skipped()
        lines = read_lines(file)
        if options.last_line:
            lines = self.up_to(options.last_line, lines)
        above, lines = self.take_lines_above(lines)
        sample = take_sample(lines)
        layout = find_layout(Sample(above, sample, least_values), options)
        self.separator, self.header = layout.block.separator, layout.header
        self.first_line = layout.block.first_line
        self.columns = describe_columns(layout, options.date_format)

        header_line = self.header.line if self.header else 0
        self.skipped.add(ABOVE, (n for n, text in sample if n < header_line and text.strip()))
        for numbers in self.skipped.lines.values():
            if header_line in numbers:
                numbers.remove(header_line)
        below = (line for line in sample if line[0] > header_line)
        self.rows = split(chain(below, lines), self.separator)

    def up_to(self, last_line: int, lines: Iterator[Line]) -> Iterator[Line]:
        for number, text in lines:
            if number <= last_line:
                yield number, text
            elif text.strip():
                self.skipped.add(OUTSIDE, [number])

    def take_lines_above(self, lines: Iterator[Line]) -> tuple[list[Line], Iterator[Line]]:
        """Of the lines that cannot be data, those that may hold the header; and the rest."""
        header = self.options.header or 0
        start = max(self.options.first_line or 1, header + 1)
        kept: list[Line] = []
        latest: deque[Line] = deque(maxlen=SAMPLE_LINES)
        for number, text in lines:
            if number >= start:
                lines = chain([(number, text)], lines)
                break
            if text.strip():
                self.skipped.add(ABOVE if number <= header else OUTSIDE, [number])
                is_early = number <= SAMPLE_LINES or number == header
                (kept if is_early else latest).append((number, text))
        return sorted([*kept, *latest]), lines


def take_sample(lines: Iterator[Line]) -> list[Line]:
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        size += len(line[1])
        is_large = size > SAMPLE_CHARACTERS and len(sample) >= FEWEST_SAMPLE_LINES
        if is_large or len(sample) == SAMPLE_LINES:
            break
    return sample

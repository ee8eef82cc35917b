"""Open a table: study its first lines, then hand on its rows, and list the lines left out."""

import re
import sys
from array import array
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, product

from ...errors import InvalidInput
from .block import Sample
from .cells import loose
from .columns import describe_columns
from .formats import shown_mark
from .layout import find_layout
from .options import Options
from .rows import Line, split, trimmed

SAMPLE_LINES = 1000
SAMPLE_CHARACTERS = 200_000  # so that a wide table is not slower to study than to read
FEWEST_SAMPLE_LINES = 5
MOST_RUNS_LISTED = 10  # of skipped lines, such as 3-5, in one sentence
JSON_START = re.compile(r'\[?\s*\{\s*"')

ABOVE, BELOW, OUTSIDE = "above the data", "below the data", "outside --lines"
COMMENT, RULE, HEADER_AGAIN = "comment", "rule or empty row", "header repeated"
UNCHOSEN = "may be names, which --header LINE chooses"
SUMMARY, UNREADABLE = "summary of other rows", "missing or unreadable cell"


class Skipped:
    """The numbers of the lines that are neither blank, the header nor data, by reason."""

    def __init__(self) -> None:
        self.lines: dict[str, array[int]] = {}  # compact, as there may be millions

    def add(self, reason: str, lines: Iterable[int]) -> None:
        self.lines.setdefault(reason, array("q")).extend(lines)

    @property
    def dropped(self) -> int:
        """How many of them are rows of the table, and not titles or the like."""
        return sum(len(self.lines.get(reason, ())) for reason in (UNREADABLE, SUMMARY))

    def by_reason(self) -> list[tuple[str, list[int]]]:
        listed = [(reason, sorted(lines)) for reason, lines in self.lines.items() if lines]
        return sorted(listed, key=lambda entry: entry[1][0])

    def sentences(self, verb: str = "Skipped") -> list[str]:
        sentences = []
        for reason, lines in self.by_reason():
            # Consecutive lines have the same difference between their number and their place.
            groups = groupby(enumerate(lines), key=lambda pair: pair[1] - pair[0])
            runs = [[line for _, line in group] for _, group in islice(groups, MOST_RUNS_LISTED)]
            text = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs)
            if rest := len(lines) - sum(map(len, runs)):
                text += f" and {rest:,} more"
            sentences.append(f"{verb} {'line' if len(lines) == 1 else 'lines'} {text}: {reason}.")
        return sentences


class Source:
    """`names` are those of a fitted table, if these are rows to predict."""

    def __init__(
        self, texts: Iterable[str], options: Options, least_values: int, names: Sequence[str] = ()
    ) -> None:
        self.options, self.skipped, self.is_query = options, Skipped(), bool(names)
        texts = iter(texts)
        if options.last_line:
            texts = self.up_to(options.last_line, texts)
        lines = enumerate(texts, 1)
        above = self.take_lines_above(lines)
        sample = take_sample(lines)
        check_not_json([text.strip() for _, text in sample if text.strip()])
        names = names or [options.target or "", *(options.features or "").split(",")]
        expected = set(map(loose, names)) - {""}
        layout = find_layout(Sample(above, sample, least_values, expected), options)
        self.separator, self.header = layout.block.separator, layout.header
        self.first_line = layout.block.first_line
        self.is_plain = layout.block.plain_header == layout.block.every_row[0]
        self.columns = describe_columns(layout, options.date_format)

        header_line = layout.headers[0].line if layout.headers else 0
        self.skipped.add(ABOVE, (n for n, text in sample if n < header_line and text.strip()))
        for (line, _), numbers in product(layout.headers, self.skipped.lines.values()):
            if line in numbers:
                numbers.remove(line)
        self.skipped.add(UNCHOSEN, [] if self.header else (line for line, _ in layout.headers))
        self.headings = [trimmed(names) for _, names in layout.headers]
        header_end = layout.headers[0].last_line if layout.headers else 0
        below = chain([text for number, text in sample if number > header_end], texts)
        numbering = range(max(sample[0][0], header_end + 1), sys.maxsize)
        kept_width = len(self.columns) if self.is_query else 0
        self.batches = split(below, numbering, self.separator, kept_width)

    def decimal_mark(self) -> str | None:
        """The decimal mark, if any column of numbers shows it."""
        return shown_mark([cell for c in self.columns if c.kind.is_number for cell in c.sample])

    def up_to(self, last_line: int, texts: Iterator[str]) -> Iterator[str]:
        yield from islice(texts, min(last_line, sys.maxsize))
        self.skipped.add(
            OUTSIDE, (n for n, text in enumerate(texts, last_line + 1) if text.strip())
        )

    def take_lines_above(self, lines: Iterator[Line]) -> list[Line]:
        """Skip the lines that the options rule out. Return those that may hold the names."""
        header = self.options.header or 0
        count = max((self.options.first_line or 1) - 1, header)
        kept: list[Line] = []
        latest: deque[Line] = deque(maxlen=SAMPLE_LINES)
        for number, text in islice(lines, min(count, sys.maxsize)):
            if text.strip():
                self.skipped.add(ABOVE if number <= header else OUTSIDE, [number])
                is_early = number <= SAMPLE_LINES or number == header
                (kept if is_early else latest).append((number, text))
        return sorted([*kept, *latest])


def check_not_json(texts: list[str]) -> None:
    """A table may have a line of JSON above it, so the last line must look like JSON too."""
    if texts and JSON_START.match("".join(texts[:3])) and texts[-1].endswith(tuple('{}[],"')):
        raise InvalidInput("this is JSON, not a table. `gdref predict MODEL FILE` applies a model")


def take_sample(lines: Iterator[Line]) -> list[Line]:
    sample, size = [], 0
    for line in lines:
        sample.append(line)
        size += len(line[1])
        is_large = size > SAMPLE_CHARACTERS and len(sample) >= FEWEST_SAMPLE_LINES
        if is_large or len(sample) == SAMPLE_LINES:
            break
    return sample

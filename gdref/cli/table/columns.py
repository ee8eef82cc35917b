"""Name a table's columns, and choose those that a fit uses."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import itemgetter

from ...errors import InvalidInput
from .cells import (
    DAY,
    EMPTY,
    NUMBER,
    PLAIN_NUMBER,
    TEXT,
    TIME,
    TRUTH,
    Kind,
    common_kind,
    kind_of,
    loose,
)
from .dates import formats_for, moment_of, spelled_out
from .formats import Dates, Format, Numbers, Truths
from .layout import Layout
from .options import Options, Refusal
from .rows import trimmed

LISTED_COLUMNS = 50  # in a message
# Such as <0.5, 12.3*, 12 ± 3, 5 ft 3 in and 1h30, but not the phrase `2 of 6`.
MEASURE = re.compile(
    r"(?!\d+ [a-z]+ \d+$)[<>~≤≥]? ?-?"
    r"(?:\d{1,20}(?:[.,]\d{1,20})? ?(?:[a-z°]{1,7}|[*#±'\"]{1,2}|$) ?){1,2}"
)
LABEL = re.compile(r"\d+([A-Ja-f]|st|nd|rd|th)?")  # such as 3B and 4th, but not 900g or 2M
UNNAMED = re.compile(r"column \d+")
INDEX_NAMES = ("", "Unnamed: 0", "..")  # what R, pandas and reST write above row numbers


@dataclass(frozen=True, eq=False)
class Column:
    index: int
    name: str
    kind: Kind
    sample: list[str]
    is_index: bool
    time: Column | None = None  # another column, which completes this one's dates

    @property
    def role(self) -> str:
        return "unnamed index" if self.is_index else self.kind.name

    @property
    def is_mostly_empty(self) -> bool:
        return 2 * sum(kind_of(cell) == EMPTY for cell in self.sample) > len(self.sample)

    @property
    def is_undecided(self) -> bool:
        """Whether its first cells are only gaps, so that numbers may still come further down."""
        if self.kind.is_value or any(kind_of(cell).is_value for cell in self.sample):
            return False
        return common_kind([*self.sample, "0"], None) == NUMBER

    @property
    def holds_measures(self) -> bool:
        """Whether it is text only because its numbers are written in several ways."""
        cells = [cell for cell in self.sample if kind_of(cell) != EMPTY]
        measures = [cell for cell in cells if kind_of(cell).is_number or MEASURE.fullmatch(cell)]
        are_labels = all(map(LABEL.fullmatch, cells))
        has_marks = any(kind_of(cell) != NUMBER for cell in measures)
        return self.kind == TEXT and has_marks and not are_labels and 2 * len(measures) > len(cells)

    @property
    def is_mostly_numbers(self) -> bool:
        """Whether it is text only because of a few words, as in `0, 1, refused, 1, absent`."""
        cells = [cell for cell in self.sample if kind_of(cell) != EMPTY]
        numbers = list(filter(PLAIN_NUMBER.fullmatch, cells))
        return self.kind == TEXT and 2 * len(numbers) > len(cells)

    def cells_in(self, rows: Sequence[list[str]]) -> list[str]:
        own = list(map(itemgetter(self.index), rows))
        if not self.time:
            return own
        return list(map(joined_moment, own, self.time.cells_in(rows)))

    def with_time(self, time: Column) -> Column:
        return replace(self, sample=list(map(joined_moment, self.sample, time.sample)), time=time)


def joined_moment(day: str, time: str) -> str:
    """If either part is blank, the whole moment is missing."""
    day, time = day.strip(), time.strip()
    return f"{day} {time}" if day and time else ""


def describe_columns(layout: Layout, date_format: str | None) -> list[Column]:
    block, header = layout.block, layout.header
    line, names = header or (0, [])
    typical = [cells for number, cells in block.typical if number > line]
    width = max(len(trimmed(cells)) for cells in [names, *typical])

    # Settings and notes must not decide how a column is read, but rows with gaps may.
    lines = range(block.first_line, block.typical[-1][0] + 1)
    body = [
        cells
        for n, cells in block.rows
        if n in lines and len(cells) >= block.width and not block.is_prose(cells)
    ]
    names = [" ".join(name.split()) for name in names] + [""] * width
    uses = Counter(names)
    columns: list[Column] = []
    for j, name in enumerate(names[:width]):
        sample = [cells[j] for cells in body if j < len(cells)]
        kind = common_kind(sample, date_format)
        is_unnamed = bool(header) and kind.is_number and name in INDEX_NAMES
        is_index = is_unnamed and all(column.kind == EMPTY for column in columns)
        if name and uses[name] > 1:
            name += f" (column {j + 1})"
        columns.append(Column(j, name or f"column {j + 1}", kind, sample, is_index))
    return columns


def with_numbers_as_dates(columns: list[Column], date_format: str) -> list[Column]:
    """If no other column has dates, the format is for the first that it reads, such as 20240131."""
    if any(column.kind in (DAY, TIME) for column in columns):
        return columns
    for column in columns:
        cells = [cell for cell in column.sample if kind_of(cell) == NUMBER]
        if cells and all(moment_of(cell, date_format) for cell in cells):
            dated = replace(column, kind=DAY, is_index=False)
            return [dated if other is column else other for other in columns]
    raise InvalidInput(f"no column has dates in the format {date_format!r}")


def choose_columns(columns: list[Column], options: Options, first_line: int) -> list[Column]:
    """The features, and then the target."""
    numeric = [column for column in columns if column.role == "numeric"]
    x = [] if options.features is None else find_columns(columns, options.features)
    others = [column for column in numeric if column not in x]
    if options.target is None and not others:
        raise too_few(columns)
    y = others[-1] if options.target is None else find_column(columns, options.target)
    for column in columns[y.index + 1 :] if options.target is None else []:
        if column not in x:
            check_passed_over(column, y, first_line)
    x = x or [column for column in others if column is not y]
    x = x or [column for column in columns if column.kind in (DAY, TIME) and column is not y]
    if not x:
        raise too_few(columns)
    if len({*x, y}) <= len(x):
        raise InvalidInput("a column is named twice in --target and --features")
    x = with_times_joined(x)
    if options.features is None and len(x) > 1 and not x[0].kind.is_number:
        remedies = {f"--features {column.index + 1}": f"for {column.name!r}" for column in x}
        raise Refusal("several columns hold dates or times", remedies)
    return [*x, y]


def check_passed_over(column: Column, target: Column, first_line: int) -> None:
    """Ask if a text column to the right of the default target may be the real one."""
    start = f"column {column.name!r} may be the target, but from line {first_line} on"
    remedies = {f"--target {target.index + 1}": f"to fit {target.name!r} without it"}
    if column.holds_measures:
        problem = "its numbers have several units or marks. Write them all in one way"
        raise Refusal(f"{start} {problem}", remedies)
    if column.is_mostly_numbers:
        remedies[f"--target {column.index + 1}"] = f"to fit {column.name!r}"
        raise Refusal(f"{start} it mixes numbers with words", remedies)


def with_times_joined(features: list[Column]) -> list[Column]:
    """A date and the time in the next column are one moment."""
    joined: list[Column] = []
    for column in features:
        last = joined[-1] if joined else column
        if last.kind == DAY and column.kind == TIME and column.index == last.index + 1:
            joined[-1] = last.with_time(column)
        else:
            joined.append(column)
    return joined


def too_few(columns: list[Column]) -> Refusal:
    found = ", ".join(f"{column.name!r} ({column.role})" for column in columns[:LISTED_COLUMNS])
    spare = [column for column in columns if column.is_index or column.kind == TRUTH]
    remedies = {f"--features {c.index + 1}": f"to use {c.name!r}" for c in spare}
    for column in [column for column in columns if column.kind == TEXT][:1]:
        if cells := [cell for cell in column.sample if kind_of(cell) != EMPTY]:
            remedies |= format_remedies(cells, cells[0])
    problem = f"a fit needs two numeric columns, a target and a feature; found {found}"
    return Refusal(problem, remedies)


def named(columns: list[Column], name: str) -> list[Column]:
    """The columns with that name. If there are none, letter case and spacing are ignored."""
    exact = [column for column in columns if column.name == name]
    return exact or [column for column in columns if loose(column.name) == loose(name)]


def find_column(columns: list[Column], wanted: str, by_number: bool = True) -> Column:
    found = named(columns, wanted)
    if len(found) != 1 and by_number:
        found = [column for column in columns if str(column.index + 1) == wanted.strip()]
    if len(found) != 1:
        names = ", ".join(f"{c.index + 1} {c.name!r}" for c in columns[:LISTED_COLUMNS])
        raise InvalidInput(f"no single column is called {wanted!r}. The file's columns are {names}")
    return found[0]


def find_columns(columns: list[Column], wanted: str) -> list[Column]:
    """Commas separate the names, except where they are part of one."""
    parts, found = wanted.split(","), []
    most_parts = max(column.name.count(",") for column in columns) + 1
    while parts:
        longer = (n for n in range(most_parts, 1, -1) if named(columns, ",".join(parts[:n])))
        count = next(longer, 1)
        found.append(find_column(columns, ",".join(parts[:count])))
        parts = parts[count:]
    return found


def formats_of(used: list[Column], separator: str, options: Options) -> list[Format]:
    """A used column that shows no decimal mark takes that of the others, if they agree."""
    formats = [format_of(column, separator, options) for column in used]
    set_mark(formats, common_mark(formats))
    return formats


def common_mark(formats: list[Format]) -> str | None:
    shown = {form.mark for form in formats if isinstance(form, Numbers) and form.mark}
    return shown.pop() if len(shown) == 1 else None


def set_mark(formats: list[Format], mark: str | None) -> None:
    for form in formats:
        if isinstance(form, Numbers):
            form.mark = form.mark or mark


def format_of(column: Column, separator: str, options: Options) -> Format:
    if column.kind == TRUTH:
        return Truths()
    if column.kind not in (DAY, TIME):
        kind = column.kind if column.kind.is_number else NUMBER
        return Numbers(kind, column.sample, separator, options)
    dates = [cell for cell in column.sample if kind_of(cell).is_value]
    others = [cell for cell in dates if not moment_of(cell, None)]
    # One impossible date is a bad cell, but 59:10 shows that 01:05 is minutes and seconds.
    if others and (column.kind == TIME or others == dates) and not options.date_format:
        raise Refusal(
            f"column {column.name!r} has dates or times such as {others[0]!r}, which are not in ISO"
            " form. They need a --date-format, as for strptime",
            format_remedies(dates, others[0]),
        )
    return Dates(options.date_format, column.kind, column.sample)


def format_remedies(cells: list[str], example: str) -> dict[str, str]:
    return {
        f"--date-format {shlex.quote(form)}": f"if {example!r} is {spelled_out(example, form)}"
        for form in formats_for(cells)
    }

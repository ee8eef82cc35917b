"""Recognise rows that sum up the others, by their numbers as well as by their labels."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from ...exact import Ratio, Vector, dot
from .cells import kind_of
from .columns import Column
from .formats import Format, Numbers, from_decimals
from .options import Refusal
from .rows import Row
from .source import SUMMARY, Source

LAST_ROWS = 10  # that may be summaries: pandas' `describe` writes eight
ROWS_COMPARED = 100  # with those, to tell an ordinary label or value
FEWEST_ABOVE, FEWEST_ABOVE_UNLABELLED = 3, 5  # fewer rows, such as 1, 2, 3, 6, match by chance
SUM_SLACK = 0.002  # published totals are sums of unrounded numbers
FLOAT_SLACK = 1e-12  # a spreadsheet computes in floats

EDGE = r"[^\w\n]{0,9}"  # bounded, so that a long run of dashes takes linear time
TOTAL = re.compile(
    rf"^{EDGE}(?:(?:sub-?)?total[se]?\b|(?:sum|summe|zwischensumme|gesamt){EDGE}$)"
    rf"|\b(?:sub)?totals?{EDGE}$",
    re.IGNORECASE | re.MULTILINE,
)
STATISTIC = re.compile(
    rf"{EDGE}(?:mean|average|avg|median|variance|sd|std|[257][05]%"
    rf"|st\w{{0,6}}\.? ?(?:dev|err)\w{{0,6}}){EDGE}",
    re.IGNORECASE,
)
DROP_OR_KEEP = {"--totals drop": "to skip such rows", "--totals keep": "to fit them"}


@dataclass(frozen=True)
class Tally:
    """What the statistics of one column need."""

    count: int = 0
    total: Fraction = Fraction(0)
    squares: Fraction = Fraction(0)
    least: float = math.inf
    most: float = -math.inf
    bottom: int = 1  # a power of ten that makes every value whole

    def including(self, x: Vector) -> Tally:
        return Tally(
            count=self.count + len(x),
            total=self.total + Fraction(sum(x.tops), x.bottom),
            squares=self.squares + Fraction(dot(x.tops, x.tops), x.bottom**2),
            least=min(self.least, x.min().round()),
            most=max(self.most, x.max().round()),
            bottom=max(self.bottom, x.bottom),
        )

    def statistics_equal_to(self, cell: Decimal) -> set[str]:
        """Those that round to the cell, at the digits that it shows."""
        m, value = self.count, float(cell)
        total = as_float(self.total)
        variation = as_float(self.squares - self.total**2 / m)
        sample_variance = variation / max(m - 1, 1)
        statistics: dict[str, list[float]] = {
            "sum": [total],
            "mean": [total / m],
            "minimum": [self.least],
            "maximum": [self.most],
            "count": [m],
            "deviation": [math.sqrt(sample_variance), math.sqrt(variation / m)],
            "variance": [sample_variance, variation / m],
            "standard error": [math.sqrt(sample_variance / m)],
        }
        half_digit = float(f"0.5e{min(int(cell.as_tuple().exponent), 0)}")
        return {
            name
            for name, results in statistics.items()
            for result in results
            if abs(result - value)
            <= half_digit + abs(value) * (SUM_SLACK if name == "sum" else FLOAT_SLACK)
        }


def as_float(value: Fraction) -> float:
    return Ratio(value.numerator, value.denominator).round()  # infinite, where float() would fail


def statistic_of(values: list[Decimal], above: list[Tally], is_labelled: bool) -> str | None:
    """The statistic of the rows above that this row holds, if any."""
    found = [tally.statistics_equal_to(value) for value, tally in zip(values, above)]
    shared = set.intersection(*found)
    if "sum" in shared:
        return "sum"
    if not is_labelled:
        has_more_digits = any(Fraction(v) * tally.bottom % 1 for v, tally in zip(values, above))
        return min(shared, default=None) if has_more_digits else None
    # A row of totals may hold rates too. One sum shows it, unless it just counts on: 0, 1, 2, 3.
    for value, tally in zip(map(Fraction, values), above):
        if value == tally.total and not tally.least - 1 <= value <= tally.most + 1:
            return "sum"
    return min(shared, default=None)


def form_of(label: str) -> str:
    """Labels such as R1 and R20, or two dates, have the same form."""
    return re.sub(r"\d+", "0", label.strip())


class Suspicion(NamedTuple):
    reason: str
    is_sure: bool  # the label and the numbers agree


class Summaries:
    def __init__(self, source: Source, used: list[tuple[Column, Format]], unused: list[Column]):
        self.options, self.skipped, self.unused = source.options, source.skipped, unused
        numbers = [(column, form) for column, form in used if isinstance(form, Numbers)]
        # A row with a date of its own sums up nothing.
        self.numbers = numbers if len(numbers) == len(used) else []
        self.tallies = [Tally() for _ in self.numbers]
        self.first: list[Row] = []
        self.recent: list[Row] = []

    def include(self, rows: list[Row], values: Sequence[Vector]) -> None:
        self.tallies = [tally.including(x) for tally, x in zip(self.tallies, values)]
        self.first, self.recent = self.first or rows[:1], rows[-ROWS_COMPARED:]

    def without_totals(self, rows: list[Row]) -> list[Row]:
        """Anywhere in a table, a row that is labelled as a total is in doubt."""
        if self.options.totals == "keep":
            return rows
        text = "\n".join(
            cells[c.index] for c in self.unused for _, cells in rows if c.index < len(cells)
        )
        if not TOTAL.search(text):
            return rows
        ends = self.options.first_line, self.options.last_line
        totals = {line for line, cells in rows if any(map(TOTAL.search, cells))} - {*ends}
        if totals and not self.options.totals:
            raise Refusal(f"line {min(totals)} is labelled as a total", DROP_OR_KEEP)
        self.skipped.add(SUMMARY, totals)
        return [row for row in rows if row[0] not in totals]

    def without_last(self, rows: list[Row]) -> list[Row]:
        """The table's last rows, less a run of summaries at their end."""
        runs = [] if self.options.totals == "keep" else list(self.runs_ending(rows))
        if not runs:
            return rows
        found = min(runs, key=lambda run: run.count(None))
        lines = [line for line, _ in rows[-len(found) :]]
        if not self.options.totals and not all(each and each.is_sure for each in found):
            if lines[-1] == self.options.last_line:
                return rows
            reason = next(each.reason for each in found if each)
            rest = (
                f", and the rest to line {lines[-1]} look like summaries too" if lines[1:] else ""
            )
            raise Refusal(f"line {lines[0]} {reason}{rest}", DROP_OR_KEEP)
        self.skipped.add(SUMMARY, lines)
        return rows[: -len(found)]

    def runs_ending(self, rows: list[Row]) -> Iterator[list[Suspicion | None]]:
        """For each row that may start the summaries, what it and each later row seem to be."""
        tallies = self.tallies
        for i, (_, cells) in enumerate(rows):
            above = [cells for _, cells in self.recent + rows[:i]]
            if self.suspicion(cells, tallies, above):
                found = [self.suspicion(later, tallies, above) for _, later in rows[i:]]
                # Data may follow a subtotal. Unknown statistics may follow any other summary.
                most_unknown = 0 if any(map(TOTAL.search, cells)) else len(found) // 2
                if found.count(None) <= most_unknown:
                    yield found
            values = (from_decimals([value]) for value in self.values_in(cells))
            tallies = [tally.including(x) for tally, x in zip(tallies, values)]

    def values_in(self, cells: list[str]) -> list[Decimal]:
        return [form.read(cells[column.index].strip()) for column, form in self.numbers]

    def suspicion(
        self, cells: list[str], tallies: list[Tally], above: list[list[str]]
    ) -> Suspicion | None:
        labels = self.new_labels(cells, above)
        is_named = any(TOTAL.search(label) or STATISTIC.fullmatch(label) for label in labels)
        fewest = 1 if is_named else FEWEST_ABOVE if labels else FEWEST_ABOVE_UNLABELLED
        has_enough = tallies and tallies[0].count >= fewest
        name = statistic_of(self.values_in(cells), tallies, bool(labels)) if has_enough else None
        if not name:
            return Suspicion("is labelled as a summary", False) if is_named and above else None
        # Where values repeat, as ratings do, an ordinary row often equals a statistic.
        repeats = sum(all(row[c.index] == cells[c.index] for c, _ in self.numbers) for row in above)
        is_named = is_named or any(label.lower() in (name, name[:3]) for label in labels)  # as Max
        if repeats > 1 and not is_named:
            return None
        return Suspicion(f"holds the {name} of the rows above it", is_named)

    def new_labels(self, cells: list[str], above: list[list[str]]) -> list[str]:
        """The row's unused cells that are unlike those above them."""
        labels = []
        for j in (column.index for column in self.unused if column.index < len(cells)):
            is_number = kind_of(cells[j]).is_number and not STATISTIC.fullmatch(cells[j])
            forms = (form_of(row[j]) for row in above if j < len(row))
            if not is_number and form_of(cells[j]) not in forms:
                labels.append(cells[j].strip())
        return labels

    def check_first(self) -> None:
        """Some tables start with their total. That shows only once it has been fitted."""
        fewest = FEWEST_ABOVE if self.unused else FEWEST_ABOVE_UNLABELLED
        is_settled = self.options.totals == "keep" or self.options.first_line
        if is_settled or not self.tallies or self.tallies[0].count <= fewest:
            return
        line, cells = self.first[0]
        pairs = zip(map(Fraction, self.values_in(cells)), self.tallies)
        if all(value and 2 * value == tally.total for value, tally in pairs):
            remedies = {f"--lines {line + 1}:": "to skip it", "--totals keep": "to fit it"}
            raise Refusal(f"line {line} holds the sum of the rows below it", remedies)

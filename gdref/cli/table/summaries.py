"""Keep totals, means and the like out of a fit, by their labels and by their numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from ...exact import Vector
from .cells import TEXT, kind_of
from .columns import Column
from .formats import Format, Numbers, from_decimals
from .options import Refusal
from .rows import Row
from .source import SUMMARY, Source
from .tallies import FEWEST_FOR_OTHERS, FEWEST_FOR_WEAK_SIGNS, Tally, statistic_of

LAST_ROWS = 10  # that may be summaries: pandas' `describe` writes eight
ROWS_KEPT = 100  # the first, to look for a subtotal, and the latest, to know an ordinary row

EDGE = r"[^\w\n]{0,9}"  # bounded, so that a long run of dashes takes linear time
TOTAL = re.compile(
    rf"^{EDGE}(?:(?:sub-?)?total[se]?\b|(?:sum|summe|zwischensumme|gesamt){EDGE}$)"
    rf"|\b(?:sub)?totals?{EDGE}$",
    re.IGNORECASE | re.MULTILINE,
)
TOTAL_STEM = re.compile("total|sum|gesamt")  # far quicker to look for
STATISTIC = re.compile(
    rf"{EDGE}(?:mean|average|avg|median|variance|sd|std|[257][05]%"
    rf"|st\w{{0,6}}\.? ?(?:dev|err)\w{{0,6}}){EDGE}",
    re.IGNORECASE,
)
DROP_OR_KEEP = {"--totals drop": "to skip such rows", "--totals keep": "to fit them"}


class Suspicion(NamedTuple):
    reason: str
    is_sure: bool  # the label and the numbers agree


class Summaries:
    def __init__(self, source: Source, used: list[tuple[Column, Format]], unused: list[Column]):
        self.options, self.skipped, self.width = source.options, source.skipped, len(source.columns)
        self.unused = unused
        numbers = [(column, form) for column, form in used if isinstance(form, Numbers)]
        self.numbers = numbers if len(numbers) == len(used) else []  # a dated row sums up nothing
        self.tallies = [Tally() for _ in self.numbers]
        self.first: list[Row] = []
        self.latest: list[Row] = []

    def include(self, rows: list[Row], values: Sequence[Vector]) -> None:
        self.tallies = [tally.including(x) for tally, x in zip(self.tallies, values)]
        self.first += rows[: ROWS_KEPT - len(self.first)]
        self.latest = rows[-ROWS_KEPT:]

    def without_totals(self, rows: list[Row]) -> list[Row]:
        """Anywhere in a table, a row that is labelled as a total is in doubt."""
        labels = [cell for _, cells in rows for cell in cells[self.width :]]
        for j in (column.index for column in self.unused):
            labels += [cells[j] for _, cells in rows if j < len(cells)]
        text = "\n".join(labels).lower()
        if self.options.totals == "keep" or not (TOTAL_STEM.search(text) and TOTAL.search(text)):
            return rows
        totals = {line for line, cells in rows if any(map(TOTAL.search, cells))}
        if not self.options.totals:
            totals -= {self.options.first_line, self.options.last_line}
            if totals:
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
            rest = f", and so the rows to line {lines[-1]} may be summaries" if lines[1:] else ""
            raise Refusal(f"line {lines[0]} {reason}{rest}", DROP_OR_KEEP)
        self.skipped.add(SUMMARY, lines)
        return rows[: -len(found)]

    def runs_ending(self, rows: list[Row]) -> Iterator[list[Suspicion | None]]:
        """For each row that may start the summaries, what it and each later row seem to be."""
        tallies = self.tallies
        for i, (_, cells) in enumerate(rows):
            above = [cells for _, cells in self.latest + rows[:i]]
            if above and self.suspicion(cells, tallies, above):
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
        name = statistic_of(self.values_in(cells), tallies, bool(labels)) if tallies else None
        if not name:
            return Suspicion("is labelled as a summary", is_sure=False) if is_named else None
        is_named = is_named or any(label.lower() in (name, name[:3]) for label in labels)  # as Max
        # Where values repeat, as ratings do, an ordinary row often equals a statistic.
        repeats = sum(all(row[c.index] == cells[c.index] for c, _ in self.numbers) for row in above)
        if repeats > 1 and not is_named:
            return None
        return Suspicion(f"holds the {name} of the rows above it", is_sure=is_named)

    def new_labels(self, cells: list[str], above: list[list[str]]) -> list[str]:
        """The row's unused cells that are unlike those above them."""
        labels = []
        for j in [*(column.index for column in self.unused), self.width]:
            label = label_in(cells, j)
            is_number = kind_of(label).is_number and not STATISTIC.fullmatch(label)
            if not is_number and form_of(label) not in (form_of(label_in(r, j)) for r in above):
                labels.append(label)
        return labels

    def check_first(self) -> None:
        """A total on top, or a subtotal under an unknown label, shows only once it is fitted."""
        if self.options.totals == "keep" or not self.tallies:
            return
        has_labels = any(column.kind == TEXT for column in self.unused)
        fewest = FEWEST_FOR_OTHERS if has_labels else FEWEST_FOR_WEAK_SIGNS
        line, cells = self.first[0]
        pairs = zip(map(Fraction, self.values_in(cells)), self.tallies)
        is_total = all(value and 2 * value == tally.total for value, tally in pairs)
        if is_total and self.tallies[0].count > fewest and line != self.options.first_line:
            remedies = {f"--lines {line + 1}:": "to skip it", "--totals keep": "to fit it"}
            raise Refusal(f"line {line} holds the sum of the rows below it", remedies)
        if has_labels and (line := self.first_subtotal()):
            raise Refusal(
                f"line {line} holds the sum of the rows above it. Label each subtotal Total",
                {"--totals keep": "if it is data"},
            )

    def first_subtotal(self) -> int:
        """The line of a row, not the last, that is the exact sum of those above it. Or else 0."""
        places = list(range(FEWEST_FOR_OTHERS, len(self.first) - 1))
        is_far = dict.fromkeys(places, False)
        for column, form in self.numbers:
            x = form.values(column.cells_in([cells for _, cells in self.first]))
            sums = list(accumulate(x.tops))
            places = [i for i in places if x.tops[i] == sums[i - 1] != 0]
            if not places:
                return 0
            for i in places:
                above = Tally().including(Vector(x.tops[:i]))
                is_far[i] = is_far[i] or above.is_far_from(Decimal(x.tops[i]))
        return next((self.first[i][0] for i in places if is_far[i]), 0)


def label_in(cells: list[str], j: int) -> str:
    return cells[j].strip() if j < len(cells) else ""


def form_of(label: str) -> str:
    """Labels such as R1 and R20, or two dates, have the same form."""
    return re.sub(r"\d+", "0", label)

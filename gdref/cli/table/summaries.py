"""Keep totals, means and the like out of a fit, by their labels and by their numbers."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from typing import NamedTuple

from ..._columns import as_column
from ...exact import Vector
from .cells import TEXT, kind_of
from .columns import Column
from .formats import Format, Numbers
from .options import Refusal
from .rows import Row, cell_at
from .source import SUMMARY, Source
from .tallies import Match, Tally, statistic_of

LAST_ROWS = 10  # that may be summaries: pandas' `describe` writes eight
ROWS_KEPT = 100  # the first, to look for a subtotal, and the latest, to know an ordinary row
# With fewer rows above it, a row matches by chance.
FEWEST_WITH_A_LABEL, FEWEST_WITHOUT = 3, 4

# Rough chances that an ordinary row looks so like a summary. They multiply.
ASK_BELOW, DROP_BELOW = 0.05, 1e-5
KNOWN_LABEL, ODD_LABEL = 1e-5, 0.01  # `Total`, and a word below dates or numbered names
WEAK_MATCH = 1e-3  # at best, for a sum in only some columns or a copy of another row
STATISTICS_TRIED = 5  # that are far enough apart to be separate chances

EDGE = r"[^\w\n]{0,9}"  # bounded, so that a long run of dashes takes linear time
TOTAL = re.compile(
    rf"^{EDGE}(?:(?:sub-?)?total[se]?\b|(?:sum|summe|zwischensumme|gesamt){EDGE}$)"
    rf"|\b(?:sub)?totals?{EDGE}$",
    re.IGNORECASE | re.MULTILINE,
)
TOTAL_STEM = re.compile("total|sum|gesamt")  # far quicker to look for
STATISTIC = re.compile(
    rf"{EDGE}(?:mean|average|avg|m[eé]dian[ae]?|m[aá]xim(?:um|o)|m[ií]nim(?:um|o)|variance|sd|std"
    rf"|[257][05]%|st\w{{0,6}}\.? ?(?:dev|err)\w{{0,6}}){EDGE}",
    re.IGNORECASE,
)
DROP_OR_KEEP = {"--totals drop": "to skip such rows", "--totals keep": "to fit them"}


class Suspicion(NamedTuple):
    chance: float
    reason: str = ""  # none, if neither its numbers nor its label name a statistic
    is_sure: bool = False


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
        run = min(runs, key=lambda run: math.prod(row.chance for row in run))
        lines = [line for line, _ in rows[-len(run) :]]
        is_sure = run[0].is_sure and all(row.reason and row.chance < ASK_BELOW for row in run)
        if not self.options.totals and not is_sure:
            if lines[-1] == self.options.last_line:
                return rows
            line, reason = next((n, row.reason) for n, row in zip(lines, run) if row.reason)
            rest = f", and so lines {lines[0]} to {lines[-1]} may be summaries" if lines[1:] else ""
            raise Refusal(f"line {line} {reason}{rest}", DROP_OR_KEEP)
        self.skipped.add(SUMMARY, lines)
        return rows[: -len(run)]

    def runs_ending(self, rows: list[Row]) -> Iterator[list[Suspicion]]:
        """For each row that may start the summaries, what it and each later row seem to be."""
        tallies = self.tallies
        for i, (_, cells) in enumerate(rows):
            above = [cells for _, cells in self.latest + rows[:i]]
            if above and (first := self.suspicion(cells, tallies, above)).chance < 1:
                rest = (
                    self.suspicion(row, tallies, above, follows=True) for _, row in rows[i + 1 :]
                )
                run = [first, *rest]
                # Data may follow a subtotal. Unknown statistics may go with any other summary.
                most_unknown = 0 if any(map(TOTAL.search, cells)) else len(run) // 2
                unknown = sum(not row.reason for row in run)
                if unknown <= most_unknown and min(row.chance for row in run) < ASK_BELOW:
                    yield run
            values = (as_column([value], "a number") for value in self.values_in(cells))
            tallies = [tally.including(x) for tally, x in zip(tallies, values)]

    def values_in(self, cells: list[str]) -> list[Decimal]:
        return [form.read(cells[column.index].strip()) for column, form in self.numbers]

    def suspicion(
        self, cells: list[str], tallies: list[Tally], above: list[list[str]], follows: bool = False
    ) -> Suspicion:
        """A row that follows a summary needs no new label to be another."""
        labels = self.new_labels(cells, above)
        chance = min(labels.values(), default=1)
        match = self.match(cells, tallies, above, bool(labels) or follows)
        if not match:
            if chance == KNOWN_LABEL:
                return Suspicion(chance, "is labelled as a summary")
            return Suspicion(chance * STATISTICS_TRIED)
        name, reason = match.statistic, f"holds the {match.statistic} of the rows above it"
        if chance == KNOWN_LABEL or {name, name[:3]} & set(map(str.lower, labels)):  # as Max
            return Suspicion(KNOWN_LABEL * match.chance, reason, is_sure=True)
        chance *= match.chance * STATISTICS_TRIED
        return Suspicion(chance, reason, is_sure=bool(labels) and chance < DROP_BELOW)

    def match(
        self, cells: list[str], tallies: list[Tally], above: list[list[str]], is_labelled: bool
    ) -> Match | None:
        """The statistic that the row holds, unless rows of data often do."""
        values = self.values_in(cells)
        match = statistic_of(values, tallies) if tallies else None
        if not match or (not match.is_whole_row and match.chance > ASK_BELOW):
            return None
        is_copy = any(all(row[c.index] == cells[c.index] for c, _ in self.numbers) for row in above)
        if is_copy or not match.is_whole_row:
            match = match._replace(chance=max(match.chance, WEAK_MATCH))
        if is_labelled:
            is_total = match.statistic == "sum" and match.is_whole_row and len(above) > 1
            return match if is_total or len(above) >= FEWEST_WITH_A_LABEL else None
        has_more_digits = any(map(Tally.has_fewer_digits_than, tallies, values))
        bound = WEAK_MATCH if match.statistic == "sum" or has_more_digits else DROP_BELOW
        return match if match.chance < bound and len(above) >= FEWEST_WITHOUT else None

    def new_labels(self, cells: list[str], above: list[list[str]]) -> dict[str, float]:
        """The row's unused cells that are unlike those above them, and the chance of each."""
        labels: dict[str, float] = {}
        for j in [*(column.index for column in self.unused), self.width]:
            label, forms = cell_at(cells, j), {form_of(cell_at(row, j)) for row in above}
            if form_of(label) in forms:
                continue
            if TOTAL.search(label) or STATISTIC.fullmatch(label):
                labels[label] = KNOWN_LABEL
            elif not kind_of(label).is_number:
                is_odd = len(forms) == 1 and "0" in min(forms) and "0" not in form_of(label)
                labels[label] = ODD_LABEL if is_odd else 1
        return labels

    def check_first(self) -> None:
        """A total on top, or a subtotal under an unknown label, shows only once it is fitted."""
        if self.options.totals == "keep" or not self.tallies:
            return
        has_labels = any(column.kind == TEXT for column in self.unused)
        fewest = FEWEST_WITH_A_LABEL if has_labels else FEWEST_WITHOUT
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
        rows = [cells for _, cells in self.first]
        columns = [form.values(column.cells_in(rows)) for column, form in self.numbers]
        sums = [list(accumulate(x.tops)) for x in columns]
        for i in range(FEWEST_WITH_A_LABEL, len(rows) - 1):
            if all(x.tops[i] == running[i - 1] != 0 for x, running in zip(columns, sums)):
                above = [Tally().including(Vector(x.tops[:i], x.bottom)) for x in columns]
                match = statistic_of(self.values_in(rows[i]), above)
                if match and match.chance < WEAK_MATCH:
                    return self.first[i][0]
        return 0


def form_of(label: str) -> str:
    """Labels such as R1 and R20, or two dates, have the same form."""
    return re.sub(r"\d+", "0", label)

"""Keep totals, means and the like out of a fit.

A row is skipped only if its label is a known word, whole, and its numbers are that statistic of
the rows above. With one of the two, the user is asked.
"""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from statistics import quantiles

from ...exact import Ratio, Vector
from .cells import DAY, TEXT, TIME, kind_of
from .columns import Column
from .formats import Numbers, Unreadable
from .options import Refusal
from .rows import SHOWN_CHARACTERS, Batch, Row, cell_at, trimmed
from .source import SUMMARY, Source

LAST_ROWS = 10  # this many are checked for summaries. pandas' `describe` writes eight
FIRST_ROWS = 100  # this many are checked for a subtotal under an unknown label
ROWS_KEPT = 2000  # of a longer column, only the sum, the mean and the count are known
FEWEST_ABOVE = 3  # with fewer rows above, a sum is often chance, as in 1, 2, 3
TELLING_DIGITS = 5  # numbers with fewer match too often to ask about
SUM_SLACK, FLOAT_SLACK = 0.002, 1e-12  # published totals are sums of unrounded numbers

LABELS = {
    "sum": "total,totals,totale,subtotal,sub total,grand total,sum,all,summe,zwischensumme,gesamt",
    "mean": "mean,average,avg",
    "median": "median,médiane,mediana,50%",
    "lower quartile": "25%",
    "upper quartile": "75%",
    "minimum": "minimum,mínimo,min",
    "maximum": "maximum,máximo,max",
    "count": "count",
    "deviation": "standard deviation,std deviation,std dev,st dev,stddev,stdev,std,sd",
    "variance": "variance",
    "standard error": "standard error,std error,std err",
}
STATISTICS = {word: name for name, words in LABELS.items() for word in words.split(",")}
SURE_WORDS = STATISTICS.keys() - {"all", "min", "max", "count", "sd", "std", "25%", "50%", "75%"}
TOTALS = {"total", "totals", "subtotal"}
# These make a phrase a note, as in `Mean of two trips`, `paid in total` and `above average`.
NOTE_WORDS = {"of", "in", "on", "the", "is", "was", "than", "above", "below", "about", "near"}
WORD = re.compile(r"[\w%]+")
DROP_OR_KEEP = {"--totals drop": "to skip such rows", "--totals keep": "to fit them"}


def words_of(label: str) -> list[str]:
    return WORD.findall(label.lower())


def statistic_named(label: str) -> str | None:
    return STATISTICS.get(" ".join(words_of(label)))


def may_name_one(label: str) -> bool:
    """At a table's end, `All`, `National average` and `Total Oil` are enough for a question."""
    words = set(words_of(label))
    return bool(statistic_named(label) or (words & SURE_WORDS and not words & NOTE_WORDS))


def labelled_as(label: str) -> str:
    return f"is labelled as a summary, by {label[:SHOWN_CHARACTERS]!r}"


class Tally:
    """What the statistics of one column need."""

    def __init__(self, column: Column, form: Numbers) -> None:
        self.place, self.form = column.index, form
        self.count, self.total = 0, 0.0
        self.first: list[float] = []

    def include(self, x: Vector) -> None:
        self.first += x.round() if self.count < ROWS_KEPT else []
        self.count += len(x)
        self.total += Ratio(sum(x.tops), x.bottom).round()

    def statistics(self) -> Iterator[tuple[str, float]]:
        m, mean = self.count, self.total / self.count
        yield from [("sum", self.total), ("mean", mean), ("count", m)]
        if 1 < m <= ROWS_KEPT:
            yield from [("minimum", min(self.first)), ("maximum", max(self.first))]
            quartiles = quantiles(self.first, method="inclusive")
            yield from zip(("lower quartile", "median", "upper quartile"), quartiles)
            variation = sum((x - mean) * (x - mean) for x in self.first)
            for variance in variation / m, variation / (m - 1):
                yield from [("variance", variance), ("deviation", variance**0.5)]
            yield "standard error", (variance / m) ** 0.5


class Summaries:
    def __init__(self, source: Source, tallies: dict[int, Tally], unused: list[Column]) -> None:
        self.options, self.skipped, self.width = source.options, source.skipped, len(source.columns)
        self.tallies = tallies  # by their places among the used columns
        self.first: list[Row] = []
        # A label that every row has is no label.
        self.labelling = [c for c in unused if not all(map(may_name_one, c.sample))]
        self.unlabelled = {c.index for c in unused if c not in self.labelling}

    def include(self, batch: Batch) -> None:
        self.first += islice(zip(batch.lines, batch.table), FIRST_ROWS - len(self.first))
        for j, tally in self.tallies.items() if batch.lines else ():
            tally.include(batch.values[j])

    def labels_in(self, cells: list[str]) -> list[str]:
        found = ((cell_at(cells, c.index), c.kind) for c in self.labelling)
        odd = [cell for cell, kind in found if kind == TEXT or kind_of(cell) != kind]
        return odd + trimmed(cells[self.width :])

    def numbers_in(self, cells: list[str]) -> list[tuple[Tally, Decimal]]:
        """The row's numbers. A summary may lack some, or have `Total` in a column of years."""
        found = ((tally, cells[tally.place].strip()) for tally in self.tallies.values())
        return [(t, t.form.read(cell)) for t, cell in found if cell and not statistic_named(cell)]

    def may_be_labelled(self, table: list[list[str]]) -> bool:
        """A quick test, by whole columns."""
        places = [column.index for column in self.labelling]
        places += range(self.width, max(map(len, table), default=0))
        text = "\n".join([cells[j] for j in places for cells in table if j < len(cells)]).lower()
        return text.islower() and any(word.split()[-1] in text for word in SURE_WORDS)

    def without_labelled(self, rows: list[Row]) -> list[Row]:
        """Far from the end, only a label shows a summary, as spreadsheets write `North Total`."""

        def is_sure(label: str) -> bool:
            words = words_of(label)
            if not may_name_one(label):
                return False
            if " ".join(words) in SURE_WORDS or words[-1] in TOTALS:
                return True
            is_likely = words[-1] in SURE_WORDS or not TOTALS.isdisjoint(words)
            return is_likely and self.options.totals == "drop"

        labels = ((line, label) for line, cells in rows for label in self.labels_in(cells))
        return self.without(rows, {n: labelled_as(label) for n, label in labels if is_sure(label)})

    def start_with(self, rows: list[Row]) -> bool:
        """Whether the summaries start here: the first row seems one, and so do half of the rows."""
        if not self.first or not self.suspicion(rows[0][1], follows_one=False):
            return False
        return 2 * len(self.doubts_about(rows)) >= len(rows)

    def doubts_about(self, rows: list[Row]) -> dict[int, str]:
        found = ((line, self.suspicion(cells, follows_one=True)) for line, cells in rows)
        return {line: doubt for line, doubt in found if doubt}

    def without_proven(self, rows: list[Row]) -> list[Row]:
        proven = [line for line, cells in rows if self.is_proven(cells)]
        self.skipped.add(SUMMARY, proven)
        return [row for row in rows if row[0] not in proven]

    def without_last(self, rows: list[Row]) -> list[Row]:
        rest = self.without_proven(rows)
        return self.without(rest, self.doubts_about(rest))

    def without(self, rows: list[Row], doubts: dict[int, str]) -> list[Row]:
        """Drop the doubted rows, or ask about them. A row that --lines names is kept."""
        ends = () if self.options.totals else (self.options.first_line, self.options.last_line)
        lines = {line for line, _ in rows if line in doubts and line not in ends}
        if lines and not self.options.totals:
            raise Refusal(f"line {min(lines)} {doubts[min(lines)]}", DROP_OR_KEEP)
        self.skipped.add(SUMMARY, lines)
        return [row for row in rows if row[0] not in lines]

    def is_proven(self, cells: list[str]) -> bool:
        labels = (cell for j, cell in enumerate(cells) if j not in self.unlabelled)
        named = set(map(statistic_named, labels)) - {None}
        try:
            return bool(named) and not named.isdisjoint(held(self.numbers_in(cells)))
        except Unreadable:
            return False

    def suspicion(self, cells: list[str], follows_one: bool) -> str:
        """Why the row may be a summary, or nothing."""
        labels = self.labels_in(cells)
        if label := next(filter(may_name_one, labels), None):
            return labelled_as(label)
        numbers = self.numbers_in(cells)
        is_dated = any(kind_of(cell, self.options.date_format) in (DAY, TIME) for cell in cells)
        if is_dated or len(self.first) < FEWEST_ABOVE:
            return ""
        sums = sum(is_clear_sum(x, tally.total, tally.first) for tally, x in numbers)
        may_hold_rates = labels and len(self.first) > FEWEST_ABOVE
        if sums == len(numbers) or (may_hold_rates and 2 * sums >= len(numbers)):
            return "holds the sum of the rows above it"
        is_hinted = follows_one or not SURE_WORDS.isdisjoint(words_of(" ".join(labels)))
        names = held(numbers) if is_hinted or not are_ordinary(numbers, bool(labels)) else []
        return f"holds the {names[0]} of the rows above it" if names else ""

    def check_first(self) -> None:
        """Look for a total in the first row, and for subtotals under unknown labels."""
        for i, (line, cells) in enumerate(self.first if len(self.tallies) > 1 else []):
            if line in (self.options.first_line, self.options.last_line):
                continue
            numbers = self.numbers_in(cells) if i == 0 or self.labels_in(cells) else []
            if i == 0 and all(is_clear_sum(x, t.total - float(x), t.first[1:]) for t, x in numbers):
                remedies = {f"--lines {line + 1}:": "to skip it", "--totals keep": "to fit it"}
                raise Refusal(f"line {line} holds the sum of the rows below it", remedies)
            if numbers and all(is_clear_sum(x, sum(t.first[:i]), t.first[:i]) for t, x in numbers):
                problem = "holds the sum of the rows above it. Label each subtotal Total"
                raise Refusal(f"line {line} {problem}", DROP_OR_KEEP)


def held(numbers: list[tuple[Tally, Decimal]]) -> list[str]:
    """The statistics that all the numbers are."""
    names = list(LABELS) if numbers else []
    for tally, x in numbers:
        found = tally.statistics() if names else ()
        own = {name for name, value in found if rounds_to(x, name, value)}
        names = [name for name in names if name in own]
    return names


def are_ordinary(numbers: list[tuple[Tally, Decimal]], has_label: bool) -> bool:
    """Whether the numbers could match by chance: they are short, and rounded as the rest are."""
    digits = 0
    for tally, x in numbers:
        _, own, exponent = x.normalize().as_tuple()
        if int(exponent) < 0 and all(round(y, -int(exponent) - 1) == y for y in tally.first):
            return False
        # A number that is common above proves nothing. One copy is allowed for a row like `Peak`.
        if x and tally.first.count(float(x)) <= (1 if has_label else 0):
            digits += len(own)
    return digits < TELLING_DIGITS


def rounds_to(number: Decimal, statistic: str, value: float) -> bool:
    half_digit = float(f"0.5e{min(int(number.as_tuple().exponent), 0)}")
    slack = SUM_SLACK if statistic == "sum" else FLOAT_SLACK
    return abs(value - float(number)) <= half_digit + slack * abs(float(number))


def is_clear_sum(number: Decimal, total: float, terms: list[float]) -> bool:
    """Whether it is their sum, and stands well apart. After 0, 10 and 20, 30 is just the next."""
    if len(terms) < FEWEST_ABOVE or not rounds_to(number, "sum", total):
        return False
    least, most = min(terms), max(terms)
    gap = (most - least) / max(len(set(terms)) - 1, 1) * (1 + FLOAT_SLACK)
    return not least - gap <= float(number) <= most + gap

"""Tell by its numbers alone whether a row is a statistic of other rows."""

from __future__ import annotations

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from statistics import median
from typing import NamedTuple

from ...exact import Ratio, Vector, dot

VALUES_KEPT = 2000  # of a column, for its median and to see which values repeat
SUM_SLACK = 0.002  # published totals are sums of unrounded numbers
FLOAT_SLACK = 1e-12  # a spreadsheet computes in floats


class Match(NamedTuple):
    chance: float  # that an ordinary row would match as well
    statistic: str
    is_whole_row: bool = True


@dataclass(frozen=True)
class Tally:
    """What the statistics of one column need."""

    count: int = 0
    total: Fraction = Fraction(0)
    squares: Fraction = Fraction(0)
    least: float = math.inf
    most: float = -math.inf
    step: Fraction = Fraction(0)  # the largest number that divides every value
    first: tuple[float, ...] = ()

    def including(self, x: Vector) -> Tally:
        return Tally(
            count=self.count + len(x),
            total=self.total + Fraction(sum(x.tops), x.bottom),
            squares=self.squares + Fraction(dot(x.tops, x.tops), x.bottom**2),
            least=min(self.least, x.min().round()),
            most=max(self.most, x.max().round()),
            step=common_step(self.step, Fraction(math.gcd(*x.tops), x.bottom)),
            first=self.first + tuple(x.round() if self.count < VALUES_KEPT else ()),
        )

    @cached_property
    def statistics(self) -> list[tuple[str, float]]:
        m, total = self.count, as_float(self.total)
        variation = as_float(self.squares - self.total**2 / m)
        variances = variation / max(m - 1, 1), variation / m
        return [
            ("sum", total),
            ("mean", total / m),
            ("median", median(self.first) if len(self.first) == m else math.nan),
            ("minimum", self.least),
            ("maximum", self.most),
            ("count", m),
            *(("deviation", math.sqrt(variance)) for variance in variances),
            *(("variance", variance) for variance in variances),
            ("standard error", math.sqrt(variances[0] / m)),
        ]

    def matches(self, cell: Decimal) -> dict[str, float]:
        """The statistics that round to the cell, each with the chance of so near a miss."""
        value, found = float(cell), {}
        half_digit = float(f"0.5e{min(int(cell.as_tuple().exponent), 0)}")
        for name, result in self.statistics:
            miss, slack = abs(result - value), SUM_SLACK if name == "sum" else FLOAT_SLACK
            if miss <= half_digit + slack * abs(result) < math.inf:
                found[name] = self.chance_near(cell, miss)
        if "sum" in found and self.is_far_from(cell):
            # As seldom as m uniform numbers add up to less than 1. Long tails set a limit.
            found["sum"] /= math.factorial(min(self.count, 5))
        return found

    def chance_near(self, cell: Decimal, miss: float) -> float:
        width = max(as_float(common_step(self.step, Fraction(cell))), 2 * miss)
        if_spread_evenly = width / (self.most - self.least + width) if width else 1
        return max(if_spread_evenly, (self.first.count(float(cell)) - 1) / len(self.first))

    def is_far_from(self, cell: Decimal) -> bool:
        """Whether it lies over a gap outside the rest. 30 is the sum of 0, 10, 20, but is next."""
        mean_gap = (self.most - self.least) / max(self.count - 1, 1)
        gap = max(mean_gap, as_float(self.step)) * (1 + FLOAT_SLACK)
        return not self.least - gap <= float(cell) <= self.most + gap

    def has_fewer_digits_than(self, cell: Decimal) -> bool:
        return self.step.denominator % Fraction(cell).denominator > 0


def common_step(a: Fraction, b: Fraction) -> Fraction:
    return Fraction(math.gcd(a.numerator, b.numerator), math.lcm(a.denominator, b.denominator))


def as_float(value: Fraction) -> float:
    return Ratio(value.numerator, value.denominator).round()  # infinite, where float() would fail


def statistic_of(values: list[Decimal], above: list[Tally]) -> Match | None:
    found = [tally.matches(value) for value, tally in zip(values, above)]
    shared = set(found[0]).intersection(*found)
    matches = [Match(math.prod(each[name] for each in found), name) for name in shared]
    # A row of totals may hold rates too, so its other columns need not match.
    triples = zip(found, values, above)
    sums = [each["sum"] for each, x, tally in triples if "sum" in each and tally.is_far_from(x)]
    if sums and not shared:
        matches.append(Match(math.prod(sums) * len(values), "sum", is_whole_row=False))
    return min(matches, default=None)

"""Tell by its numbers alone whether a row is a statistic of other rows."""

from __future__ import annotations

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from ...exact import Ratio, Vector, dot

# With fewer rows above it, a row matches by chance.
FEWEST_FOR_SUMS, FEWEST_FOR_OTHERS, FEWEST_FOR_WEAK_SIGNS = 2, 3, 4
SUM_SLACK = 0.002  # published totals are sums of unrounded numbers
FLOAT_SLACK = 1e-12  # a spreadsheet computes in floats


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
        m, value, total = self.count, float(cell), as_float(self.total)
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

        def rounds_to_it(result: float, name: str) -> bool:
            slack = SUM_SLACK if name == "sum" else FLOAT_SLACK
            return abs(result - value) <= half_digit + slack * abs(result) < math.inf

        return {name for name in statistics if any(rounds_to_it(r, name) for r in statistics[name])}

    def is_far_from(self, cell: Decimal) -> bool:
        """Whether it lies over a step outside the rest. 30 is the sum of 0, 10, 20, but is next."""
        step = (self.most - self.least) / max(self.count - 1, 1) * (1 + FLOAT_SLACK)
        return not self.least - step <= float(cell) <= self.most + step


def as_float(value: Fraction) -> float:
    return Ratio(value.numerator, value.denominator).round()  # infinite, where float() would fail


def statistic_of(values: list[Decimal], above: list[Tally], is_labelled: bool) -> str | None:
    """The statistic of the rows above that this row holds, if that is unlikely to be chance."""
    pairs, m = list(zip(values, above)), above[0].count
    found = [tally.statistics_equal_to(value) for value, tally in pairs]
    shared = set.intersection(*found)
    if not is_labelled:
        has_more_digits = any(Fraction(value) * tally.bottom % 1 for value, tally in pairs)
        if m < FEWEST_FOR_WEAK_SIGNS or not ("sum" in shared or has_more_digits):
            return None
    # A row of totals may hold rates too, so its other columns need not match.
    sums = [pair for pair, names in zip(pairs, found) if "sum" in names]
    far = [(value, tally) for value, tally in sums if tally.is_far_from(value)]
    if far and 2 * len(sums) > len(pairs) and m >= FEWEST_FOR_SUMS:
        return "sum"
    if m >= FEWEST_FOR_WEAK_SIGNS and any(Fraction(value) == tally.total for value, tally in far):
        return "sum" if is_labelled else None
    if m >= FEWEST_FOR_WEAK_SIGNS and "sum" in shared and all(values):
        return "sum"  # of mixed signs
    return min(shared - {"sum"}, default=None) if m >= FEWEST_FOR_OTHERS else None

"""Notice a number, such as -999, that stands for a missing value."""

from __future__ import annotations

import re
from collections.abc import Sequence
from decimal import Context
from fractions import Fraction

from ...exact import Vector
from .options import Refusal

NINES = re.compile(r"-?(9+(\.9+)?|9{3,}0+)")  # the last as in 9.99E+30
EXACT = Context(prec=40_000)  # more digits than a number within the size limit has
KEPT = 4  # values at each end: enough to see past a few codes
LEAST_STRAY = 99  # nines of this size may be another code, even in one row
FEWEST_DIGITS = 10  # among fewer other rows, all single digits, two nines are chance


class Codes:
    def __init__(self, name: str) -> None:
        self.name, self.count = name, 0
        # The least and the greatest few values, in order: each one's first line, and its count.
        self.ends: dict[Fraction, tuple[int, int]] = {}

    def include(self, lines: Sequence[int], x: Vector) -> None:
        self.count += len(x)
        ends = list(self.ends)
        low, high = (ends[KEPT - 1], ends[KEPT]) if len(ends) == 2 * KEPT else (0, 0)
        if low * x.bottom < min(x.tops) and max(x.tops) < high * x.bottom:
            return
        distinct = sorted(set(x.tops))
        for top in {*distinct[:KEPT], *distinct[-KEPT:]}:
            line, count = self.ends.get(Fraction(top, x.bottom), (lines[x.tops.index(top)], 0))
            self.ends[Fraction(top, x.bottom)] = line, count + x.tops.count(top)
        ends = sorted(self.ends)
        self.ends = {end: self.ends[end] for end in ends[:KEPT] + ends[-KEPT:]}

    def check(self) -> None:
        are_digits = all(abs(end) < 10 and end.denominator == 1 for end in self.ends)
        nines = [end for end in self.ends if NINES.fullmatch(spelled(end))]
        strays = [end for end in nines if abs(end) >= LEAST_STRAY]
        for code, (line, count) in self.ends.items():
            others = [end for end in self.ends if end != code]
            rest = [end for end in others if end not in strays] or others
            if count == 1 or not rest or not is_far(code, rest):
                continue
            # Two levels, such as -1 and 1, are data.
            is_odd = code in nines or (code < 0 <= rest[0] and len(rest) > 1)
            is_chance = are_digits and (self.count - count < FEWEST_DIGITS or len(rest) == 1)
            if is_odd and not is_chance:
                lone = [end for end in strays if self.ends[end][1] == 1 and is_far(end, rest)]
                codes = [spelled(end) for end in (code, *lone)]
                options, listed = " --missing ".join(codes), " or ".join(codes)
                raise Refusal(
                    f"line {line}, column {self.name!r}: {codes[0]} may be a code for a missing"
                    f" value. It is in {count:,} rows, far from the rest",
                    {
                        f"--missing {options}": f"if {listed} marks a gap",
                        "--missing none": f"if {codes[0]} is data",
                    },
                )


def is_far(value: Fraction, rest: list[Fraction]) -> bool:
    """Whether it lies further from them than their whole range."""
    return max(rest[0] - value, value - rest[-1]) > rest[-1] - rest[0]


def spelled(number: Fraction) -> str:
    return f"{EXACT.divide(number.numerator, number.denominator):f}"

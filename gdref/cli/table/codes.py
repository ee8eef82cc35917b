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
FEWEST_DIGITS = 10  # among fewer other rows, all single digits, two nines are chance


class Codes:
    def __init__(self, name: str) -> None:
        self.name, self.count = name, 0
        # The two least and the two greatest values, in order: each one's first line, and its count.
        self.ends: dict[Fraction, tuple[int, int]] = {}

    def include(self, lines: Sequence[int], x: Vector) -> None:
        self.count += len(x)
        ends = list(self.ends)
        if ends[1:] and ends[1] * x.bottom < min(x.tops) and max(x.tops) < ends[-2] * x.bottom:
            return
        distinct = sorted(set(x.tops))
        for top in {*distinct[:2], *distinct[-2:]}:
            line, count = self.ends.get(Fraction(top, x.bottom), (lines[x.tops.index(top)], 0))
            self.ends[Fraction(top, x.bottom)] = line, count + x.tops.count(top)
        ends = sorted(self.ends)
        self.ends = {end: self.ends[end] for end in ends[:2] + ends[-2:]}

    def check(self) -> None:
        ends = list(self.ends)
        are_digits = all(abs(end) < 10 and end.denominator == 1 for end in ends)
        for code, *rest in (ends, ends[::-1]) if ends[1:] else ():
            if len(rest) > 2 and self.ends[rest[-1]][1] > 1 and NINES.fullmatch(spelled(rest[-1])):
                del rest[-1]  # each end may have a code
            (line, count), spread, text = self.ends[code], abs(rest[-1] - rest[0]), spelled(code)
            # Two levels, such as -1 and 1, are data.
            is_odd = NINES.fullmatch(text) or (code < 0 <= rest[0] and spread)
            is_chance = are_digits and (self.count - count < FEWEST_DIGITS or not spread)
            if count > 1 and is_odd and not is_chance and abs(rest[0] - code) > spread:
                raise Refusal(
                    f"line {line}, column {self.name!r}: {text} may be a code for a missing value."
                    f" It is in {count:,} rows, far from the rest",
                    {f"--missing {text}": f"if {text} is one", "--missing none": "if it is data"},
                )


def spelled(number: Fraction) -> str:
    return f"{EXACT.divide(number.numerator, number.denominator):f}"

"""Notice a number, such as -999, that stands for a missing value."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from decimal import Context

from ...exact import Vector
from .options import Refusal

NINES = re.compile(r"-?(9+(\.9+)?|9{3,}0+)")  # the last as in 9.99E+30
EXACT = Context(prec=40_000)  # more digits than a number within the size limit has
KEPT = 4  # values at each end: enough to see past a few codes
LEAST_STRAY = 99  # 99, 999 and so on may be a second code, even if they come only once
FEWEST_DIGITS = 10  # in a shorter column of single digits, two nines are no surprise


class Codes:
    def __init__(self, name: str) -> None:
        self.name, self.count, self.bottom = name, 0, 1
        # The few least and greatest numerators, in order, each with its first line and its count.
        self.ends: dict[int, tuple[int, int]] = {}

    def include(self, lines: Sequence[int], x: Vector) -> None:
        self.count += len(x)
        bottom = math.lcm(self.bottom, x.bottom)
        ends = {top * bottom // self.bottom: seen for top, seen in self.ends.items()}
        tops, self.bottom = x.tops if bottom == x.bottom else x.over(bottom), bottom
        low, high = list(ends)[KEPT - 1 : KEPT + 1] if len(ends) == 2 * KEPT else (0, 0)
        outer = sorted([top for top in tops if top <= low or top >= high])
        distinct = list(dict.fromkeys(outer))
        for top in {*distinct[:KEPT], *distinct[-KEPT:]}:
            line, count = ends.get(top) or (lines[tops.index(top)], 0)
            ends[top] = line, count + bisect_right(outer, top) - bisect_left(outer, top)
        order = sorted(ends)
        self.ends = {top: ends[top] for top in order[:KEPT] + order[-KEPT:]}

    def spelled(self, top: int) -> str:
        return f"{EXACT.divide(top, self.bottom):f}"

    def check(self) -> None:
        """Ask about an extreme that repeats, lies far out, and is all nines or the one negative."""
        are_digits = all(abs(end) < 10 * self.bottom and not end % self.bottom for end in self.ends)
        nines = [end for end in self.ends if NINES.fullmatch(self.spelled(end))]
        strays = [end for end in nines if abs(end) >= LEAST_STRAY * self.bottom]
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
                codes = [self.spelled(end) for end in (code, *lone)]
                options, listed = " --missing ".join(codes), " or ".join(codes)
                raise Refusal(
                    f"line {line}, column {self.name!r}: {codes[0]} may be a code for a missing"
                    f" value. It is in {count:,} rows, far from the rest",
                    {
                        f"--missing {options}": f"if {listed} marks a gap",
                        "--missing none": f"if {codes[0]} is data",
                    },
                )


def is_far(value: int, rest: list[int]) -> bool:
    """Whether the gap between the value and the rest is wider than the rest's own range."""
    return max(rest[0] - value, value - rest[-1]) > rest[-1] - rest[0]

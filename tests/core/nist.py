"""Read NIST's linear least-squares sets, from the .dat files as NIST publishes them."""

import re
from fractions import Fraction
from typing import NamedTuple

NAMES = "Norris Pontius NoInt1 NoInt2 Filip Longley".split() + [f"Wampler{k}" for k in range(1, 6)]
FIRST_DATA_LINE = 61


class Dataset(NamedTuple):
    xs: list
    ys: list
    intercept: bool
    certified: list  # the weights, and then the intercept if there is one
    r_squared: Fraction


def read(data, name, number=Fraction):
    text = (data / "nist" / f"{name}.dat").read_text(encoding="ascii")
    estimates = {
        int(k): Fraction(v) for k, v in re.findall(r"^ +B(\d+) +(\S+) +\S+ *$", text, re.M)
    }
    intercept = [estimates.pop(0)] if 0 in estimates else []
    lines = text.splitlines()[FIRST_DATA_LINE - 1 :]
    rows = [list(map(number, line.split())) for line in lines if line.strip()]
    xs = [row[1:] for row in rows]
    if len(xs[0]) == 1:  # the features are its powers
        xs = [[x**k for k in estimates] for (x,) in xs]
    r_squared = Fraction(re.search(r"R-Squared +(\S+)", text)[1])
    certified = [*estimates.values(), *intercept]
    return Dataset(xs, [row[0] for row in rows], bool(intercept), certified, r_squared)

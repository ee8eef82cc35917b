"""The inner loop of descent: convert θ to ints, and each exact derivative back to a float.

It is written for speed, in plain ints and loops. θ is turned into ints once, however many of its
derivatives are asked for, and the denominators are kept from step to step.
"""

from math import frexp, ldexp, trunc

from ._gram import Gram
from ._portable import BITS, INF, divide, mul
from ._types import Callable, Ints, Theta
from .exact import Ratio, dot, scaled

SIGNIFICAND = ldexp(1, BITS)  # multiplying by this makes the fraction from frexp an integer
HEADROOM = 8  # extra bits added whenever θ needs a finer unit, so that this seldom happens
SHORT_BITS = 256  # the denominators of ordinary data are shorter


def in_floats(
    slope_from_sums: Callable[[Ints, int, Ints], int], data: Gram, factor: Ratio, is_shared: bool
) -> Callable[[Theta, int], float]:
    """The function from θ and j to factor · Σ e·xⱼ, rounded once. Any overflow gives infinity.

    If all the derivatives share one θ, and the rows are few, Xᵀ·(X·θ) is the cheaper way to XᵀX·θ.
    """
    rows = list(zip(*data.columns)) if is_shared else []
    table = data.columns if rows else data.sums
    # The columns need a common denominator. Normally the table is scaled to it once, here. If one
    # tiny value would then make all its entries long, θ is scaled at every step instead.
    lifts = scaled(data.lifts, factor.top)
    xy = scaled(data.sums[data.y], lifts[data.y] << BITS)
    if not rows and (data.bottom >> SHORT_BITS) == 0:
        table, lifts = [list(map(mul, row[: data.y], lifts)) for row in table[: data.y]], []

    # θ is held as ints over 2^(BITS + shift), and Σ x·y is scaled to match.
    shift = 0
    bottoms = scaled(data.bottoms, (data.bottom * factor.bottom) << BITS)
    seen: Theta = []
    tops: list[int] = []

    def derivative(theta: Theta, j: int) -> float:
        nonlocal shift, xy, bottoms, seen, tops
        try:
            if theta != seen:
                seen, tops = [], []
                for value in theta:
                    fraction, place = frexp(value)
                    if place + shift < 0:
                        finer = HEADROOM - place - shift
                        tops, bottoms = scaled(tops, 1 << finer), scaled(bottoms, 1 << finer)
                        xy = scaled(xy, 1 << finer)
                        shift += finer
                    tops.append(trunc(fraction * SIGNIFICAND) << (place + shift))
                if lifts:
                    tops = list(map(mul, tops, lifts))
                if rows:
                    tops = predictions(rows, tops)
                seen = theta.copy()
            return divide(slope_from_sums(table[j], xy[j], tops), bottoms[j])
        except (OverflowError, ValueError):  # which `trunc` raises for a θ that is not finite
            return INF

    return derivative


def predictions(rows: list[tuple[int, ...]], weights: list[int]) -> list[int]:
    return [dot(row, weights) for row in rows]

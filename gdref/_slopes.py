"""The exact product XᵀX·θ − Xᵀy, an entry at a time. It is all the work of a descent step.

So it is written for speed, in plain ints and loops. θ is turned into ints once, however many of
its derivatives are asked for, and the denominators are kept from step to step.
"""

from math import frexp, ldexp, trunc

from ._gram import Gram
from ._portable import BITS, INF, divide, mul
from ._types import Callable, Theta
from .exact import Ratio, dot, scaled

SIGNIFICAND = ldexp(1, BITS)  # what makes the fraction from frexp whole
HEADROOM = 8  # spare bits taken when θ needs a finer unit, so that it seldom does
SHORT_BITS = 256  # the denominators of ordinary data are shorter


def slopes_of(data: Gram, factor: Ratio, is_shared: bool) -> Callable[[Theta, int], float]:
    """The function from θ and j to factor · Σ e·xⱼ, rounded once. Any overflow gives infinity.

    If all the derivatives share one θ, and the rows are few, Xᵀ·(X·θ − y) is the cheaper way.
    """
    rows = list(zip(*data.columns)) if is_shared else []
    table = data.columns if rows else data.sums
    # Each column needs its lift to the common denominator. The table takes that once and for all,
    # unless one tiny value would make all its entries long. Then θ takes it, at every step.
    lifts = scaled(data.lifts, factor.top)
    if not rows and data.bottom >> SHORT_BITS == 0:
        table, lifts = [list(map(mul, row, lifts)) for row in table[: data.y]], []

    # θ, and a last entry of −1 for y, are held as ints over 2^(BITS + shift).
    shift = 0
    minus_one = -1 << BITS
    bottoms = scaled(data.bottoms, (data.bottom * factor.bottom) << BITS)
    seen: Theta = []
    tops: list[int] = []

    def slope(theta: Theta, j: int) -> float:
        nonlocal shift, minus_one, bottoms, seen, tops
        try:
            if theta != seen:
                seen, tops = [], []
                for value in theta:
                    fraction, place = frexp(value)
                    if place + shift < 0:
                        finer = HEADROOM - place - shift
                        tops, bottoms = scaled(tops, 1 << finer), scaled(bottoms, 1 << finer)
                        minus_one <<= finer
                        shift += finer
                    tops.append(trunc(fraction * SIGNIFICAND) << (place + shift))
                tops.append(minus_one)
                if lifts:
                    tops = list(map(mul, tops, lifts))
                if rows:
                    tops = errors(rows, tops)
                seen = theta.copy()
            return divide(sum(map(mul, table[j], tops)), bottoms[j])
        except (OverflowError, ValueError):  # which `trunc` raises for a θ that is not finite
            return INF

    return slope


def errors(rows: list[tuple[int, ...]], weights: list[int]) -> list[int]:
    return [dot(row, weights) for row in rows]

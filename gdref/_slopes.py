"""The exact product XᵀX·θ − Xᵀy, an entry at a time. It is all the work of a descent step.

So it is written for speed, in plain ints and loops. θ is turned into ints once, however many of
its derivatives are asked for, and the denominators are kept from step to step.
"""

from math import frexp, ldexp, trunc

from ._gram import Gram
from ._portable import BITS, INF, divide, mul
from ._types import Callable, Theta
from .exact import Ratio, scaled

SIGNIFICAND = ldexp(1, BITS)  # what makes the fraction from frexp whole
HEADROOM = 8  # spare bits taken when θ needs a finer unit, so that it seldom does


def slopes_of(data: Gram, factor: Ratio) -> Callable[[Theta, int], float]:
    """The function from θ and j to factor · Σ e·xⱼ, rounded once. Any overflow gives infinity."""
    sums = data.sums
    *lifts, y_lift = scaled(data.lifts, factor.top)

    # θ is held as ints over 2^(BITS + shift), each times its column's lift.
    shift = 0
    constants = [(-row[data.y] * y_lift) << BITS for row in sums]
    bottoms = scaled(data.bottoms, (data.bottom * factor.bottom) << BITS)
    seen: Theta = []
    tops: list[int] = []

    def slope(theta: Theta, j: int) -> float:
        nonlocal shift, constants, bottoms, seen, tops
        try:
            if theta != seen:
                seen, tops = [], []
                for k, value in enumerate(theta):
                    fraction, place = frexp(value)
                    if place + shift < 0:
                        more = HEADROOM - place - shift
                        tops = scaled(tops, 1 << more)
                        constants = scaled(constants, 1 << more)
                        bottoms = scaled(bottoms, 1 << more)
                        shift += more
                    tops.append((trunc(fraction * SIGNIFICAND) * lifts[k]) << (place + shift))
                seen = theta.copy()
            return divide(sum(map(mul, sums[j], tops), constants[j]), bottoms[j])
        except (OverflowError, ValueError):  # as `trunc` says of a θ that is not finite
            return INF

    return slope

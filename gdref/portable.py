"""All that differs between interpreters: the width of a float, and what MicroPython lacks."""

from math import frexp, ldexp

if False:  # for type checkers only
    from collections.abc import Callable

# Common boards have 32-bit floats. Literals alone would be folded by mpy-cross, in 64 bits.
WIDE = ldexp(1, -30) + 1 > 1
BITS, MAX_EXPONENT = (53, 1024) if WIDE else (24, 128)
INF = float("inf")


def nearest(top: int, bottom: int) -> float:
    """The float nearest to top / bottom, ties to even, and zero as +0.0. [ROUND-1]"""
    if top <= 0:
        return 0.0 - nearest(-top, bottom) if top else 0.0
    # Scale so that the last bit of the result is worth 1. Subnormals share the lowest place.
    place = max(bit_length(top) - bit_length(bottom), 3 - MAX_EXPONENT) - BITS
    top <<= max(-place, 0)
    bottom <<= max(place, 0)
    if top >= bottom << BITS:
        bottom <<= 1
        place += 1
    digits, rest = divmod(top, bottom)
    digits += 2 * rest + (digits & 1) > bottom
    return INF if bit_length(digits) + place > MAX_EXPONENT else ldexp(digits, place)


def quotients(tops: list[int], bottom: int) -> list[float]:
    """Each top / bottom, rounded once."""
    try:
        return [divide(top, bottom) + 0.0 for top in tops]  # adding 0.0 mends a -0.0
    except OverflowError:
        return [nearest(top, bottom) for top in tops]


if hasattr(float, "hex"):  # CPython and PyPy
    from math import gcd, isqrt
    from operator import mul, truediv

    BATCH = 1024  # rows summed at a time
    divide: "Callable[[int, int], float]" = truediv  # on ints it is correctly rounded
    bit_length = int.bit_length
    float_ratio = float.as_integer_ratio
else:
    BATCH = 4
    divide = nearest

    def bit_length(value: int) -> int:  # type: ignore[misc]
        bits = 4 * len(hex(value))
        while bits and not value >> bits - 1:
            bits -= 1
        return bits

    def float_ratio(value: float) -> tuple[int, int]:  # type: ignore[misc]
        fraction, place = frexp(value)
        place -= BITS
        return int(ldexp(fraction, BITS)) << max(place, 0), 1 << max(-place, 0)

    def mul(top: int, value: int) -> int:  # type: ignore[misc]
        return top * value

    def gcd(top: int, bottom: int) -> int:  # type: ignore[misc]
        while bottom:
            top, bottom = bottom, top % bottom
        return top

    def isqrt(value: int) -> int:  # type: ignore[misc]
        root = 2 << bit_length(value) // 2
        while root * root > value:
            root = (root + value // root) // 2
        return root

"""All that differs between interpreters: their floats, and what MicroPython lacks."""

from math import frexp, ldexp

TYPE_CHECKING = False  # type checkers take this name as true
FULL_PYTHON = hasattr(float, "hex")  # with the whole standard library, unlike MicroPython
INF = float("inf")

# Common boards have 32-bit floats. Literals alone would be folded by mpy-cross, in 64 bits.
WIDE_BITS = 53
WIDE = ldexp(1, -30) + 1 > 1
BITS, MAX_EXPONENT = (53, 1024) if WIDE else (24, 128)
LOWEST_PLACE = 3 - MAX_EXPONENT - BITS  # the smallest float is 2 to this power

if TYPE_CHECKING or FULL_PYTHON:
    from math import gcd as gcd, isqrt as isqrt
    from operator import mul as mul, truediv

    bit_length = int.bit_length
    float_ratio = float.as_integer_ratio
else:

    def bit_length(value: int) -> int:
        bits = 4 * len(hex(value))
        while bits and value >> (bits - 1) == 0:
            bits -= 1
        return bits

    def float_ratio(value: float) -> tuple[int, int]:
        fraction, place = frexp(value)
        place -= BITS
        return int(ldexp(fraction, BITS)) << max(place, 0), 1 << max(-place, 0)

    def mul(a: int, b: int) -> int:
        return a * b

    def gcd(a: int, b: int) -> int:
        while b:
            a, b = b, a % b
        return a

    def isqrt(value: int) -> int:
        root = 2 << (bit_length(value) // 2)
        while root * root > value:
            root = (root + value // root) // 2
        return root


def nearest(top: int, bottom: int) -> float:
    """The float nearest to top / bottom, ties to even, and zero as +0.0. [ROUND-1]"""
    if top == 0:
        return 0.0
    if top < 0:
        return 0.0 - nearest(-top, bottom)
    # Scale so that the last bit of the result is worth 1. Subnormals share the lowest place.
    place = max(bit_length(top) - bit_length(bottom) - BITS, LOWEST_PLACE)
    top <<= max(-place, 0)
    bottom <<= max(place, 0)
    if top >= bottom << BITS:
        bottom <<= 1
        place += 1
    digits, rest = divmod(top, bottom)
    if 2 * rest > bottom or (2 * rest == bottom and digits % 2 == 1):
        digits += 1
    return INF if bit_length(digits) + place > MAX_EXPONENT else ldexp(digits, place)


# The quickest correctly rounded division. It may give -0.0, or raise OverflowError.
divide = truediv if FULL_PYTHON else nearest


def nearest_each(tops: list[int], bottom: int) -> list[float]:
    """Each top / bottom, rounded once."""
    try:
        return [divide(top, bottom) + 0.0 for top in tops]  # adding 0.0 mends a -0.0
    except OverflowError:
        return [nearest(top, bottom) for top in tops]

"""All that differs between interpreters: their floats, and what MicroPython lacks.

The floats are measured at import, since they vary between builds of one interpreter. The
measurements use `ldexp`, because a cross-compiler would evaluate literals in its own floats.
"""

from math import frexp, ldexp

const = bool  # MicroPython's compiler leaves out any code under `if` a const(False)
TYPE_CHECKING = const(False)  # type checkers take this name as true
FULL_PYTHON = hasattr(float, "hex")  # False on MicroPython, which lacks most of the library
INF = float("inf")


def measure_floats() -> tuple[int, int, bool]:
    """The floats' significant bits, the exponent that overflows, and whether subnormals exist."""
    bits = 1
    while 1 + ldexp(1, -bits) > 1:
        bits += 1
    exponent, power = 1, ldexp(1, 1)
    while power < INF:
        exponent, power = 2 * exponent, power * power
    return bits, exponent, ldexp(1, 2 - exponent) / 2 > 0


BITS, MAX_EXPONENT, HAS_SUBNORMALS = measure_floats()
LOWEST_PLACE = 3 - MAX_EXPONENT - BITS  # no float has a bit below 2 to this power

if TYPE_CHECKING or FULL_PYTHON:
    from collections.abc import Callable, Iterable
    from math import gcd as gcd, isqrt as isqrt
    from operator import mul as mul

    bit_length = int.bit_length
    float_ratio = float.as_integer_ratio

    def dot(left: Iterable[int], right: Iterable[int]) -> int:
        """left₁·right₁ + left₂·right₂ + …, as far as the shorter one goes."""
        return sum(map(mul, left, right))
else:
    CHUNK_BITS = 96  # an int of this size is within the range of any float
    CHUNK = 1 << CHUNK_BITS

    def bit_length(value: int) -> int:
        bits = 0
        while value > CHUNK:
            value >>= CHUNK_BITS
            bits += CHUNK_BITS
        rest = frexp(value)[1]
        was_rounded_up = rest > 0 and (value >> (rest - 1)) == 0
        return bits + (rest - 1 if was_rounded_up else rest)

    def float_ratio(value: float) -> tuple[int, int]:
        fraction, place = frexp(value)
        # Boards with 22-bit floats may fill in two more bits when they read one. `int` drops those.
        last = place - BITS if place - BITS > LOWEST_PLACE else LOWEST_PLACE
        top = int(ldexp(fraction, place - last))
        return (top, 1 << -last) if last < 0 else (top << last, 1)

    def mul(a: int, b: int) -> int:
        return a * b

    def dot(left: "Iterable[int]", right: "Iterable[int]") -> int:
        total = 0
        for a, b in zip(left, right):  # quicker here than calling `mul`, and lighter on the stack
            total += a * b
        return total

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
    # Scale so that the last bit of the result is worth 1. For a subnormal that bit is fixed.
    size = -top if top < 0 else top
    place = max(bit_length(size) - bit_length(bottom) - BITS, LOWEST_PLACE)
    if place < 0:
        size <<= -place
    else:
        bottom <<= place
    if size >= (bottom << BITS):
        bottom <<= 1
        place += 1
    digits, rest = divmod(size, bottom)
    smallest_normal = 1 << (BITS - 1)
    if digits < smallest_normal and not HAS_SUBNORMALS:
        digits = smallest_normal if 2 * size > smallest_normal * bottom else 0
    elif 2 * rest > bottom or (2 * rest == bottom and digits % 2 == 1):
        digits += 1
    overflows = place + BITS >= MAX_EXPONENT and place + bit_length(digits) > MAX_EXPONENT
    rounded = INF if overflows else ldexp(digits, place)
    return 0.0 - rounded if top < 0 else rounded


# The quickest correctly rounded division. It may give -0.0, or raise OverflowError.
divide: "Callable[[int, int], float]" = nearest
if FULL_PYTHON and HAS_SUBNORMALS:
    from operator import truediv

    # Use the built-in division only if it gets these near-ties right. One that rounds twice fails.
    TIE = (1 << BITS) + 1
    if all(
        truediv(TIE * bottom + nudge, bottom) == nearest(TIE * bottom + nudge, bottom)
        for bottom in (3, 3**99)
        for nudge in (-1, 0, 1)
    ):
        divide = truediv


def nearest_each(tops: list[int], bottom: int) -> list[float]:
    """Each top / bottom, rounded once."""
    try:
        return [divide(top, bottom) + 0.0 for top in tops]  # adding 0.0 turns -0.0 into 0.0
    except OverflowError:
        return [nearest(top, bottom) for top in tops]

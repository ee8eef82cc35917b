"""How much rounding a number may have arrived with. [LSQ-2] [STOP-2]

A number's noise is the square of that, as a multiple of its own square and in units of
2^-NOISE_BITS. For a feature the rounding is τ of the number, and for a target its last bit.
"""

from ._portable import BITS
from ._types import Any

NOISE_BITS = 2 * (BITS - 1)  # so that this interpreter's last bit has a noise of 1
DOUBLE_BITS = 53
NARROW_TYPES = {"float32": 24, "float16": 11}  # their significant bits
WIDE_TAU = 32  # last bits: enough for a value that was printed with 15 digits
NARROW_TAU = 4  # last bits: enough for a few operations, with few bits to spare


def bits_of(kind: type) -> int:
    """The significant bits that numbers of this type are rounded to, or 0 if they are not."""
    if kind is float:
        return BITS
    if kind is int or "bool" in kind.__name__ or hasattr(kind, "numerator"):
        return 0
    return min(NARROW_TYPES.get(kind.__name__, BITS), BITS)


def noise_of_bits(bits: int, is_target: bool) -> int:
    last_bits = 1 if is_target else WIDE_TAU if bits == DOUBLE_BITS else NARROW_TAU
    return last_bits**2 << (2 * (BITS - bits))


def noise_of(value: Any, top: int, bottom: int, is_target: bool) -> int:
    """The noise of a value that equals top / bottom."""
    bits = bits_of(type(value))
    if not bits or (top % bottom == 0 and could_hold_a_half(value, top // bottom, bits)):
        return 0
    return noise_of_bits(bits, is_target)


def could_hold_a_half(value: Any, whole: int, bits: int) -> bool:
    """If so, a whole number was meant to be one, and has not been rounded."""
    if abs(whole) < 1 << (bits - 1):
        return True
    # A Decimal has room for any digit. But one written as 1.7E+18 has left its last ones out.
    return hasattr(value, "as_tuple") and value.as_tuple().exponent <= 0

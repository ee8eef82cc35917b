"""Convert `Decimal`, `Fraction` and NumPy numbers to exact values.

Boards never load this module.
"""

from math import isfinite

from ._portable import BITS
from ._types import Any, Optional, Sequence
from .exact import MAX_NUMBER_BITS, Ratio, Vector, from_float, from_floats, lcm

NARROW_TYPES = {"float32": 24, "float16": 11}  # their significant bits
MAX_DECIMAL_DIGITS = 10000  # a little over MAX_NUMBER_BITS
PLAIN_DIGITS = 1000  # Decimals within this many digits of the point are far from the size limit
LONG_BITS = range(23, 129)  # ints that a board's floats may round, but that are in their range


def ratio_of(value: Any) -> Optional[Ratio]:
    """The exact value, or None if it is not a finite number."""
    if (
        hasattr(value, "adjusted")
        and max(abs(value.adjusted()), len(str(value))) > MAX_DECIMAL_DIGITS
    ):
        # Expanding Decimal("1e999999999") would take hours. Return another number that is too big.
        return Ratio(1 << MAX_NUMBER_BITS)
    try:
        if isinstance(value, float):
            return from_float(value)
        if not hasattr(value, "as_integer_ratio"):
            if getattr(getattr(value, "dtype", None), "kind", "") in ("m", "M"):
                return None  # a NumPy time, which `tolist` may turn into an int of unknown unit
            value = value.tolist()  # a NumPy int or bool
        top, bottom = value.as_integer_ratio()
        return Ratio(int(top), int(bottom))
    except (AttributeError, OverflowError, TypeError, ValueError):
        return None


def bits_of_type(kind: type) -> int:
    """The significant bits that numbers of this type are rounded to, or 0 if they are not."""
    if "bool" in kind.__name__ or hasattr(kind, "numerator"):
        return 0
    return min(NARROW_TYPES.get(kind.__name__, BITS), BITS)


def bits_of(value: Any) -> int:
    """`bits_of_type` for one value. A whole Decimal is exact if written in full, unlike 1.7E+18."""
    if hasattr(value, "as_tuple") and value.as_tuple().exponent <= 0 and value == int(value):
        return 0
    return bits_of_type(type(value))


def exact_at_once(values: Sequence[Any], kinds: set[type]) -> Optional[Vector]:
    """Convert a column of one type quickly. None means that it must be done value by value."""
    if len(kinds) != 1:
        return None
    [kind] = kinds
    if issubclass(kind, float) or kind.__name__ in NARROW_TYPES:
        floats = list(map(float, values))
        return from_floats(floats) if isfinite(sum(floats)) else None
    if kind.__name__ == "Decimal":
        return exact_decimals(values)
    if kind.__name__ == "Fraction":
        return exact_fractions(values)
    return None


def exact_decimals(values: Sequence[Any]) -> Optional[Vector]:
    import decimal  # the caller has loaded it already

    limits = decimal.Context(PLAIN_DIGITS, Emin=-PLAIN_DIGITS, Emax=PLAIN_DIGITS, traps=[])
    with decimal.localcontext(limits) as context:
        # An exact sum has as many decimal places as its longest term.
        total = sum(values, decimal.Decimal(0))
        if not total.is_finite():
            return None
        bottom = 10 ** -min(int(total.as_tuple().exponent), 0)
        scale = decimal.Decimal(bottom)
        tops = [value * scale for value in values]
        if any(context.flags.values()):  # something was rounded, or out of range
            return None
    return Vector(list(map(int, tops)), bottom)


def exact_fractions(values: Sequence[Any]) -> Optional[Vector]:
    tops, bottoms = zip(*[value.as_integer_ratio() for value in values])
    distinct = set(bottoms)
    if set(map(type, tops)) | set(map(type, distinct)) != {int}:  # a Fraction may hold NumPy's
        return None
    if max(max(tops), -min(tops), max(distinct)) >> MAX_NUMBER_BITS:
        return None
    common = lcm(distinct)
    lifts = {bottom: common // bottom for bottom in distinct}
    return Vector([top * lifts[bottom] for top, bottom in zip(tops, bottoms)], common)


def printed(value: Ratio) -> float:
    """Print a large centre as an int, which boards read exactly, unless a float is closer."""
    rounded, whole = value.round(), (value + Ratio(1, 2)).floor()
    return whole if whole.bit_length() in LONG_BITS and rounded.is_integer() else rounded

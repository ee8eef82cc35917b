"""Take other libraries' frames, arrays and numbers, with no need to import them.

Boards have none of these, and never load this module.
"""

from collections.abc import Mapping, MappingView, Set
from math import isfinite

from ._inputs import MAX_NUMBER_BITS
from ._noise import NARROW_TYPES
from ._types import Any, Optional, Sequence
from .exact import Vector, from_floats, lcm

PLAIN_DIGITS = 1000  # Decimals within this many digits of the point are far from the size limit


class float32(float):
    """A float that remembers its width, which a plain list would forget."""


class float16(float):
    """Likewise."""


# Parts of the names that NumPy, pandas, polars, PyTorch and Arrow give to narrow floats.
NARROW_NAMES = {"float32": float32, "float16": float16, "halffloat": float16, "float[": float32}


def unwrapped(value: Any) -> Any:
    """What to iterate over for the value's rows or numbers in order, or None if there is none."""
    if hasattr(value, "columns"):
        return rows_of_frame(value)
    to_list = getattr(value, "tolist", None) or getattr(value, "to_list", None)
    dtype = getattr(value, "dtype", "")
    name = str(dtype).lower()
    # In a list, NumPy's times would pass for ints, and the fields of its records lose their types.
    if to_list and "time" not in name and not getattr(dtype, "names", None):
        if getattr(value, "typecode", None) == "f":  # an array of the standard library
            return marked(to_list(), float32)
        for part, kind in NARROW_NAMES.items():
            if part in name:
                return marked(to_list(), kind)
        return to_list()
    is_unordered = isinstance(value, (Mapping, Set)) and not isinstance(value, MappingView)
    return None if is_unordered else value


def rows_of_frame(frame: Any) -> Optional[list[tuple[Any, ...]]]:
    """Column by column, since a frame's own rows would give all its columns one type."""
    if hasattr(frame, "get_columns"):  # polars
        columns = frame.get_columns()
    elif hasattr(frame, "items"):  # pandas
        columns = [column for _, column in frame.items()]
    else:
        return None
    return list(zip(*map(unwrapped, columns)))


def marked(values: Any, kind: type[float]) -> Any:
    if isinstance(values, list):
        return [kind(item) if type(item) is float else marked(item, kind) for item in values]
    return values


def exact_at_once(values: Sequence[Any], kinds: set[type]) -> Optional[Vector]:
    """A column of one type of number, or None if its values need a look one by one."""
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

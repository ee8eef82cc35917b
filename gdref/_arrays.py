"""Turn other libraries' frames and arrays into plain lists, with no need to import them.

Boards never load this module.
"""

import re
from collections.abc import Mapping, MappingView, Set

from ._types import Any, Optional


class float32(float):
    """A float that remembers its width, which a plain list would forget."""


class float16(float):
    """Likewise."""


# What NumPy, pandas, polars, PyTorch, Arrow and the standard library call narrow floats.
NARROW_NAMES = {
    float32: re.compile(r"float32|(^|: )float\b|^\W?f$", re.IGNORECASE),
    float16: re.compile(r"float16|halffloat|^\W?e$", re.IGNORECASE),
}


def unwrapped(value: Any) -> Any:
    """What to iterate over for the value's rows or numbers in order, or None if there is none."""
    kind = type(value)  # a value's own attributes may be its fields or labels
    if isinstance(value, (list, tuple)):
        return value
    if hasattr(kind, "columns"):
        return rows_of_frame(value)
    if hasattr(kind, "levels"):  # a pandas index with several columns
        return rows_of_frame(value.to_frame(allow_duplicates=True))
    to_list = getattr(kind, "tolist", None) or getattr(kind, "to_list", None)
    name = name_of_entries(value)
    # In a list, NumPy's times would pass for ints, and the fields of its records lose their types.
    if to_list and not any(part in name for part in ("time", "void", "record")):
        for narrow, pattern in NARROW_NAMES.items():
            if pattern.search(name):
                return marked(to_list(value), narrow)
        return to_list(value)
    is_unordered = isinstance(value, (Mapping, Set)) and not isinstance(value, MappingView)
    return None if is_unordered else value


def name_of_entries(array: Any) -> str:
    """What the array's library calls the type of its entries."""
    for attribute in "dtype", "typecode", "format", "type":
        if hasattr(type(array), attribute):
            dtype = getattr(array, attribute)
            if hasattr(dtype, "categories"):
                dtype = getattr(dtype.categories, "dtype", dtype)
            return str(getattr(dtype, "name", dtype))
    return ""


def rows_of_frame(frame: Any) -> Optional[list[tuple[Any, ...]]]:
    """Column by column, since a frame's own rows would give all its columns one type."""
    if hasattr(type(frame), "get_columns"):  # polars
        columns = frame.get_columns()
    elif hasattr(type(frame), "items"):  # pandas
        columns = [column for _, column in frame.items()]
    else:
        return None
    return list(zip(*map(unwrapped, columns)))


def marked(values: Any, kind: type[float]) -> Any:
    if isinstance(values, list):
        return [kind(item) if type(item) is float else marked(item, kind) for item in values]
    return values


def way_out(value: object) -> str:
    """Advice to add to a refusal, for the kinds of value that people pass by mistake."""
    name = type(value).__name__.lower()
    if "time" in name or "date" in name:
        return ". Divide times by a unit, as in (t - t[0]) / numpy.timedelta64(1, 's')"
    if hasattr(type(value), "columns") and not isinstance(value, tuple):
        return ". Make it a pandas or polars DataFrame"
    if hasattr(value, "keys"):
        return ". Pass its values as a list, in a fixed order"
    return ". A set has no order: pass a list" if hasattr(value, "isdisjoint") else ""

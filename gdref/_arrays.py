"""Turn other libraries' frames and arrays into plain lists, with no need to import them.

Boards never load this module.
"""

from collections.abc import Mapping, MappingView, Set

from ._types import Any, Optional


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


def way_out(value: object) -> str:
    """Advice to add to a refusal, for the kinds of value that people pass by mistake."""
    name = type(value).__name__.lower()
    if "time" in name or "date" in name:
        return ". Divide times by a unit, as in (t - t[0]) / numpy.timedelta64(1, 's')"
    if hasattr(value, "keys"):
        return ". Pass its values as a list, in a fixed order"
    return ". A set has no order: pass a list" if hasattr(value, "isdisjoint") else ""

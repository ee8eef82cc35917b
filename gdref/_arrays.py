"""Turn other libraries' frames and arrays into plain lists, with no need to import them.

Boards never load this module.
"""

import re
from collections.abc import Mapping, MappingView, Set

from ._types import Any, Iterator
from .errors import InvalidInput


class float32(float):
    """A float that came from a float32 array. Its type records how it was rounded."""


class float16(float):
    """A float that came from a float16 array."""


# What NumPy, pandas, polars, PyTorch, Arrow and the standard library call narrow floats.
NARROW_NAMES = {
    float32: re.compile(r"float32|(^|: )float\b|^\W?f$", re.IGNORECASE),
    float16: re.compile(r"float16|halffloat|^\W?e$", re.IGNORECASE),
}
TO_LIST = "tolist", "to_list", "to_pylist"
SPARSE_ROWS = 256  # rows that are made dense at a time
MAX_SPARSE_COLUMNS = 2000  # the most features that can be fitted


def unwrapped(value: Any) -> Any:
    """An iterable of the value's rows or numbers, or None if they have no order."""
    kind = type(value)  # ask the type, as a series with a label "columns" has that attribute too
    if isinstance(value, (list, tuple)):
        return value
    if hasattr(kind, "columns"):
        return rows_of_frame(value) if is_frame(value) else None
    if hasattr(kind, "levels"):  # a pandas index with several columns
        return rows_of_frame(value.to_frame(allow_duplicates=True))
    if hasattr(kind, "tocsr"):
        return rows_of_sparse(value)
    to_list = next((getattr(kind, name) for name in TO_LIST if hasattr(kind, name)), None)
    name = name_of_entries(value)
    # `tolist` would turn NumPy's times into ints, and lose the types of its records' fields.
    if to_list and not any(part in name for part in ("time", "void", "record")):
        for narrow, pattern in NARROW_NAMES.items():
            if pattern.search(name):
                return marked(to_list(value), narrow)
        return to_list(value)
    is_unordered = isinstance(value, (Mapping, Set)) and not isinstance(value, MappingView)
    return None if is_unordered else value


def is_plain_iterable(value: object) -> bool:
    """Whether it is an ordinary iterable, such as a generator, and not an array or a frame."""
    is_array = any(hasattr(type(value), name) for name in TO_LIST)
    if is_array or hasattr(type(value), "columns") or isinstance(value, (str, bytes)):
        return False
    return hasattr(value, "__iter__") and unwrapped(value) is value


def name_of_entries(array: Any) -> str:
    """What the array's library calls the type of its entries."""
    for attribute in "dtype", "typecode", "format", "type":
        # In pyarrow 12 to 21, `format` is a method.
        if hasattr(type(array), attribute) and not callable(getattr(type(array), attribute)):
            dtype = getattr(array, attribute)
            if hasattr(dtype, "categories"):
                dtype = getattr(dtype.categories, "dtype", dtype)
            return str(getattr(dtype, "name", dtype))
    return ""


def is_frame(value: object) -> bool:
    """Whether it is a frame of polars or of pandas."""
    kind = type(value)
    if isinstance(value, tuple) or not hasattr(kind, "columns"):  # a tuple's field may be "columns"
        return False
    return hasattr(kind, "get_columns") or hasattr(kind, "items")


def rows_of_frame(frame: Any) -> list[tuple[Any, ...]]:
    """Read it column by column, since a frame's own rows would convert them all to one type."""
    is_polars = hasattr(type(frame), "get_columns")
    columns = frame.get_columns() if is_polars else [column for _, column in frame.items()]
    return list(zip(*map(unwrapped, columns)))


def rows_of_sparse(matrix: Any) -> Iterator[Any]:
    """Make a few rows dense at a time, since the whole matrix may not fit in memory."""
    if matrix.ndim != 2:
        yield from unwrapped(matrix.toarray())
        return
    if matrix.shape[1] > MAX_SPARSE_COLUMNS:
        limit = f"the limit of {MAX_SPARSE_COLUMNS:,}, because gdref would have to make it dense"
        raise InvalidInput(f"a sparse matrix of {matrix.shape[1]:,} columns is past {limit}")
    rows = matrix.tocsr()
    for start in range(0, rows.shape[0], SPARSE_ROWS):
        yield from unwrapped(rows[start : start + SPARSE_ROWS].toarray())


def marked(values: Any, kind: type[float]) -> Any:
    if isinstance(values, list):
        return [kind(item) if type(item) is float else marked(item, kind) for item in values]
    return values


def way_out(value: object) -> str:
    """Advice to add to an error message, for the kinds of value that people pass by mistake."""
    name = type(value).__name__.lower()
    if "time" in name or "date" in name:
        unit = "numpy.timedelta64(1, 's')" if "64" in name else "datetime.timedelta(seconds=1)"
        example = f"start = min(t); seconds = [(time - start) / {unit} for time in t]"
        return f". Divide times by a unit, as in: {example}"
    if hasattr(type(value), "columns") and not isinstance(value, tuple):
        return ". Make it a pandas or polars DataFrame"
    if hasattr(value, "keys"):
        return ". Pass its values as a list, in a fixed order"
    return ". A set has no order: pass a list" if hasattr(value, "isdisjoint") else ""

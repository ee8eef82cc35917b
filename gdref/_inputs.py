"""Check the caller's arguments: numbers, settings, and the shape of lists and streams. [INPUT-1]"""

from math import isfinite

from ._portable import FULL_PYTHON, INF, TYPE_CHECKING
from ._types import Any, Callable, Iterator, Optional, Sequence, Theta
from .errors import InvalidInput
from .exact import MAX_NUMBER_BITS, Ratio, from_float

if TYPE_CHECKING or FULL_PYTHON:
    from ._arrays import unwrapped, way_out
    from ._labels import check_names, check_row_order, named, named_after, pass_row_names, watched
    from ._numbers import ratio_of

SHOWN_CHARACTERS = 40  # of a refused value
BATCH = 1024 if FULL_PYTHON else 4  # rows read at a time: more are quicker, but take memory
PLAIN = (list, tuple)


def refusal(place: str, wanted: object, value: object) -> InvalidInput:
    try:
        shown = repr(value)[:SHOWN_CHARACTERS]
    except ValueError:  # CPython will not print an int of thousands of digits
        shown = "a number too long to print"
    advice = way_out(value) if FULL_PYTHON else ""
    return InvalidInput(f"{place} must be {wanted}, not {shown}{advice}")


def check_choice(value: object, place: str, choices: Sequence[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise refusal(place, " or ".join(choices), value)


def check_callable(value: object, place: str, optional: bool = False) -> None:
    if not callable(value) and not (optional and value is None):
        raise refusal(place, "a function", value)


def as_exact(value: Any, place: str, *indexes: object) -> Ratio:
    """The value as a `Ratio`. `place` describes it in an error, with {} for each index."""
    if type(value) is float and isfinite(value):
        return from_float(value)
    if isinstance(value, (int, bool)):  # on MicroPython a bool is no int
        exact: Optional[Ratio] = Ratio(int(value))
    else:
        exact = ratio_of(value) if FULL_PYTHON else None
    if exact is None:
        wanted = "a finite number" if FULL_PYTHON else "a finite int or float"
        raise refusal(place.format(*indexes), wanted, value)
    if max(abs(exact.top), exact.bottom) >> MAX_NUMBER_BITS:
        limit = f"the size limit of {MAX_NUMBER_BITS} bits"
        raise InvalidInput(f"{place.format(*indexes)} is past {limit}")
    return exact


def as_float(value: Any, place: str, *indexes: int) -> float:
    rounded = as_exact(value, place, *indexes).round()
    if abs(rounded) == INF:
        raise refusal(place.format(*indexes), "in the float range", rounded)
    return rounded


def as_positive(value: Any, place: str) -> float:
    rounded = as_float(value, place)
    if rounded <= 0:
        raise refusal(place, "above 0 when rounded" if value > 0 else "above 0", value)
    return rounded


def as_count(value: Any, place: str) -> int:
    exact = as_exact(value, place)
    if exact.top < 0 or exact.top % exact.bottom != 0:
        raise refusal(place, "a whole number, 0 or more", value)
    return exact.floor()


def as_flag(value: Any, place: str) -> bool:
    if type(value).__name__ not in ("bool", "bool_", "int") or value not in (True, False):
        raise refusal(place, "True or False", value)
    return bool(value)


def as_min_step(value: Any) -> float:
    """None becomes 0, which never stops a run, as no move is smaller than 0."""
    is_none = value is None or not as_exact(value, "min_step")
    return 0.0 if is_none else as_positive(value, "min_step")


def is_not_rows(kind: type) -> bool:
    """Whether it is a mapping, set, frame or series, which the board version cannot read."""
    for name in "keys", "isdisjoint", "columns", "to_numpy":
        if hasattr(kind, name):
            return not issubclass(kind, tuple)  # a named tuple may have a field of that name
    return kind.__name__ == "dict_view"  # MicroPython's dicts forget their order


def entries_of(value: Any) -> Any:
    """The value's entries as a list, tuple or iterator, or None if it is not a sequence."""
    kind = type(value)
    if kind is list or kind is tuple:
        return value
    if kind is float or isinstance(value, (float, int, str, bytes)):
        return None
    if FULL_PYTHON:
        value = unwrapped(value)
    elif is_not_rows(kind):
        return None
    try:
        return value if type(value) in PLAIN else iter(value)
    except TypeError:
        return None


def as_row(value: Any) -> list[Any]:
    """A new list of the entries. A lone number stands for a list of one."""
    entries = entries_of(value)
    return [value] if entries is None else list(entries)


def snapshot(item: Any) -> Any:
    """A copy of a row, since a stream may reuse its buffer. A number stays as it is."""
    entries = entries_of(item)
    return item if entries is None else list(entries)


def items_of(values: Any, place: str) -> Any:
    """A list or tuple as it is, or else an iterator that copies each row as it goes."""
    entries = entries_of(values)
    if entries is None:
        raise refusal(place, "a sequence in order, such as a list", values)
    return entries if type(entries) in PLAIN else map(snapshot, entries)


def batches(values: Any, place: str) -> Iterator[Sequence[Any]]:
    """The items of a sequence or a stream, a few at a time, and then empty batches."""
    items, start = items_of(values, place), 0
    while True:
        if type(items) in PLAIN:
            batch = items[start : start + BATCH]
        else:
            batch = [item for _, item in zip(range(BATCH), items)]
        yield named(batch, values) if FULL_PYTHON else batch
        start += BATCH


def as_list(values: Any, place: str) -> list[Any]:
    items = list(items_of(values, place))
    return named(items, values) if FULL_PYTHON else items


def as_rows(xs: Any, model: object = None, ys: object = None) -> list[Any]:
    """The rows as a list, which remembers the columns' names.

    It is an error if those differ from the names of the model, which is a w or a scaler, or if xs
    and ys have the same pandas index in different orders.
    """
    if FULL_PYTHON:
        check_row_order(xs, ys)
        xs = watched(xs, model)
    return as_list(xs, "xs")


def as_numbers(values: Any, place: str, length: Optional[int] = None) -> list[Any]:
    """The entries of a row or of w. If a length is given, there must be that many."""
    items = as_row(values)
    if length is not None and len(items) != length:
        raise wrong_length(place, length, items)
    return items


def wrong_length(place: str, length: int, items: list[Any]) -> InvalidInput:
    if len(items) == 1 and (way_out(items[0]) if FULL_PYTHON else is_not_rows(type(items[0]))):
        return refusal(place, f"a list of {length} numbers", items[0])  # such as a dict or a set
    return refusal("the length of " + place, length, len(items))


def is_flat(rows: Sequence[Any]) -> bool:
    """Whether each row is a plain number, as in xs = [1, 2, 3] for one feature."""
    return entries_of(rows[0]) is None


def transposed(rows: Sequence[Any], name: str, n: int, first_row: int) -> list[Sequence[Any]]:
    """The n columns of rows. If n is 0, there are as many as the first row has."""
    are_plain = set(map(type, rows)) <= set(PLAIN)
    if not are_plain:
        rows = list(map(snapshot, rows))
    n = n or max(len(as_row(rows[0])), 1)
    if not are_plain or set(map(len, rows)) != {n}:
        rows = [as_numbers(row, f"{name} row {i}", n) for i, row in enumerate(rows, first_row)]
    cells: list[Any] = []
    for row in rows:
        cells += row
    return [cells[j::n] for j in range(n)]


def check_same_length(rows: Sequence[Any], targets: Sequence[Any], first_row: int) -> None:
    if len(rows) != len(targets):
        shorter = "xs" if len(rows) < len(targets) else "ys"
        missing = first_row + min(len(rows), len(targets))
        raise InvalidInput(f"xs and ys differ in length: {shorter} has no row {missing}")


def as_ratios(values: Any, place: str, length: Optional[int] = None) -> list[Ratio]:
    items = as_numbers(values, place, length)
    return [as_exact(value, place + "[{}]", j) for j, value in enumerate(items)]


def as_floats(values: Any, place: str, length: Optional[int] = None) -> list[float]:
    items = as_numbers(values, place, length)
    return [as_float(value, place + "[{}]", j) for j, value in enumerate(items)]


def as_theta(w: Any, b: Any, data: Any = None) -> Theta:
    """θ from w and b. The data's column names must match w's. Data with none is given w's."""
    if FULL_PYTHON and data:
        check_names(data, w)
        pass_row_names(w, data)
    return as_floats(w, "w", data.n if data else None) + [as_float(b, "b")]


def weights_in(theta: Theta, data: object, old_w: object = None) -> list[float]:
    """The w in θ. It remembers the column names of the data and the old w, which must agree."""
    return named_after(data, old_w, theta[:-1]) if FULL_PYTHON else theta[:-1]


def checked_slopes(gradient: Callable[[Theta], Any], theta: Theta, is_start: bool) -> list[float]:
    """Call the user's gradient function at θ. If it overflows, every slope is infinite."""
    overflowed = [INF] * len(theta)
    try:
        slopes = as_numbers(gradient(theta.copy()), "gradient", len(theta))
    except OverflowError:
        return overflowed
    for j, slope in enumerate(slopes):
        try:
            is_nan = slope != slope  # after the first step, this is taken to come from inf − inf
            if slope in (INF, -INF) or (is_nan and not is_start):
                return overflowed
        except (ArithmeticError, TypeError, ValueError):
            pass  # it is not a number, and the next line raises the error
        slopes[j] = as_exact(slope, "gradient[{}]", j).round()
    return slopes

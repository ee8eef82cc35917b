"""Check the shape of the caller's lists and streams. [INPUT-1]"""

from ._inputs import as_exact, as_float, refusal, way_out
from ._portable import FULL_PYTHON, INF, TYPE_CHECKING
from ._types import Any, Callable, Iterator, Optional, Sequence, Theta
from .errors import InvalidInput

if TYPE_CHECKING or FULL_PYTHON:
    from ._foreign import unwrapped
else:

    def unwrapped(value: Any) -> Any:
        is_unordered = isinstance(value, dict) or hasattr(value, "union")
        return None if is_unordered else value


BATCH = 1024 if FULL_PYTHON else 4  # rows taken at a time: enough to be quick, and few to hold
PLAIN = (list, tuple)


def entries_of(value: Any) -> Any:
    """A plain list or tuple or an iterator, if the value has entries in an order. Or else None."""
    kind = type(value)
    if kind is list or kind is tuple:
        return value
    if kind is float or isinstance(value, (float, int, str, bytes)):
        return None
    entries = unwrapped(value)
    try:
        return entries if type(entries) in PLAIN else iter(entries)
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
    """A list or tuple as it is, or else an iterator over snapshots."""
    entries = entries_of(values)
    if entries is None:
        raise refusal(place, "a sequence in order, such as a list", values)
    return entries if type(entries) in PLAIN else map(snapshot, entries)


def batches(values: Any, place: str) -> Iterator[Sequence[Any]]:
    """The items of a sequence or a stream, a few at a time, and then empty batches."""
    items, start = items_of(values, place), 0
    while True:
        if type(items) in PLAIN:
            yield items[start : start + BATCH]
        else:
            yield [item for _, item in zip(range(BATCH), items)]
        start += BATCH


def as_list(values: Any, place: str) -> list[Any]:
    return list(items_of(values, place))


def as_numbers(values: Any, place: str, length: Optional[int] = None) -> list[Any]:
    """The entries of a row or of w, of which there must be that many."""
    items = as_row(values)
    if length is not None and len(items) != length:
        if items and items[0] is values and way_out(values):
            raise refusal(place, f"a list of {length} numbers", values)
        raise refusal("the length of " + place, length, len(items))
    return items


def is_flat(rows: Sequence[Any]) -> bool:
    """Whether these are lone numbers, as for one feature."""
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


def as_floats(values: Any, place: str, length: Optional[int] = None) -> list[float]:
    items = as_numbers(values, place, length)
    return [as_float(value, place + "[{}]", j) for j, value in enumerate(items)]


def as_theta(w: Any, b: Any, n: Optional[int] = None) -> Theta:
    return as_floats(w, "w", n) + [as_float(b, "b")]


def checked_slopes(gradient: Callable[[Theta], Any], theta: Theta, is_start: bool) -> list[float]:
    """What the caller's gradient function says at θ, with any overflow as infinities."""
    overflowed = [INF] * len(theta)
    try:
        slopes = as_numbers(gradient(theta.copy()), "gradient", len(theta))
    except OverflowError:
        return overflowed
    for j, slope in enumerate(slopes):
        if entries_of(slope) is None:
            is_nan = slope != slope  # once the run is under way, what inf − inf leaves behind
            if slope in (INF, -INF) or (is_nan and not is_start):
                return overflowed
        slopes[j] = as_exact(slope, "gradient[{}]", j).round()
    return slopes

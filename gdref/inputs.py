"""Check the caller's arguments and take them exactly. [INPUT-1]"""

from .errors import InvalidInput
from .exact import Ratio, Vector, floats, vector
from .portable import BATCH, INF, WIDE, float_ratio

if False:  # for type checkers only
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from typing import Any, SupportsFloat, Union

    from typing_extensions import TypeVar

    Taken = TypeVar("Taken", default=Ratio)
    Number = SupportsFloat
    Numbers = Iterable[Number]
    Rows = Iterable[Union[Numbers, Number]]


def require(ok: object, place: str, wanted: object, value: object) -> None:
    if not ok:
        raise InvalidInput(f"{place} must be {wanted}, not {repr(value)[:40]}")


def number(value: "Any", place: str, index: int = 0) -> Ratio:
    """The value exactly. `place` names it in an error, with {} for the index."""
    try:
        if isinstance(value, float):
            return Ratio(*float_ratio(value))
        if isinstance(value, (int, bool)):
            top, bottom = value + 0, 1
        elif hasattr(value, "adjusted") and max(abs(value.adjusted()), len(str(value))) > 10000:
            top = bottom = -1  # too large; expanding Decimal("1e999999999") would take hours
        elif hasattr(value, "as_integer_ratio"):
            top, bottom = map(int, value.as_integer_ratio())
        else:
            top, bottom = value.tolist().as_integer_ratio()  # a NumPy int or bool
        if not (abs(top) | bottom) >> 32768:
            return Ratio(top, bottom)
    except (AttributeError, OverflowError, ValueError):
        require(False, place.format(index), "a finite number", value)
    raise InvalidInput(place.format(index) + " is past the size limit of 32768 bits")


def real(value: "Any", place: str, index: int = 0) -> float:
    x = number(value, place, index).round()
    require(abs(x) < INF, place.format(index), "in the float range", x)
    return x


def positive(value: "Any", place: str) -> float:
    x = real(value, place)
    require(x > 0, place, "above 0", x)
    return x


def count(value: "Any", place: str) -> int:
    x = number(value, place)
    require(x.top >= 0 == x.top % x.bottom, place, "a whole number from 0", value)
    return x.floor()


def choose(values: "Iterable[str]", value: str, place: str) -> None:
    require(value in list(values), place, " or ".join(values), value)


def iterate(value: "Any") -> "Iterator[Any] | None":
    """An iterator, if the value has entries in an order."""
    try:
        return None if isinstance(value, (float, int, str, bytes, dict, set)) else iter(value)
    except TypeError:
        return None


def as_row(value: "Any") -> "Any":
    """A copy of a row, since a stream may reuse its buffer. A number stays as it is."""
    entries = iterate(value)
    return value if entries is None else list(entries)


def batches(values: "Any", place: str, size: int = BATCH) -> "Iterator[Sequence[Any]]":
    """The items of a sequence or a stream, a few at a time, and then empty batches."""
    if str(getattr(values, "dtype", "")) in ("float64", "int64"):
        values = values.tolist()  # far quicker than NumPy's scalars
    items, start = iterate(values), 0
    require(items is not None, place, "a sequence", values)
    while True:
        if isinstance(values, (list, tuple)):
            yield values[start : start + size]
        else:
            yield [as_row(item) for _, item in zip(range(size), items)]  # type: ignore[arg-type]
        start += size


def sequence(values: "Any", place: str) -> "Sequence[Any]":
    return next(batches(values, place, 1 << 29))


def numbers(values: "Any", place: str, n: int, take: "Callable[..., Taken]") -> "list[Taken]":
    """The values, each through `take`. There must be n of them, unless n is 0."""
    values = sequence(values, place)
    n = n or len(values)
    require(len(values) == n, "the length of " + place, n, len(values))
    return [take(values[j], place + "[{}]", j) for j in range(n)]


def parameters(
    w: "Any",
    b: "Any",
    n: int,
    take: "Callable[..., Taken]" = number,  # type: ignore[assignment]
) -> "list[Taken]":
    """[w₁, …, wₙ, b], exactly, or as floats with take=real."""
    return numbers(w, "w", n, take) + [take(b, "b")]


def noise(value: type) -> int:
    """τ²·2⁹⁴, where a number of this type may have been rounded by τ of itself. [LSQ-2]"""
    if value is int or "bool" in value.__name__ or hasattr(value, "numerator"):
        return 0
    return 1 if WIDE and value.__name__ not in ("float32", "float16") else 1 << 52


def column(values: "Sequence[Any]", place: str, start: int = 0) -> Vector:
    kinds = {kind: noise(kind) for kind in set(map(type, values))}
    if list(kinds) == [float] and abs(sum(values)) < INF:
        x = floats(values)
    elif list(kinds) == [int] and not max(map(abs, values)) >> 64:
        x = Vector(list(values))
    else:
        x = vector([number(value, place, i) for i, value in enumerate(values, start)])
    x.noise = [kinds[type(value)] for value in values] if len(kinds) > 1 else sum(kinds.values())
    return x


def features(xs: "Any", n: int = 0, start: int = 0) -> list[Vector]:
    """The columns of xs: n of them, or else as many as its first row has."""
    xs = sequence(xs, "xs")
    if not xs:
        raise InvalidInput("xs has no rows")
    if n < 2 and iterate(xs[0]) is None:
        return [column(xs, "xs row {}", start)]
    if set(map(type, xs)) - {list, tuple}:
        xs = [row if type(row) is list else [row] for row in map(as_row, xs)]
    n = n or len(xs[0]) or 1
    if set(map(len, xs)) != {n}:
        for i, row in enumerate(xs, start):
            require(len(row) == n, f"the length of xs row {i}", n, len(row))
    cells: list[Any] = []
    for row in xs:
        cells += row
    return [column(cells[j::n], "xs row {}, column " + str(j), start) for j in range(n)]


def data(xs: "Any", ys: "Any", n: int = 0, start: int = 0) -> tuple[list[Vector], Vector]:
    """The feature columns and the target column."""
    xs, ys = sequence(xs, "xs"), sequence(ys, "ys")
    if len(xs) != len(ys):
        rows, shorter = min((len(xs), "xs"), (len(ys), "ys"))
        raise InvalidInput(f"xs and ys differ in length: {shorter} has no row {start + rows}")
    return features(xs, n, start), column(ys, "ys row {}", start)

"""The caller's data as exact columns, with how coarsely each was rounded. [INPUT-1] [LSQ-2]"""

from ._inputs import as_exact
from ._portable import INF, WIDE
from ._tables import as_list, check_same_length, is_flat, transposed
from ._types import Any, Sequence, Union
from .errors import InvalidInput
from .exact import Vector, dot, from_floats, from_ratios

NOISE_BITS = 94  # noise is τ² in units of 2⁻⁹⁴, where τ is a number's own relative rounding
WIDE_NOISE = 1 << (NOISE_BITS - 2 * 47)  # τ = 2⁻⁴⁷
NARROW_NOISE = 1 << (NOISE_BITS - 2 * 21)  # τ = 2⁻²¹
PLAIN_INT_LIMIT = 1 << 64


class Column(Vector):
    def __init__(self, tops: list[int], bottom: int, noise: Union[int, list[int]]) -> None:
        super().__init__(tops, bottom)
        self.each_noise = noise

    def noise(self, squares: int) -> int:
        if isinstance(self.each_noise, int):
            return self.each_noise * squares
        return dot(self.each_noise, [top * top for top in self.tops])


def noise_of(kind: type) -> int:
    if kind is int or "bool" in kind.__name__ or hasattr(kind, "numerator"):
        return 0
    is_narrow = not WIDE or kind.__name__ in ("float32", "float16")
    return NARROW_NOISE if is_narrow else WIDE_NOISE


def as_column(values: Sequence[Any], place: str, first_row: int = 0) -> Column:
    """`place` names a value in an error, with {} for its row."""
    kinds = set(map(type, values))
    if kinds == {float} and abs(sum(values)) < INF:
        exact = from_floats(values)
    elif kinds == {int} and max(map(abs, values)) < PLAIN_INT_LIMIT:
        exact = Vector(list(values))
    else:
        exact = from_ratios([as_exact(v, place, i) for i, v in enumerate(values, first_row)])
    noises = {kind: noise_of(kind) for kind in kinds}
    noise = noises[kinds.pop()] if len(kinds) == 1 else [noises[type(v)] for v in values]
    return Column(exact.tops, exact.bottom, noise)


def decimal_column(tops: list[int], bottom: int) -> Column:
    """Numbers that were written out in decimal digits. The whole ones carry no rounding."""
    return Column(tops, bottom, [WIDE_NOISE if top % bottom else 0 for top in tops])


def as_columns(xs: Any, n: int = 0, first_row: int = 0) -> list[Column]:
    """The n columns of xs. If n is 0, there are as many as its first row has."""
    rows = as_list(xs, "xs")
    if not rows:
        raise InvalidInput("xs has no rows")
    if n <= 1 and is_flat(rows):
        return [as_column(rows, "xs row {}", first_row)]
    return [
        as_column(values, "xs row {}, column " + str(j), first_row)
        for j, values in enumerate(transposed(rows, n, first_row))
    ]


def as_data(xs: Any, ys: Any, n: int = 0, first_row: int = 0) -> list[Column]:
    """The feature columns, and then the target column."""
    rows, targets = as_list(xs, "xs"), as_list(ys, "ys")
    check_same_length(rows, targets, first_row)
    return as_columns(rows, n, first_row) + [as_column(targets, "ys row {}", first_row)]


def shaped_like(rows: Sequence[Any], columns: list[Vector]) -> list[Any]:
    """The columns as floats: a flat list if the rows are flat, or else rows."""
    rounded = [column.round() for column in columns]
    return rounded[0] if is_flat(rows) else list(map(list, zip(*rounded)))

"""Data goes by position. Where a frame's labels contradict that, refuse to go on. [INPUT-1]

Boards never load this module.
"""

from ._arrays import is_frame, is_plain_iterable
from ._types import Any, Iterable, Iterator
from .errors import InvalidInput

Names = tuple[str, ...]

SHOWN_NAMES = 4  # of those that are misplaced
NAMELESS = {list, tuple, float, int}  # the usual arguments, which need no closer look
DEFAULT_PREFIXES = "", "column_"  # pandas and polars put these before a column's position
CALLED = {
    "DataFrame": "the frame",
    "Series": "the series",
    "Weights": "w",
    "Scaler": "the scaler",
    "Moments": "the moments",
    "WatchedRows": "an earlier row",
}


class Weights(list[float]):
    """A w that remembers its columns' names. Pickles name this class and that attribute."""

    _column_names: Names = ()


def as_names(labels: Iterable[object]) -> Names:
    """Labels that only count the columns are no names."""
    names = tuple(map(str, labels))
    for prefix in DEFAULT_PREFIXES:
        if all(name == f"{prefix}{j}" for j, name in enumerate(names)):
            return ()
    return names


def names_of(source: Any) -> Names:
    """The names of a frame's columns, or those that something has remembered, or none."""
    return as_names(source.columns) if is_frame(source) else getattr(source, "_column_names", ())


def labels_of(row: Any) -> Any:
    """The same for a row or a w, which may be a pandas series or a named tuple."""
    if isinstance(row, tuple):
        return getattr(row, "_fields", ())
    index = pandas_index_of(row)
    return names_of(row) if index is None else index


def lasting_names(row: Any) -> Names:
    """Other labels than text may be those of a sliding window, and differ in the next row."""
    labels = labels_of(row)
    return as_names(labels) if all(isinstance(label, str) for label in labels) else ()


def remember(made: Any, names: Names) -> None:
    """The first names that it gets are the ones that stay."""
    if names and not names_of(made):
        made._column_names = names


def pass_names(source: Any, made: Any) -> None:
    remember(made, names_of(source))


def pass_row_names(row: Any, made: Any) -> None:
    if type(row) not in NAMELESS and not names_of(made):
        remember(made, lasting_names(row))


def name_scaler(scaler: Any, centers: Any, spreads: Any) -> None:
    names, others = as_names(labels_of(centers)), as_names(labels_of(spreads))
    check_positions(names, others, centers, spreads, called=("centers", "spreads"))
    remember(scaler, names or others)


def named_after(data: Any, old_w: Any, w: list[float]) -> list[float]:
    named = Weights(w)
    pass_names(data, named)
    pass_row_names(old_w, named)
    return named if names_of(named) else w


class WatchedRows:
    """Rows that are checked as they go by, against each other and against a w or a scaler."""

    def __init__(self, rows: Iterable[Any], other: Any) -> None:
        self.rows, self.other = rows, other

    def __iter__(self) -> Iterator[Any]:
        others, checked = as_names(labels_of(self.other)), ()
        for row in self.rows:
            if type(row) not in NAMELESS and (labels := labels_of(row)) is not checked:
                if others:
                    check_positions(as_names(labels), others, row, self.other)
                check_names(self, row)
                pass_row_names(row, self)
                checked = labels
            yield row


def watched(xs: Any, other: Any = None) -> Any:
    """What to read in place of xs, so that its names are checked. Once read, it has those names."""
    if isinstance(xs, (list, tuple)):
        kinds = set(map(type, xs)) - NAMELESS
        if not any(hasattr(kind, "_fields") or hasattr(kind, "factorize") for kind in kinds):
            return xs
    elif not is_plain_iterable(xs):
        check_names(xs, other)
        return xs
    return WatchedRows(xs, other)


def check_names(data: Any, other: Any) -> None:
    if type(other) not in NAMELESS and (names := names_of(data)):
        check_positions(names, as_names(labels_of(other)), data, other)


def check_positions(names: Names, others: Names, *owners: Any, called: Names = ()) -> None:
    """A name that both have must stand at the same position in both."""
    if not others or names == others:
        return
    here, there = called or map(description_of, owners)
    there = "the other" if there == here else there
    position, pairs = {name: j for j, name in enumerate(others)}, set(enumerate(others))
    misplaced = [
        f"{name!r} is column {j} of {here} but {position[name]} of {there}"
        for j, name in enumerate(names)
        if name in position and (j, name) not in pairs
    ]
    if len(misplaced) > SHOWN_NAMES:
        misplaced[SHOWN_NAMES:] = [f"and {len(misplaced) - SHOWN_NAMES} more"]
    if misplaced:
        unnamed = "list()" if any(isinstance(owner, tuple) for owner in owners) else ".to_numpy()"
        advice = f"Select the same columns in the same order, or use {unnamed} to go by position"
        raise InvalidInput(f"the columns do not match: {'; '.join(misplaced)}. {advice}")


def description_of(owner: Any) -> str:
    return "the tuple" if isinstance(owner, tuple) else CALLED.get(type(owner).__name__, "the data")


def pandas_index_of(value: Any) -> Any:
    index = getattr(value, "index", None)  # of a list, this is a method
    return index if hasattr(index, "factorize") else None


def check_row_order(xs: Any, ys: Any) -> None:
    """The same labels in another order are the sign that only one of the two was sorted."""
    x_index, y_index = pandas_index_of(xs), pandas_index_of(ys)
    if x_index is None or y_index is None or len(xs) != len(ys) or x_index.equals(y_index):
        return
    labels = x_index.append(y_index)
    try:
        codes, are_hashable = labels.factorize()[0].tolist(), True  # an int for each label
    except TypeError:
        codes, are_hashable = list(map(repr, labels)), False
    x_codes, y_codes = codes[: len(xs)], codes[len(xs) :]
    if x_codes != y_codes and sorted(x_codes) == sorted(y_codes):
        # With repeated labels, `loc` would give each row the targets of all that share its label.
        can_look_up = are_hashable and x_index.is_unique
        by_label = "pass ys.loc[xs.index]" if can_look_up else "take both from one frame"
        advice = f"To pair rows by label, {by_label}; by position, pass ys.to_numpy()"
        raise InvalidInput(f"xs and ys have the same index labels in different orders. {advice}")

"""Check a frame's labels. Data is matched by position, so the labels must agree. [INPUT-1]

Boards never load this module.
"""

from keyword import iskeyword

from ._arrays import is_frame, is_plain_iterable
from ._types import Any, Iterable, Iterator
from .errors import InvalidInput

Names = tuple[str, ...]

NAMELESS = {list, tuple, float, int, type(None)}  # types that never carry column names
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
    """A w that remembers its columns' names. Do not rename it: pickles refer to it."""

    _column_names: Names = ()


class NamedRows(list[Any]):
    """Rows that remember their columns' names."""

    _column_names: Names = ()


def as_names(labels: Iterable[object]) -> Names:
    """The labels as text, or () if they are defaults such as 0, 1, 2."""
    names = tuple(map(str, labels))
    for prefix in DEFAULT_PREFIXES:
        if all(name == f"{prefix}{j}" for j, name in enumerate(names)):
            return ()
    return names


def names_of(source: Any) -> Names:
    """The names of a frame's columns, or those that something has remembered, or none."""
    return as_names(source.columns) if is_frame(source) else getattr(source, "_column_names", ())


def labels_of(row: Any) -> Any:
    """The labels of a row or a w, which may be a pandas series or a named tuple."""
    if isinstance(row, tuple):
        return getattr(row, "_fields", ())
    index = pandas_index_of(row)
    return names_of(row) if index is None else index


def lasting_names(row: Any) -> Names:
    """A row's labels, if they are text. Others, such as dates, may change from row to row."""
    labels = labels_of(row)
    return as_names(labels) if are_text(labels) else ()


def are_text(labels: Iterable[object]) -> bool:
    return all(isinstance(label, str) for label in labels)


def remember(made: Any, names: Names) -> None:
    """Give it these names, unless it has some already."""
    if names and not names_of(made):
        made._column_names = names


def pass_names(source: Any, made: Any) -> None:
    remember(made, names_of(source))


def pass_row_names(row: Any, made: Any) -> None:
    if type(row) not in NAMELESS and not names_of(made):
        remember(made, lasting_names(row))


def pass_shared_names(data: Any, other: Any, made: Any) -> None:
    """Check that the names of `data` and `other` agree, and pass them on to `made`."""
    check_names(data, other)
    pass_names(data, made)
    pass_row_names(other, made)


def name_scaler(scaler: Any, centers: Any, spreads: Any) -> None:
    labels, others = labels_of(centers), labels_of(spreads)
    check_labels(labels, others, centers, spreads, called=("centers", "spreads"))
    remember(scaler, as_names(labels) or as_names(others))


def named(rows: Any, source: Any) -> Any:
    """The rows, with the names of the frame or stream that they came from."""
    if type(source) in NAMELESS or not names_of(source):
        return rows
    rows = NamedRows(rows)
    pass_names(source, rows)
    return rows


def column_labels(rows: Any, n: int) -> Iterable[object]:
    """How errors refer to each column. Braces are doubled, as the text is formatted again later."""
    names = [repr(name).replace("{", "{{").replace("}", "}}") for name in names_of(rows)]
    return [f"{j} ({name})" for j, name in enumerate(names)] if len(names) == n else range(n)


def named_after(data: Any, old_w: Any, w: list[float]) -> list[float]:
    weights = Weights(w)
    pass_shared_names(data, old_w, weights)
    return weights if names_of(weights) else w


class WatchedRows:
    """Rows whose names are checked as they are read, against each other and a w or a scaler."""

    def __init__(self, rows: Iterable[Any], other: Any) -> None:
        self.rows, self.other = rows, other

    def __iter__(self) -> Iterator[Any]:
        others, checked = labels_of(self.other), ()
        for row in self.rows:
            if type(row) not in NAMELESS and (labels := labels_of(row)) is not checked:
                check_labels(labels, others, row, self.other)
                check_names(self, row)
                pass_row_names(row, self)
                checked = labels
            yield row


def watched(xs: Any, other: Any = None) -> Any:
    """Wrap xs so that its names are checked. Once it has been read, the result has those names."""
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
        check_labels(names, labels_of(other), data, other)


def check_labels(labels: Any, other_labels: Any, *owners: Any, called: Names = ()) -> None:
    """Where both have names, each column must have the same name in both."""
    if not (others := as_names(other_labels)) or (names := as_names(labels)) == others:
        return
    if set(names).isdisjoint(others) and not (are_text(labels) and are_text(other_labels)):
        return  # labels such as the dates of a sliding window are not column names
    for j, (name, other) in enumerate(zip(names, others)):
        if name != other and name != as_field(others, j) and other != as_field(names, j):
            here, there = called or map(description_of, owners)
            there = "the other" if there == here else there
            fault = f"column {j} is {name!r} in {here} but {other!r} in {there}"
            advice = mismatch_advice(names, others, owners)
            raise InvalidInput(f"the columns do not match: {fault}. {advice}")


def mismatch_advice(names: Names, others: Names, owners: Iterable[Any]) -> str:
    advice = "Select the same columns in the same order"
    has_tuple = any(isinstance(owner, tuple) for owner in owners)
    if len(names) == len(others):
        return f"{advice}, or use {'list()' if has_tuple else '.to_numpy()'} to go by position"
    has_index = has_tuple and max(names, others, key=len)[0] == "Index"
    return f"{advice}, as with itertuples(index=False)" if has_index else advice


def as_field(names: Names, j: int) -> str:
    """What `itertuples` calls column j. For example, "engine size" in column 1 becomes "_1"."""
    name = names[j]
    is_valid = name.isidentifier() and not iskeyword(name) and not name.startswith("_")
    return name if is_valid and name not in names[:j] else f"_{j}"


def description_of(owner: Any) -> str:
    return "the tuple" if isinstance(owner, tuple) else CALLED.get(type(owner).__name__, "the data")


def pandas_index_of(value: Any) -> Any:
    index = getattr(value, "index", None)  # a list has an `index` too, which is a method
    return index if hasattr(index, "factorize") else None


def check_row_order(xs: Any, ys: Any) -> None:
    """Refuse the same index labels in different orders: only one of xs and ys was sorted."""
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

"""Data goes by position. Where a frame's labels contradict that, refuse to go on. [INPUT-1]

Boards never load this module.
"""

from ._arrays import is_frame
from ._types import Any
from .errors import InvalidInput

SHOWN_NAMES = 4  # of those that are misplaced
NAMELESS = {list, tuple, float, int}  # the usual arguments, which need no closer look
CALLED = {
    "DataFrame": "the frame",
    "Series": "the series",
    "Weights": "w",
    "Scaler": "the scaler",
    "Moments": "the moments",
}


class Weights(list[float]):
    """A w that remembers its columns' names. Pickles name this class and that attribute."""

    _column_names: tuple[str, ...] = ()


def names_of(source: Any) -> tuple[str, ...]:
    """The names of a frame's columns, or those that something has remembered, or none."""
    if is_frame(source):
        return tuple(map(str, source.columns))
    return getattr(source, "_column_names", ())


def names_of_entries(row: Any) -> tuple[str, ...]:
    """The same for a row or a w. A pandas series has them as its index, unless that only counts."""
    index = pandas_index_of(row)
    if index is None:
        return names_of(row)
    return tuple(index) if all(isinstance(label, str) for label in index) else ()


def pass_names(source: Any, made: Any) -> None:
    """Let what was made from the source remember its names."""
    if names := names_of(source):
        made._column_names = names


def named_after(source: Any, w: list[float]) -> list[float]:
    named = Weights(w)
    pass_names(source, named)
    return named if names_of(named) else w


def check_names(data: Any, other: Any) -> None:
    """A name that both have must stand at the same position in both."""
    if type(other) in NAMELESS or type(data) in NAMELESS:
        return
    names = names_of(data)
    others = names_of_entries(other) if names else ()
    if not others or names == others:
        return
    here, there = (CALLED.get(type(value).__name__, "the data") for value in (data, other))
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
        advice = "Select the same columns in the same order, or use .to_numpy() to go by position"
        raise InvalidInput(f"the columns do not match: {'; '.join(misplaced)}. {advice}")


def pandas_index_of(value: Any) -> Any:
    index = getattr(value, "index", None)  # of a list, this is a method
    return index if hasattr(index, "factorize") else None


def check_row_order(xs: Any, ys: Any) -> None:
    """The same labels in another order are the sign that only one of the two was sorted."""
    x_index, y_index = pandas_index_of(xs), pandas_index_of(ys)
    if x_index is None or y_index is None or len(xs) != len(ys) or x_index.equals(y_index):
        return
    codes = x_index.append(y_index).factorize()[0].tolist()  # the same int for the same label
    x_codes, y_codes = codes[: len(xs)], codes[len(xs) :]
    if x_codes != y_codes and sorted(x_codes) == sorted(y_codes):
        # With repeated labels, `loc` would give each row the targets of all that share its label.
        by_label = "pass ys.loc[xs.index]" if x_index.is_unique else "take both from one frame"
        advice = f"To pair rows by label, {by_label}; by position, pass ys.to_numpy()"
        raise InvalidInput(f"xs and ys have the same index labels in different orders. {advice}")

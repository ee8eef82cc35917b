"""The operations and their arguments, and how numbers are written on a line.

The subject's own process loads this module too, so it imports nothing from the rest of gdref.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

SCALERS = ("z_score", "min_max", "mean_normalization")
# Each operation, and the keywords that it is called with.
BASIC_OPERATIONS = {
    "predict": ("xs", "w", "b"),
    "cost": ("xs", "ys", "w", "b"),
    "gradient": ("xs", "ys", "w", "b"),
    "descend": ("xs", "ys", "w", "b", "alpha", "steps"),
    "least_squares": ("xs", "ys"),
    **dict.fromkeys(SCALERS, ("xs",)),
}
# These are asked for only under --exact, but for `fit`, which --tolerance asks for too.
FURTHER_OPERATIONS = {
    "fit": ("xs", "ys"),
    "descend_status": ("xs", "ys", "alpha", "steps", "min_step"),
    "sequential_step": ("xs", "ys", "w", "b", "alpha"),
    "dependent_columns": ("xs",),
    "r_squared": ("xs", "ys"),
    "precision_lost": ("xs", "ys"),
    "best_intercept": ("xs", "ys", "w"),
    "max_learning_rate": ("xs",),
    "condition_number": ("xs",),
    "invalid_input": ("xs", "ys", "w", "b", "alpha", "steps"),
    **{f"{scaler}_inverse": ("xs",) for scaler in SCALERS},
    **{f"{scaler}_unscale": ("xs", "w", "b") for scaler in SCALERS},
}
# Its reply has no fixed length, so it has no vectors. A program may not know of it.
HISTORY = "cost_history"
ARGUMENTS: dict[str, tuple[str, ...]] = {
    **BASIC_OPERATIONS,
    HISTORY: BASIC_OPERATIONS["descend"],
    **FURTHER_OPERATIONS,
}
NO_OPERATION = (
    "no_such_operation"  # asked to learn whether a program declines what it does not know
)
STATUSES = ("converged", "diverged", "small_step", "max_steps")  # as numbers, 0 to 3
MISSPELT, NOT_LOADED = "misspelt", "not-loaded"  # replies that only the adapter's host gives

# The protocol's limits, on which programs with fixed buffers rely.
MOST_ROWS = 259
MOST_FEATURES = 9
MOST_STEPS = 2000


def as_word(number: float) -> str:
    """Seventeen digits tell every float64 from every other."""
    return f"{number:.17g}"


class NoVerdict(BaseException):
    """The code needs something that could not be loaded, so its answer says nothing about it."""

    raised: ClassVar[list[NoVerdict]] = []

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.raised.append(self)

    @classmethod
    @contextmanager
    def kept(cls) -> Iterator[None]:
        """It leaves this block even if the code inside has swallowed it, with a bare `except`."""
        before = len(cls.raised)
        try:
            yield
        finally:
            new, cls.raised[before:] = cls.raised[before:], []
            if new:
                raise new[0]


class NotANumber(ValueError):
    pass


def flattened(value: Any) -> list[float]:
    if not hasattr(value, "tolist") and hasattr(value, "__array__"):
        value = value.__array__()  # a frame would iterate over its labels, or by columns
    if hasattr(value, "tolist"):
        value = value.tolist()
    if hasattr(value, "__iter__") and not isinstance(value, (str, dict, set)):
        return [number for item in value for number in flattened(item)]
    return [as_number(value)]


def as_number(value: Any) -> float:
    try:
        return float(STATUSES.index(value) if value in STATUSES else value)
    except (TypeError, ValueError, OverflowError):
        raise NotANumber from None

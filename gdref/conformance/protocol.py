"""The operations and their arguments, and how numbers are written on a line.

The subject's own process loads this module too, so it imports nothing from the rest of gdref.
"""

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
# These are checked only with --exact. The exception is `fit`, which --tolerance checks too.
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
# This operation is optional in the protocol. Its reply varies in length, so it has no vectors.
HISTORY = "cost_history"
ARGUMENTS: dict[str, tuple[str, ...]] = {
    **BASIC_OPERATIONS,
    HISTORY: BASIC_OPERATIONS["descend"],
    **FURTHER_OPERATIONS,
}
# Sent to learn whether a program replies `unsupported` to an operation that it does not know.
NO_OPERATION = "no_such_operation"
STATUSES = ("converged", "diverged", "small_step", "max_steps")  # as numbers, 0 to 3
MISSPELT, NOT_LOADED = "misspelt", "not-loaded"  # replies that only the adapter's host gives

# The protocol's limits. Programs with fixed-size buffers rely on them.
MOST_ROWS = 259
MOST_FEATURES = 9
MOST_STEPS = 2000


def as_word(number: float) -> str:
    """Seventeen digits are enough to read back exactly the same float64."""
    return f"{number:.17g}"


class NoVerdict(BaseException):
    """The code needs something that could not be loaded, so it cannot be marked right or wrong."""

    raised: ClassVar[list[NoVerdict]] = []

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.raised.append(self)

    @classmethod
    @contextmanager
    def kept(cls) -> Iterator[None]:
        """Raise any NoVerdict again after the block, even if a bare `except` has caught it."""
        before = len(cls.raised)
        try:
            yield
        finally:
            new = cls.raised[before:]
            del cls.raised[before:]
            if new:
                raise new[0]


class NotANumber(ValueError):
    pass


def flattened(value: Any) -> list[float]:
    if not hasattr(value, "tolist") and hasattr(value, "__array__"):
        value = value.__array__()  # iterating over a data frame gives its labels or columns
    if hasattr(value, "tolist"):
        value = value.tolist()
    if hasattr(value, "__iter__") and not isinstance(value, (str, dict, set)):
        return [number for item in value for number in flattened(item)]
    return [as_number(value)]


def as_number(value: Any) -> float:
    try:
        return float(STATUSES.index(value) if value in STATUSES else value)
    except TypeError, ValueError, OverflowError:
        raise NotANumber from None

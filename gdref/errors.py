"""Everything that gdref raises."""

if False:
    from typing import Any


class GdrefError(ValueError):
    """The base of gdref's errors."""


class InvalidInput(GdrefError):
    """An argument is malformed or past a limit. The message names the place."""


class NotConverged(GdrefError):
    """`fit` would need more steps than its budget allows."""


class PrecisionLost(GdrefError):
    """Floats cannot hold the fitted line."""

    result: "Any"  # the record, with its parameters rounded all the same
    column: "int | None"  # the feature at fault, or None for ys
    offset: "float | None"  # what to subtract from it, if that helps

"""The ways in which a check can go wrong."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from ..errors import GdrefError
from .case import Case


class Kind(Enum):
    WRONG_ANSWER = "wrong answer"
    ERROR = "error"
    CRASH = "crash"
    TIME_OUT = "time-out"
    FLOOD = "flood"
    BAD_REPLY = "bad reply"
    NO_VERDICT = "no verdict"  # it needs a part of a submission that could not be loaded


class Comparison(NamedTuple):
    name: str
    expected: float | str  # a value, or a bound such as "<= 3.0"
    actual: float
    allowed_error: float


class Unusable(GdrefError):
    """The check cannot be made: the implementation does not start, or lacks an operation."""


class Failure(Exception):
    """A claim did not hold on a case."""

    def __init__(
        self, kind: Kind, case: Case, message: str = "", table: Sequence[Comparison] = ()
    ) -> None:
        super().__init__(kind, case, message, table)
        self.kind = kind
        self.case = case
        self.message = message
        self.table = table
        self.earlier_error: Failure | None = None  # an error that an earlier case raised

    @property
    def is_stuck(self) -> bool:
        """Whether asking again is pointless, as it would hang, flood or fail to load again."""
        return self.kind in (Kind.TIME_OUT, Kind.FLOOD, Kind.NO_VERDICT)


class Unsupported(Failure):
    """The implementation replied `unsupported`."""

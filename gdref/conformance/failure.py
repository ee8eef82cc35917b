"""The ways in which a check can go wrong."""

from __future__ import annotations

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
    NO_VERDICT = "no verdict"  # a part of a submission that it needs could not be loaded


class Comparison(NamedTuple):
    name: str
    expected: float | str  # a value, or a bound such as "<= 3.0"
    actual: float
    allowed_error: float


class Unusable(GdrefError):
    """There is no verdict: the implementation cannot start, or does not offer what it must."""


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
        self.earlier_error: Failure | None = None  # on a case asked before this wrong answer

    @property
    def is_stuck(self) -> bool:
        """Whether asking again would only mean another long wait, or the same obstacle."""
        return self.kind in (Kind.TIME_OUT, Kind.FLOOD, Kind.NO_VERDICT)


class Unsupported(Failure):
    """The implementation declines the request."""

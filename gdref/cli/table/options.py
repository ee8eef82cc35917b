"""What the user may say about a file, and how the reader asks for it."""

from dataclasses import dataclass
from typing import Literal

from ...errors import InvalidInput

Choice = Literal["keep", "drop"]


@dataclass(frozen=True)
class Options:
    """The options that concern a table. None means that the user did not say."""

    target: str | None = None
    features: str | None = None  # with commas between them, though a name may hold one too
    drop_missing: bool = False
    missing: tuple[str, ...] = ()  # codes for missing values, or "none"
    separator: str | None = None
    decimal_mark: str | None = None
    date_format: str | None = None
    header: int | None = None  # 0 if there is none
    first_line: int | None = None
    last_line: int | None = None
    totals: Choice | None = None
    comments: Choice | None = None


class Refusal(InvalidInput):
    """A problem with the file. Each remedy is options that read it, and when they are right."""

    def __init__(self, problem: str, remedies: dict[str, str]) -> None:
        self.problem, self.remedies = problem, remedies

    def __str__(self) -> str:
        advice = [f"\n  give {options}  {when}" for options, when in self.remedies.items()]
        return self.problem + "".join(advice)

    @staticmethod
    def of(error: InvalidInput, place: str) -> Refusal:
        """The same error, with the place where it arose."""
        if isinstance(error, Refusal):
            return Refusal(f"{place}: {error.problem}", error.remedies)
        return Refusal(f"{place}: {error}", {})

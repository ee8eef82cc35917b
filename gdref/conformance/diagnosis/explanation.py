"""All that could be measured about one operation that failed."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from .formulas.formula import Formula


@dataclass(frozen=True)
class Explanation:
    formulas: dict[str, Formula] = field(default_factory=dict)  # what it computes
    wrong: tuple[str, ...] = ()  # the quantities whose formulas no declaration makes right
    wrong_terms: tuple[str, ...] = ()  # those of them that sum something that no mistake names
    mistakes: dict[str, str] = field(default_factory=dict)  # that no declaration excuses
    observations: dict[str, str] = field(default_factory=dict)
    extent: str = ""
    convention: str | None = None  # the one that it follows, if that is known
    flags: dict[str, Any] = field(default_factory=dict)  # declarations for which there is evidence
    may_be_float32: bool = False  # its replies have too few digits to tell
    stops_when_slow: bool = False  # it stands still on a run that barely moves, or barely gains
    passes_as_black_box: bool = False  # it has settings of its own, and ends near the best line

    @property
    def is_faulty(self) -> bool:
        return bool(self.mistakes or self.wrong or self.extent)


def following(operation: str, convention: str | None) -> dict[str, str]:
    name = "cost_convention" if operation == "cost" else "convention"
    return {name: convention} if convention else {}

"""All that could be measured about one operation that failed."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ...mse import Convention
from ..protocol import HISTORY
from .formulas.formula import RIGHT_TERMS, Formula

# What a report calls the result of each operation.
YOURS = {
    "predict": "prediction",
    "cost": "cost",
    "gradient": "gradient",
    "descend": "step",
    HISTORY: "step",
}


@dataclass(frozen=True)
class Explanation:
    formulas: dict[str, Formula] = field(default_factory=dict)  # what it computes
    has_no_formula: bool = False  # a named mistake rules one out, so none is looked for
    wrong: tuple[str, ...] = ()  # the quantities whose formulas no declaration makes right
    mistakes: dict[str, str] = field(default_factory=dict)  # that no declaration excuses
    observations: dict[str, str] = field(default_factory=dict)
    extent: str = ""
    convention: Convention | None = None  # the one that it follows, if that is known
    flags: dict[str, Any] = field(default_factory=dict)  # declarations for which there is evidence
    may_be_float32: bool = False  # its replies have too few digits to tell
    stops_when_slow: bool = False  # it stands still on a run that barely moves, or barely gains
    passes_as_black_box: bool = False  # it has settings of its own, and ends near the best line

    @property
    def has_wrong_term(self) -> bool:
        """Whether it sums the wrong thing, in a way that has no name."""
        is_accounted_for = self.mistakes or "never-moves" in self.observations
        formulas = {} if is_accounted_for else self.formulas
        return any(f.term != RIGHT_TERMS[name] or f.reading.is_root for name, f in formulas.items())

    @property
    def is_faulty(self) -> bool:
        return bool(self.mistakes or self.wrong or self.extent)


def following(operation: str, convention: str | None) -> dict[str, str]:
    name = "cost_convention" if operation == "cost" else "convention"
    return {name: convention} if convention else {}

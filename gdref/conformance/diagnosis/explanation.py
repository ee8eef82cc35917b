"""All that could be measured about one operation that failed."""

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
    has_no_formula: bool = False  # it has a mistake that no formula can describe
    wrong: tuple[str, ...] = ()  # the quantities, such as dw, that are wrong whatever the flags
    mistakes: dict[str, str] = field(default_factory=dict)  # those that no flag can excuse
    observations: dict[str, str] = field(default_factory=dict)
    extent: str = ""  # where it goes wrong, such as "right with 10 rows; wrong with 11"
    convention: Convention | None = None  # the one that it follows, if that is known
    flags: dict[str, Any] = field(default_factory=dict)  # the flags that it seems to need
    may_be_float32: bool = False  # its replies have too few digits to tell
    stops_when_slow: bool = False  # it stops when the steps, or the falls in cost, are tiny
    passes_as_black_box: bool = False  # it ignores our settings, but ends near the best line

    @property
    def has_wrong_term(self) -> bool:
        """Whether it sums the wrong expression, and no named mistake explains that."""
        is_accounted_for = self.mistakes or "never-moves" in self.observations
        formulas = {} if is_accounted_for else self.formulas
        return any(f.term != RIGHT_TERMS[name] or f.reading.is_root for name, f in formulas.items())

    @property
    def is_faulty(self) -> bool:
        return bool(self.mistakes or self.wrong or self.extent)


def following(operation: str, convention: str | None) -> dict[str, str]:
    name = "cost_convention" if operation == "cost" else "convention"
    return {name: convention} if convention else {}

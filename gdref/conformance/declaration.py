"""What an implementation says about itself, and so what it is held to."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields, replace
from typing import Any

from ..errors import InvalidInput
from ..mse import CONVENTIONS, Convention
from ..update import UPDATES, Update

UNIT_ROUNDOFF = {"float64": 2.0**-53, "float32": 2.0**-24}
DDOFS = (0, 1)
# Each request grows with the square of this, and each bound on a run with its cube.
MOST_REQUIRED_FEATURES = 20

CHOICES: dict[str, tuple[object, ...]] = {
    "convention": CONVENTIONS,
    "cost_convention": CONVENTIONS,
    "precision": tuple(UNIT_ROUNDOFF),
    "update": UPDATES,
    "ddof": DDOFS,
    "zero_start": (False, True),
    "exact": (False, True),
}
LEAST_COUNTS = {"digits": 1, "decimals": 0, "min_features": 1, "max_features": 1}
# These only widen the allowed error.
LOOSENING = ("digits", "decimals", "min_step", "min_cost_change")
# The others each allow a departure from the reference. gdref's bits are those of a float64.
WITH_EXACT = {"exact", "convention", "cost_convention", "update", "ddof", "max_features"}


@dataclass(frozen=True)
class Declaration:
    """Each field is a flag of `gdref check`, which docs/validating.md describes."""

    convention: Convention = "half_mse"
    cost_convention: Convention | None = None
    precision: str = "float64"
    digits: int | None = None
    decimals: int | None = None
    min_features: int = 1
    max_features: int | None = None
    zero_start: bool = False
    min_step: float | None = None
    min_cost_change: float | None = None
    update: Update = "simultaneous"
    ddof: int = 0
    tolerance: float | None = None
    exact: bool = False

    def __post_init__(self) -> None:
        for name, value in self.differences().items():
            check_value(name, value)
        if self.min_features > MOST_REQUIRED_FEATURES:
            raise InvalidInput(f"min_features must be at most {MOST_REQUIRED_FEATURES}")
        if not self.takes(self.min_features):
            raise InvalidInput("min_features must not be above max_features")
        if self.exact:
            for name, value in self.differences().items():
                if name not in WITH_EXACT:
                    raise InvalidInput(f"exact demands the same bits: {name} cannot be {value}")

    def differences(self) -> dict[str, Any]:
        """The fields that are not at their defaults."""
        return {
            field.name: getattr(self, field.name)
            for field in fields(self)
            if getattr(self, field.name) != field.default
        }

    def convention_of(self, operation: str) -> Convention:
        if operation == "cost" and self.cost_convention:
            return self.cost_convention
        return self.convention

    def for_cases(self) -> Declaration:
        """Without what has no bearing on the cases, so that they need not be drawn again."""
        unused: dict[str, Any] = dict.fromkeys([*LOOSENING, "cost_convention", "tolerance"])
        return replace(self, **unused, ddof=0, exact=False)

    def nearest_width(self, n: int) -> int:
        """The number of features nearest to n that the implementation takes."""
        return min(max(n, self.min_features), self.max_features or max(n, self.min_features))

    def takes(self, n: int) -> bool:
        return self.nearest_width(n) == n

    def printing_error(self, size: float) -> float:
        """The most that printing can change a number of this size: half its last digit."""
        last_digit = 0.0
        if self.digits is not None:
            last_digit += 10.0 ** (1 - self.digits) * abs(size)
        if self.decimals is not None:
            last_digit += 10.0**-self.decimals
        return last_digit / 2


def check_value(name: str, value: Any) -> None:
    if name in CHOICES:
        is_valid = value in CHOICES[name]
        wanted = "one of " + ", ".join(map(repr, CHOICES[name]))
    elif name in LEAST_COUNTS:
        is_valid = isinstance(value, int) and value >= LEAST_COUNTS[name]
        wanted = f"a whole number, {LEAST_COUNTS[name]} or more"
    else:
        is_valid = isinstance(value, (int, float)) and 0 < value < math.inf
        wanted = "a finite number above 0"
    if not is_valid:
        raise InvalidInput(f"{name} must be {wanted}, not {value!r}")

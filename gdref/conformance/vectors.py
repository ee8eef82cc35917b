"""The fixed cases with their answers, for other test runners."""

from __future__ import annotations

import math
from typing import Any

from .declaration import Declaration
from .fixed import published
from .reference import expected

VERSION = 1


def vectors(declared: Declaration) -> dict[str, Any]:
    cases = []
    for vector in published(declared):
        values, allowed = expected(vector.case, declared)
        cases.append(
            {
                "id": vector.id,
                "clause": vector.clause,
                "operation": vector.case.operation,
                "inputs": vector.case.arguments(),
                "request": vector.case.request,
                "expected": values,
                "allowed_error": list(map(rounded_up, allowed)),
            }
        )
    return {
        "version": VERSION,
        "precision": declared.precision,
        "convention": declared.convention,
        "cases": cases,
    }


def rounded_up(value: float) -> float:
    """To two digits, so that the last bits of a bound do not change the published file."""
    mantissa, exponent = f"{value:.6e}".split("e")
    return float(f"{math.ceil(float(mantissa) * 10)}e{int(exponent) - 1}")

"""The fixed cases with their answers, for other test runners."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from .adapter_host import flattened
from .declaration import Declaration
from .exact_cases import exact_vectors
from .exact_reference import RELATIVE_ERRORS
from .fixed import Vector, published
from .reference import expected

VERSION = 1


class Answered(NamedTuple):
    vector: Vector
    expected: list[float]
    allowed_error: list[float]


def answered(declared: Declaration, max_rows: int | None) -> Iterator[Answered]:
    """Cases past a limit are left out, never cut down, as an id keeps its data."""
    unlimited = replace(declared, max_features=None)
    vectors = [*published(unlimited), *(exact_vectors(unlimited) if declared.exact else ())]
    for vector in vectors:
        case = vector.case
        if not declared.takes(case.n) or case.m > (max_rows or case.m):
            continue
        values, allowed = expected(case, unlimited)
        # JSON has no way to write these, and a runner no way to subtract them.
        if not all(map(math.isfinite, flattened([case.xs, case.ys, case.point, values]))):
            continue
        if declared.exact and case.operation not in RELATIVE_ERRORS:
            allowed = [0.0] * len(values)
        yield Answered(vector, expected=values, allowed_error=list(map(rounded_up, allowed)))


def rounded_up(value: float) -> float:
    """To two digits, so that the last bits of a bound do not change the published file."""
    mantissa, exponent = f"{value:.6e}".split("e")
    return float(f"{math.ceil(float(mantissa) * 10)}e{int(exponent) - 1}")


def heading(declared: Declaration) -> dict[str, Any]:
    return {
        "version": VERSION,
        "precision": declared.precision,
        "convention": declared.convention,
        "update": declared.update,
        "exact": declared.exact,
    }


def as_json(cases: list[Answered], declared: Declaration) -> str:
    """One object, with a case on each line."""
    lines = [
        json.dumps(
            {
                "id": vector.id,
                "clause": vector.clause,
                "operation": vector.case.operation,
                "inputs": vector.case.arguments(),
                "request": vector.case.request,
                "expected": values,
                "allowed_error": allowed,
            }
        )
        for vector, values, allowed in cases
    ]
    opening = json.dumps(heading(declared)).removesuffix("}") + ', "cases": ['
    return "\n".join([opening, ",\n".join(lines), "]}"])

"""The fixed cases with their answers, for other test runners."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from ..cases.exact import exact_vectors
from ..cases.published import Vector, published, real_shapes
from ..expected.answers import FROM_EIGENVALUES, expected
from ..protocol import flattened
from ..settings import Declaration

VERSION = 1


class Answered(NamedTuple):
    vector: Vector
    expected: list[float]
    allowed_error: list[float]


def answered(declared: Declaration, max_rows: int | None) -> Iterator[Answered]:
    """Leave out the cases that are too large. They are never shortened, as an id fixes its data."""
    unlimited = replace(declared, max_features=None)
    vectors = [*published(unlimited), *(exact_vectors(unlimited) if declared.exact else ())]
    for vector in [*vectors, *real_shapes(unlimited)]:
        case = vector.case
        if not declared.takes(case.n) or (max_rows and case.m > max_rows):
            continue
        values, allowed = expected(case, unlimited)
        # JSON cannot hold infinity or NaN, and a runner could not compare them by subtraction.
        if not all(map(math.isfinite, flattened([case.xs, case.ys, case.point, values]))):
            continue
        if declared.exact and case.operation not in FROM_EIGENVALUES:
            allowed = [0.0] * len(values)
        yield Answered(vector, expected=values, allowed_error=list(map(rounded_up, allowed)))


def rounded_up(value: float) -> float:
    """Round up to two digits, so that the last bits of a bound cannot change the published file."""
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

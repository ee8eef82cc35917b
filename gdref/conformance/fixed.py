"""Fixed cases: the vectors, and the probes on which mistakes are told apart."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any

from .cases import SCALERS, Case, Declaration
from .reference import expected, rate_limit

VECTORS_VERSION = 1
CLAUSES = {
    "predict": "MODEL-1",
    "cost": "COST-1",
    "gradient": "GRAD-1",
    "descend": "STEP-1",
    "least_squares": "LSQ-1",
    "z_score": "SCALE-1",
    "min_max": "SCALE-2",
    "mean_normalization": "SCALE-3",
}
# name: rows, features, the lowest x before scaling, and the powers of ten that scale x and y.
# A published name keeps its data for good.
TABLES = {
    "uncentred": (5, 1, 10, -1, -1),
    "one-row": (1, 2, 10, -1, -1),
    "negative-one-feature": (9, 1, -60, -1, -1),
    "many-rows-one-feature": (70, 1, -30, -1, -1),
    "negative": (7, 2, -60, -1, -1),
    "three-features": (6, 3, -20, -1, -1),
    "wide": (4, 9, -40, -1, -1),
    "many-features": (40, 9, -40, -1, -1),
    "many-rows": (259, 2, -30, -1, -1),
    "large": (8, 2, -30, 5, 6),
    "large-y": (8, 2, -30, -1, 8),
    "small": (8, 2, -30, -7, -8),
}


def made_up(
    operation: str, m: int, n: int, low: int = 10, x_power: int = -1, y_power: int = -1
) -> Case:
    """Irregular numbers from a generator that no Python version can change."""
    state = 1000 * m + n

    def draw(low: int, power: int) -> float:
        nonlocal state
        state = state * 48271 % 2147483647
        return float(f"{low + state % 89}e{power}")

    xs = [[draw(low, x_power) for _ in range(n)] for _ in range(m)]
    ys = [draw(low + 20, y_power) for _ in range(m)]
    w = [draw(-44, y_power - x_power - 2) for _ in range(n)]
    return Case(operation, xs, ys, w, draw(-44, y_power))


def from_zero(case: Case) -> Case:
    return case._replace(w=[0.0] * case.n, b=0.0)


def tailored(case: Case, declared: Declaration, steps: int = 0, share: float = 0.5) -> Case:
    """The case within the declared limits, with an alpha that is about `share` of its limit."""
    n = declared.max_features
    case = case._replace(xs=[row[:n] for row in case.xs], w=case.w[:n])
    if case.operation != "descend":
        return case
    alpha = float(f"{share * rate_limit(case, declared):.1e}")
    return (from_zero(case) if declared.zero_start else case)._replace(alpha=alpha, steps=steps)


def fixed_cases(declared: Declaration) -> Iterator[tuple[str, str, Case]]:
    """Each case with its lasting id and its clause."""
    step_clause = "STEP-1" if declared.update == "simultaneous" else "SEQ-1"
    for name, shape in TABLES.items():
        m, n, _, x_power, _ = shape
        for operation, clause in CLAUSES.items():
            case = made_up(operation, *shape)
            if operation == "descend":
                yield f"step-from-zero/{name}", step_clause, tailored(from_zero(case), declared, 1)
                yield f"step/{name}", step_clause, tailored(case, declared, 1, 0.9)
                yield f"steps-from-zero/{name}", "LOOP-1", tailored(from_zero(case), declared, 3)
                yield f"steps/{name}", "LOOP-1", tailored(case, declared, 7)
            elif operation in SCALERS:
                if m > 1:
                    yield f"{operation}/{name}", clause, tailored(case, declared)
            elif operation != "least_squares" or (m > n and x_power == -1):
                yield f"{operation}/{name}", clause, tailored(case, declared)
    yield "steps/long-run", "LOOP-1", tailored(made_up("descend", 5, 1), declared, 1500, 0.05)
    for operation in SCALERS:
        constant = Case(operation, [[3.0, x] for x in (1.0, 2.0, 4.0, 9.0)], [0.0] * 4, [0.0] * 2)
        yield f"{operation}/constant", "SCALE-4", tailored(constant, declared)


def probes(operation: str, declared: Declaration) -> list[Case]:
    """Several m ≥ 5, none equal to n, and several step counts: no two mistakes agree on all."""
    shapes = [(5, 1, 1), (7, 1, 2), (6, 1, 4), (7, 2, 1), (5, 3, 2), (9, 2, 3)]
    return [tailored(made_up(operation, m, n), declared, steps, 0.3) for m, n, steps in shapes]


def vectors(declared: Declaration) -> dict[str, Any]:
    cases = []
    for name, clause, case in fixed_cases(declared):
        values, allowed = expected(case, declared)
        cases.append(
            {
                "id": name,
                "clause": clause,
                "operation": case.operation,
                "inputs": case.arguments(),
                "request": case.request(),
                "expected": values,
                "allowed_error": list(map(rounded_up, allowed)),
            }
        )
    return {
        "version": VECTORS_VERSION,
        "precision": declared.precision,
        "convention": declared.convention,
        "cases": cases,
    }


def rounded_up(value: float) -> float:
    """To two digits, so that the last bits of a bound do not change the published file."""
    mantissa, exponent = f"{value:.6e}".split("e")
    return float(f"{math.ceil(float(mantissa) * 10)}e{int(exponent) - 1}")

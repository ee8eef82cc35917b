"""The vectors that `gdref vectors` prints. Others store their ids."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..case import Case, on_data
from ..protocol import BASIC_OPERATIONS, MOST_FEATURES, MOST_ROWS, SCALERS
from ..settings import Declaration
from .tables import Table, as_run, made_up

FORMULA_CLAUSES = {
    "predict": "MODEL-1",
    "cost": "COST-1",
    "gradient": "GRAD-1",
    "least_squares": "LSQ-1",
    "z_score": "SCALE-1",
    "min_max": "SCALE-2",
    "mean_normalization": "SCALE-3",
}
STEP_CLAUSES = {"simultaneous": "STEP-1", "sequential": "SEQ-1"}


class Vector(NamedTuple):
    id: str
    clause: str
    case: Case


# A published name keeps its data for good.
TABLES = {
    "uncentred": Table(m=5, n=1),
    "one-row": Table(m=1, n=2),
    "negative-one-feature": Table(m=9, n=1, lowest_x=-60),
    "many-rows-one-feature": Table(m=70, n=1, lowest_x=-30),
    "negative": Table(m=7, n=2, lowest_x=-60),
    "three-features": Table(m=6, n=3, lowest_x=-20),
    "wide": Table(m=4, n=MOST_FEATURES, lowest_x=-40),
    "many-features": Table(m=40, n=MOST_FEATURES, lowest_x=-40),
    "many-rows": Table(m=MOST_ROWS, n=2, lowest_x=-30),
    "large": Table(m=8, n=2, lowest_x=-30, x_power=5, y_power=6),
    "large-y": Table(m=8, n=2, lowest_x=-30, y_power=8),
    "small": Table(m=8, n=2, lowest_x=-30, x_power=-7, y_power=-8),
}
USUAL_POWER = TABLES["uncentred"].x_power


def published(declared: Declaration) -> Iterator[Vector]:
    """The vectors of version 1."""
    for name, table in TABLES.items():
        for operation in BASIC_OPERATIONS:
            case = made_up(operation, table, declared)
            if operation == "descend":
                yield from runs(name, case, declared)
            elif has_one_answer(case, table):
                yield Vector(id=f"{operation}/{name}", clause=FORMULA_CLAUSES[operation], case=case)
    long_run = as_run(made_up("descend", TABLES["uncentred"], declared), declared, 1500, 0.05)
    yield Vector(id=run_id("steps/long-run", declared), clause="LOOP-1", case=long_run)
    for operation in SCALERS:
        case = with_constant_column(operation, declared)
        yield Vector(id=f"{operation}/constant", clause="SCALE-4", case=case)


def has_one_answer(case: Case, table: Table) -> bool:
    """Whether every sound implementation agrees on the case, up to rounding."""
    if case.operation == "least_squares":
        return case.m > case.n and table.x_power == USUAL_POWER
    return case.m > 1 or case.operation not in SCALERS


def runs(name: str, case: Case, declared: Declaration) -> Iterator[Vector]:
    step_clause = STEP_CLAUSES[declared.update]
    for kind, clause, run in [
        ("step-from-zero", step_clause, as_run(case.from_zero(), declared, steps=1)),
        ("step", step_clause, as_run(case, declared, steps=1, share=0.9)),
        ("steps-from-zero", "LOOP-1", as_run(case.from_zero(), declared, steps=3)),
        ("steps", "LOOP-1", as_run(case, declared, steps=7)),
    ]:
        yield Vector(id=run_id(f"{kind}/{name}", declared), clause=clause, case=run)


def run_id(name: str, declared: Declaration) -> str:
    return name if declared.update == "simultaneous" else f"sequential-{name}"


def with_constant_column(operation: str, declared: Declaration) -> Case:
    others = declared.nearest_width(2) - 1
    return on_data(operation, [[3.0] + [x] * others for x in (1.0, 2.0, 4.0, 9.0)])

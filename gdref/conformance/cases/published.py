"""The vectors that `gdref vectors` prints. Users store their ids, so the ids must not change."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...curvature import condition_number
from ..case import Case, on_data
from ..protocol import BASIC_OPERATIONS, MOST_FEATURES, MOST_ROWS, SCALERS
from ..settings import Declaration
from .shaped import NEARLY_CONSTANT, SHAPES, SOLVABLE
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


# Never change the data of a name that has been released.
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
    """The vectors made from pseudo-random numbers."""
    for name, table in TABLES.items():
        for operation in BASIC_OPERATIONS:
            case = made_up(operation, table, declared)
            if operation == "descend":
                yield from runs(name, case, declared)
            elif has_one_answer(case, table):
                yield Vector(id=f"{operation}/{name}", clause=FORMULA_CLAUSES[operation], case=case)
    case = long_run(declared, "descend")
    yield Vector(id=run_id("steps/long-run", declared), clause="LOOP-1", case=case)
    for operation in SCALERS:
        case = with_constant_column(operation, declared)
        yield Vector(id=f"{operation}/constant", clause="SCALE-4", case=case)


def long_run(declared: Declaration, operation: str) -> Case:
    case = made_up(operation, TABLES["uncentred"], declared)
    return as_run(case, declared, steps=1500, share=0.05)


def real_shapes(declared: Declaration) -> Iterator[Vector]:
    """The vectors whose x and y look like real data: all negative, years, 0 or 1, and so on.

    Each shape is repeated to make 12 rows. That is more than the --max-rows that suits a small
    board, so these cases do not use up its RAM.
    """
    for name, shape in SHAPES.items():
        values = [float(value) for value in shape] * 2
        table = Case("descend", [[x] for x in values], ys=values[::-1], w=[2.0], b=3.0)
        run = as_run(table, declared, steps=3)
        yield Vector(id=run_id(f"steps/{name}", declared), clause="LOOP-1", case=run)
        is_solvable = condition_number(table.xs) <= SOLVABLE["float32"]  # in either precision
        for operation, clause in FORMULA_CLAUSES.items():
            if operation != "least_squares" or is_solvable:
                case = replace(table, operation=operation)
                yield Vector(id=f"{operation}/{name}", clause=clause, case=case)
    for operation in SCALERS:
        case = on_data(operation, [[0.1] for _ in range(12)])
        yield Vector(id=f"{operation}/constant-that-rounds", clause="SCALE-4", case=case)
        if declared.precision == "float64":
            case = on_data(operation, [[x] for x in NEARLY_CONSTANT * 2])
            clause = FORMULA_CLAUSES[operation]
            yield Vector(id=f"{operation}/nearly-constant", clause=clause, case=case)
    for operation in "min_max", "mean_normalization":  # small enough for a board
        case = on_data(operation, [[-2.0], [-7.0], [-3.0]])
        yield Vector(id=f"{operation}/few-negative", clause=FORMULA_CLAUSES[operation], case=case)


def has_one_answer(case: Case, table: Table) -> bool:
    """Whether every correct implementation gives the same answer, up to rounding."""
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

"""Cases that are the same in every run, whatever the seed."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from .adapter_host import ARGUMENTS, BASIC_OPERATIONS, SCALERS
from .bounds import dot
from .cases import MOST_FEATURES, MOST_ROWS, Case, on_data
from .declaration import Declaration
from .reference import rate_limit

# Park and Miller's generator, written out so that no Python version can change the vectors.
MULTIPLIER = 48271
MODULUS = 2**31 - 1
SPAN = 89  # each number is one of this many, a unit apart before it is scaled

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


class Table(NamedTuple):
    m: int
    n: int
    lowest_x: int = 10  # before it is scaled
    x_power: int = -1  # the power of ten that scales x
    y_power: int = -1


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


def made_up(operation: str, table: Table, declared: Declaration) -> Case:
    """Irregular numbers, with as near to the table's features as the implementation takes."""
    n = declared.nearest_width(table.n)
    state = 1000 * table.m + n

    def draw(lowest: int, power: int) -> float:
        nonlocal state
        state = state * MULTIPLIER % MODULUS
        return float(f"{lowest + state % SPAN}e{power}")

    around_zero = -(SPAN // 2)
    xs = [[draw(table.lowest_x, table.x_power) for _ in range(n)] for _ in range(table.m)]
    ys = [draw(table.lowest_x + 20, table.y_power) for _ in range(table.m)]
    w = [draw(around_zero, table.y_power - table.x_power - 2) for _ in range(n)]
    return Case(operation, xs, ys, w, b=draw(around_zero, table.y_power))


def as_run(case: Case, declared: Declaration, steps: int, share: float = 0.5) -> Case:
    """With α at about `share` of its limit. An operation without an α stays as it is."""
    if "alpha" not in ARGUMENTS[case.operation]:
        return case
    alpha = float(f"{share * rate_limit(case, declared):.1e}")
    return replace(case.from_zero() if declared.zero_start else case, alpha=alpha, steps=steps)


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


def by_hand(declared: Declaration, operation: str, steps: int = 1) -> Iterator[Case]:
    """Cases that a person can work out. They are asked first, so a report shows them if it can."""
    xs = [[1.0, 2.0], [3.0, 1.0], [2.0, 4.0]]
    ys = [4.0, 5.0, 9.0]
    for n in filter(declared.takes, (1, 2)):
        m = n + 1
        case = Case(operation, [row[:n] for row in xs[:m]], ys[:m], w=[2.0, 3.0][:n], b=1.0)
        if operation == "descend":
            case = replace(case, alpha=0.01, steps=steps)
            case = case.from_zero() if declared.zero_start else case
        yield case


# Any rule for stopping, on the step, the cost or the gradient, fires on some of the runs below
# while they are far from their end. So one rule cannot pass for another, or for rounding.
TEMPTING_STEPS = 6


def creeping_runs(declared: Declaration) -> Iterator[Case]:
    """Ever smaller α. From zero, even the least of steps is large beside its rounding."""
    usual = made_up("descend", Table(m=5, n=1), declared).from_zero()
    steep = made_up("descend", Table(m=5, n=1, x_power=3), declared)  # small steps, large gains
    for case in usual, steep:
        for power in range(-1, -17, -1):
            yield as_run(case, declared, TEMPTING_STEPS, share=10.0**power)


def faint_runs(declared: Declaration) -> Iterator[Case]:
    """Ever smaller y, down to where its square would leave a float32's range."""
    for power in range(0, -17, -1):
        case = made_up("descend", Table(m=5, n=1, y_power=power), declared)
        yield as_run(case, declared, TEMPTING_STEPS, share=0.05)


# On gentle data the Hessian of half_mse has eigenvalues between 0.8 and 7. So a thousand steps at
# α = 0.01 leave under a thousandth of y's deviation.
GENTLE_DEVIATION = 2.0  # of each feature
GENTLE_MEAN = 0.8  # the length of the features' means: enough for a lost intercept to show
GENTLE_OVERLAP = 0.25  # of each feature with the one before, so that they must be fitted together
GENTLE_ROWS = 7  # beyond the number of features
MOST_SPARE_ROWS = 4  # with more, α = 0.01 would diverge under sse on three features


def gentle(slopes: Sequence[float], spare_rows: int = 0) -> Case:
    """A table for `fit`, made of cosine waves, which are centred and uncorrelated."""
    n = len(slopes)
    m = n + GENTLE_ROWS + spare_rows
    intercept = math.copysign(GENTLE_DEVIATION * math.hypot(*slopes), slopes[0])

    def wave(k: int, i: int) -> float:
        return math.sqrt(2) * math.cos(math.pi * k * (i + 0.5) / m) if k else 0.0

    def feature(j: int, i: int) -> float:
        swing = wave(j + 1, i) + GENTLE_OVERLAP * wave(j, i)
        return round(GENTLE_MEAN / math.sqrt(n) + GENTLE_DEVIATION * swing, 1)

    xs = [[feature(j, i) for j in range(n)] for i in range(m)]
    noise = [wave(m - 1, i) / 2 for i in range(m)]
    ys = [round(dot(slopes, x) + intercept + more, 1) for x, more in zip(xs, noise)]
    return on_data("fit", xs, ys)


def gentle_cases(declared: Declaration, operation: str = "fit") -> Iterator[Case]:
    for n in sorted({declared.nearest_width(n) for n in (1, 2, 3)}):
        yield gentle([2.0] + [1.0] * (n - 1))
        yield gentle([-1.0] + [3.0] * (n - 1), spare_rows=MOST_SPARE_ROWS)

"""Make tables of pseudo-random numbers, which are the same in every run."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from ...hypothesis import predict
from ..case import Case
from ..expected.answers import rate_limit
from ..protocol import ARGUMENTS
from ..settings import Declaration

# Park and Miller's generator, written out so that no Python version can change the vectors.
MULTIPLIER = 48271
MODULUS = 2**31 - 1
SPAN = 89  # each number is one of this many consecutive integers, before it is scaled


class Table(NamedTuple):
    m: int
    n: int
    lowest_x: int = 10  # before it is scaled
    x_power: int = -1  # the power of ten that scales x
    y_power: int = -1


def made_up(operation: str, table: Table, declared: Declaration) -> Case:
    """A case of the table's size. It has more or fewer features if the declarations need that."""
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
    """Set the steps, and set α to about `share` of its limit, if the operation takes an α."""
    if "alpha" not in ARGUMENTS[case.operation]:
        return case
    alpha = float(f"{share * rate_limit(case, declared):.1e}")
    return replace(at_own_start(case, declared), alpha=alpha, steps=steps)


def at_own_start(case: Case, declared: Declaration) -> Case:
    """Move the case's start to the declared one, if there is one."""
    if not (declared.own_start and "alpha" in ARGUMENTS[case.operation]):
        return case
    weight, b = map(float, declared.own_start)
    return replace(case, w=[weight] * case.n, b=b)


def with_errors(case: Case, declared: Declaration, errors: Iterable[float]) -> Case:
    """Choose the ys so that the errors f(x) − y at the start are these."""
    case = at_own_start(case, declared)
    return replace(case, ys=[f - e for f, e in zip(predict(case.xs, case.w, case.b), errors)])

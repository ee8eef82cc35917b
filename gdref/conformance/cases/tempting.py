"""Runs on which a stopping rule would end the descent early.

Whether a rule tests the step, the cost or the gradient, it stops some of these runs long before
they converge. So one rule cannot be mistaken for another, or for rounding error.
"""

from collections.abc import Iterator

from ..case import Case
from ..expected.bounds import errors_at
from ..settings import Declaration
from .tables import Table, as_run, made_up, with_errors

TEMPTING_STEPS = 6


def creeping_runs(declared: Declaration) -> Iterator[Case]:
    """Runs with smaller and smaller α. Starting at 0 keeps a tiny step from being rounded away."""
    usual = made_up("descend", Table(m=5, n=1), declared).from_zero()
    steep = made_up("descend", Table(m=5, n=1, x_power=3), declared)  # the cost falls fast here
    for case in usual, steep:
        for power in range(-1, -17, -1):
            yield as_run(case, declared, TEMPTING_STEPS, share=10.0**power)


def faint_runs(declared: Declaration) -> Iterator[Case]:
    """Runs with smaller and smaller y, until y² would underflow in a float32."""
    for power in range(0, -17, -1):
        case = made_up("descend", Table(m=5, n=1, y_power=power), declared)
        case = with_errors(case, declared, errors_at(case, case.point))
        yield as_run(case, declared, TEMPTING_STEPS, share=0.05)


def diverging_run(declared: Declaration) -> Case:
    """A run whose error doubles at each step, to about 1e15. Its square still fits a float32."""
    return as_run(next(creeping_runs(declared)), declared, steps=48, share=1.5)

"""Runs that tempt a routine to stop.

Any rule for stopping, on the step, the cost or the gradient, fires on some of them while they are
far from their end. So one rule cannot pass for another, or for rounding.
"""

from __future__ import annotations

from collections.abc import Iterator

from ..case import Case
from ..expected.bounds import errors_at
from ..settings import Declaration
from .tables import Table, as_run, made_up, with_errors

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
        case = with_errors(case, declared, errors_at(case, case.point))
        yield as_run(case, declared, TEMPTING_STEPS, share=0.05)


def diverging_run(declared: Declaration) -> Case:
    """Its error doubles at each step, to about 1e15: its square is within a float32's range."""
    return as_run(next(creeping_runs(declared)), declared, steps=48, share=1.5)

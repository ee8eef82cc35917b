"""Cases that are small enough to work out by hand."""

from collections.abc import Iterator
from dataclasses import replace

from ..case import Case
from ..settings import Declaration
from .tables import at_own_start


def by_hand(declared: Declaration, operation: str, steps: int = 1) -> Iterator[Case]:
    """These are tried first, so that a report shows one of them if it fails."""
    xs = [[1.0, 2.0], [3.0, 1.0], [2.0, 4.0]]
    ys = [4.0, 5.0, 9.0]
    for n in filter(declared.takes, (1, 2)):
        m = n + 1
        case = Case(operation, [row[:n] for row in xs[:m]], ys[:m], w=[2.0, 3.0][:n], b=1.0)
        yield at_own_start(replace(case, alpha=0.01, steps=steps), declared)

"""The implementation under test, and the comparisons that claims make with its answers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ...host.text import counted
from ..case import Case
from ..failure import Comparison, Failure, Kind
from ..protocol import HISTORY
from ..settings import Declaration
from .answers import expected, fewest_steps

Ask = Callable[[Case], list[float]]
MOST_SHOWN = 5  # comparisons in one failure


@dataclass(frozen=True)
class Subject:
    ask: Ask
    declared: Declaration

    def answer(self, case: Case) -> tuple[list[float], list[float]]:
        """The implementation's numbers and their allowed errors. An unexpected NaN or inf fails."""
        actual = self.ask(case)
        right = expected(case, self.declared)
        if not all(map(math.isfinite, actual)):
            require_close(case, case.labels(), actual, right.values, right.allowed)
        return actual, right.allowed

    def assuming(self, **changes: Any) -> Subject:
        return Subject(self.ask, replace(self.declared, **changes))


def matches_formula(subject: Subject, case: Case) -> None:
    right, actual = expected(case, subject.declared), subject.ask(case)
    first = first_recorded(case, subject.declared, actual) if case.operation == HISTORY else 0
    require_close(case, case.labels()[first:], actual, right.values[first:], right.allowed[first:])


def first_recorded(case: Case, declared: Declaration, history: list[float]) -> int:
    """0 if a history starts with the cost before the first step, or 1 if with the one after it."""
    if not fewest_steps(case, declared) <= len(history) <= case.steps + 1:
        wanted = f"{case.steps} or {case.steps + 1}"
        raise Failure(
            Kind.WRONG_ANSWER, case, f"it gives {counted(len(history), 'cost')}, not {wanted}"
        )
    if len(history) > case.steps:
        return 0
    right = expected(case, declared)

    def misses(first: int) -> int:
        rows = zip(history, right.values[first:], right.allowed[first:])
        return [is_within(abs(value - wanted), error) for value, wanted, error in rows].count(False)

    return min(0, 1, key=misses)


def is_within(excess: float, allowed: float) -> bool:
    """False for NaN. Also false for an infinite allowance, which would let anything pass."""
    return excess <= allowed < math.inf


def require_close(
    case: Case,
    labels: Sequence[str],
    actual: Sequence[float],
    wanted: Sequence[float],
    allowed: Sequence[float],
) -> None:
    agree = [a == b or is_within(abs(a - b), error) for a, b, error in zip(actual, wanted, allowed)]
    require_all(agree, case, tabulated(labels, actual, wanted, allowed))


def require_same_bits(
    case: Case, labels: Sequence[str], actual: Sequence[float], wanted: Sequence[float]
) -> None:
    """Compare bit for bit. Unlike with ==, −0 differs from 0, and NaN matches NaN."""
    agree = [float(a).hex() == float(b).hex() for a, b in zip(actual, wanted)]
    require_all(agree, case, tabulated(labels, actual, wanted, [0.0] * len(labels)))


def tabulated(
    labels: Sequence[str],
    actual: Sequence[float],
    wanted: Sequence[float],
    allowed: Sequence[float],
) -> list[Comparison]:
    return [
        Comparison(name=label, expected=right, actual=value, allowed_error=error)
        for label, value, right, error in zip(labels, actual, wanted, allowed)
    ]


def require_all(agree: list[bool], case: Case, table: list[Comparison]) -> None:
    wrong = [row for row, is_right in zip(table, agree) if not is_right]
    if wrong:
        shown = table if len(table) <= MOST_SHOWN else wrong[:MOST_SHOWN]
        raise Failure(Kind.WRONG_ANSWER, case, table=shown)


def require_at_most(case: Case, label: str, actual: float, bound: float, allowed: float) -> None:
    if not is_within(actual - bound, allowed):
        raise out_of_bounds(case, label, actual, f"<= {bound!r}", allowed)


def require_at_least(case: Case, label: str, actual: float, bound: float, allowed: float) -> None:
    if not is_within(bound - actual, allowed):
        raise out_of_bounds(case, label, actual, f">= {bound!r}", allowed)


def out_of_bounds(case: Case, label: str, actual: float, bound: str, allowed: float) -> Failure:
    row = Comparison(name=label, expected=bound, actual=actual, allowed_error=allowed)
    return Failure(Kind.WRONG_ANSWER, case, table=[row])

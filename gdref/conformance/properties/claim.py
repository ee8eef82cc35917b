"""A claim: one thing that a clause of docs/spec.md says, and the cases to try it on."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from types import ModuleType
from typing import Optional

from ..case import Case
from ..cases.published import Vector
from ..cases.random import Drawn
from ..expected.comparison import Subject, matches_formula
from ..settings import Declaration

TABLES_DRAWN = 30  # for one check

Holds = Callable[[Subject, Case], None]  # raises Failure if the claim does not hold
# Both are given the operation that is being tried. None stands for a table that does not suit.
FromTable = Callable[[Drawn, Declaration, str], Optional[Case]]
Cases = Callable[[Declaration, str], Iterable[Case]]


@dataclass(frozen=True, eq=False)
class Claim:
    """Alone, it says that the answer is the reference's. As a decorator, it takes another test."""

    clause: str
    title: str
    operations: Sequence[str]  # it is tried on each of these that is offered
    also_needs: Sequence[str] = ()
    after: Sequence[str] = ()  # clauses that it builds on: if one fails, this would only echo it
    builds_on: Sequence[str] = ()  # other operations whose failure of those clauses counts
    flag: str | None = None  # the declaration that it is listed only with
    update: str | None = None  # the only declared update under which it is listed
    is_about_descent: bool = False  # it is listed, but not checked, under the sequential update
    first: Sequence[Cases] = ()  # tried before the random cases
    random: FromTable | None = None
    examples: int = 12  # of the random cases, at most
    last: Sequence[Cases] = ()  # tried after them, as they cannot be shrunk
    holds: Holds = matches_formula

    @property
    def is_exact(self) -> bool:
        return self.flag == "exact"

    def is_listed(self, declared: Declaration) -> bool:
        has_flag = self.flag is None or bool(getattr(declared, self.flag))
        return has_flag and self.update in (None, declared.update)

    def __call__(self, holds: Holds) -> Claim:
        return replace(self, holds=holds)


def cases_in(vectors: Callable[[Declaration], Iterable[Vector]], clause: str = "") -> Cases:
    """Those of one clause, or else of all."""

    def cases(declared: Declaration, operation: str) -> Iterable[Case]:
        for vector in vectors(declared):
            if vector.case.operation == operation and clause in ("", vector.clause):
                yield vector.case

    return cases


def claims_in(module: ModuleType) -> list[Claim]:
    """In the order in which they are written."""
    return [value for value in vars(module).values() if isinstance(value, Claim)]

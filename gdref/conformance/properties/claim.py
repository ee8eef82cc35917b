"""A claim: one thing that a clause of docs/spec.md says, and the cases to try it on."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from types import ModuleType

from ..case import Case
from ..cases.published import Vector
from ..cases.random import Drawn
from ..expected.comparison import Subject, matches_formula
from ..settings import Declaration

TABLES_DRAWN = 30  # for one check

Holds = Callable[[Subject, Case], None]  # raises Failure if the claim does not hold
# Both of these take the operation's name. FromTable returns None if the table does not suit it.
FromTable = Callable[[Drawn, Declaration, str], Case | None]
Cases = Callable[[Declaration, str], Iterable[Case]]


@dataclass(frozen=True, eq=False)
class Claim:
    """By default, a claim is that the implementation's answers match gdref's.

    Used as a decorator, it tests the decorated function instead.
    """

    clause: str
    title: str
    operations: Sequence[str]  # it is tried on each of these that is offered
    also_needs: Sequence[str] = ()
    after: Sequence[str] = ()  # it is skipped if one of these clauses failed, as it would fail too
    builds_on: Sequence[str] = ()  # it is also skipped if these operations failed those clauses
    flag: str | None = None  # it applies only if this setting is given
    update: str | None = None  # it applies only to this update
    is_about_descent: bool = False  # it is listed, but not checked, under the sequential update
    first: Sequence[Cases] = ()  # tried before the random cases
    random: FromTable | None = None
    examples: int = 12  # of the random cases, at most
    last: Sequence[Cases] = ()  # tried after the random cases, because these cannot be shrunk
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
    """The cases of these vectors, or only those for `clause` if it is given."""

    def cases(declared: Declaration, operation: str) -> Iterable[Case]:
        for vector in vectors(declared):
            if vector.case.operation == operation and clause in ("", vector.clause):
                yield vector.case

    return cases


def claims_in(module: ModuleType) -> list[Claim]:
    """The module's claims, in the order in which they are written."""
    return [value for value in vars(module).values() if isinstance(value, Claim)]

"""Find where an implementation that is right on plain tables goes wrong.

A cause is stated only if putting it into each of several plain tables makes the answer wrong, and
no table without it has a wrong answer.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from operator import neg
from typing import NamedTuple

from ..case import Case
from ..cases.shaped import shaped
from ..cases.tables import Table, as_run, at_own_start, made_up, with_errors
from ..expected.answers import expected
from ..expected.bounds import design
from ..expected.comparison import Subject
from ..failure import Failure
from ..protocol import MOST_FEATURES, MOST_ROWS
from ..settings import Declaration
from .limits import NUMBER_WORDS, SPARE_ROWS, features
from .probes import FEW_STEPS, differ, first_where, is_right, usual_probe

PLAIN_TABLES = 3
LARGEST_Y_POWER = 9


class Trait(NamedTuple):
    sentence: str
    is_in: Callable[[Case], bool]
    put_in: Callable[[Case], Case]


class Suspect(NamedTuple):
    sentence: str
    is_in: Callable[[Case], bool]
    changed: list[Case]  # plain tables with it put in


def with_x(change: Callable[[float], float], rows: slice = slice(1, 2)) -> Callable[[Case], Case]:
    def put_in(case: Case) -> Case:
        xs = list(case.xs)
        xs[rows] = [[change(row[0]), *row[1:]] for row in xs[rows]]
        return replace(case, xs=xs)

    return put_in


def with_y(change: Callable[[float], float]) -> Callable[[Case], Case]:
    return lambda case: replace(case, ys=[case.ys[0], change(case.ys[1]), *case.ys[2:]])


def in_a_column(test: Callable[[Sequence[float]], bool]) -> Callable[[Case], bool]:
    return lambda case: any(map(test, zip(*case.xs)))


def zero_derivative(parameters: slice, sentence: str) -> Trait:
    def is_in(case: Case) -> bool:
        slopes = expected(replace(case, operation="gradient"), Declaration())
        pairs = list(zip(slopes.values, slopes.allowed))[parameters]
        return any(abs(slope) <= allowed for slope, allowed in pairs)

    def put_in(case: Case) -> Case:
        """In whole numbers, so that the zero is exact."""
        xs = [[float(math.ceil(x) + i) for x in row] for i, row in enumerate(case.xs)]
        case = replace(case, xs=xs).at([float(round(value)) for value in case.point])
        first, second, *rest = (row[parameters][0] for row in design(case))
        return with_errors(case, Declaration(), [second, -first, *[0.0] * len(rest)])

    return Trait(sentence=sentence, is_in=is_in, put_in=put_in)


TRAITS = [
    Trait(
        sentence="right while no x is negative; wrong with negative x",
        is_in=in_a_column(lambda column: min(column) < 0),
        put_in=with_x(neg),
    ),
    Trait(
        sentence="right while no y is negative; wrong with negative y",
        is_in=lambda case: min(case.ys) < 0,
        put_in=with_y(neg),
    ),
    Trait(
        sentence="right while no x is 0; wrong when one is",
        is_in=in_a_column(lambda column: 0 in column),
        put_in=with_x(lambda x: 0.0),
    ),
    Trait(
        sentence="right while no y is 0; wrong when one is",
        is_in=lambda case: 0 in case.ys,
        put_in=with_y(lambda y: 0.0),
    ),
    Trait(
        sentence="right while no column is all negative; wrong when one is",
        is_in=in_a_column(lambda column: max(column) < 0),
        put_in=with_x(neg, rows=slice(None)),
    ),
    Trait(
        sentence="right while no column is all 0s and 1s; wrong when one is",
        is_in=in_a_column(lambda column: set(column) <= {0, 1}),
        put_in=lambda case: replace(case, xs=[[i % 2, *row[1:]] for i, row in enumerate(case.xs)]),
    ),
    zero_derivative(slice(-1, None), "right while db is not 0 at the start; wrong when it is"),
    zero_derivative(slice(-1), "right while no dw is 0 at the start; wrong when the first is"),
]


def extent(subject: Subject, failed: Case) -> str:
    try:
        return Extent(subject, failed).found()
    except Failure:  # it has stopped answering
        return ""


class Extent:
    def __init__(self, subject: Subject, failed: Case) -> None:
        self.subject, self.declared = subject, subject.declared
        self.operation = failed.operation
        self.failed = at_own_start(failed, self.declared)
        fewest = self.declared.min_features
        self.plain = [
            Table(m=fewest + SPARE_ROWS + i, n=fewest, lowest_x=1 + i) for i in range(PLAIN_TABLES)
        ]

    def found(self) -> str:
        if any(self.is_wrong(self.made(table)) for table in self.plain):
            return self.sway_of_other_rows()
        suspects = chain(self.past_a_size(), self.with_a_trait())
        for sentence, is_in, changed in suspects:
            if all(map(self.is_wrong, changed)) and self.is_right_without(is_in):
                return sentence
        return ""

    def with_a_trait(self) -> Iterator[Suspect]:
        for trait in TRAITS:
            changed = [trait.put_in(self.made(table)) for table in self.plain]
            yield Suspect(sentence=trait.sentence, is_in=trait.is_in, changed=changed)

    def past_a_size(self) -> Iterator[Suspect]:
        def resized(**sizes: int) -> list[Case]:
            return [self.made(table._replace(**sizes)) for table in self.plain]

        def first_wrong(sizes: Iterable[int], cases: Callable[[int], list[Case]]) -> int | None:
            return next((size for size in sizes if any(map(self.is_wrong, cases(size)))), None)

        def with_features(n: int) -> list[Case]:
            return [self.made(table._replace(n=n, m=table.m + n)) for table in self.plain]

        wider = filter(
            self.declared.takes, range(self.declared.min_features + 1, MOST_FEATURES + 1)
        )
        if n := first_wrong(wider, with_features):
            yield Suspect(
                sentence=f"right with {features(n - 1)}; wrong from {NUMBER_WORDS.get(n, n)}",
                is_in=lambda case: case.n >= n,
                changed=with_features(n),
            )
        if self.is_wrong(resized(m=MOST_ROWS)[0]):
            fewest = self.plain[-1].m
            m = first_where(lambda m: self.is_wrong(resized(m=m)[0]), fewest, MOST_ROWS)
            yield Suspect(
                sentence=f"right with {m - 1} rows; wrong with {m}",
                is_in=lambda case: case.m >= m,
                changed=[*resized(m=m), *resized(m=m + 1 if m < MOST_ROWS else m)],
            )
        if power := first_wrong(range(1, LARGEST_Y_POWER), lambda power: resized(y_power=power)):
            yield Suspect(
                sentence=f"right with y up to about 1e{power + 1};"
                f" wrong with y of about 1e{power + 3}",
                is_in=lambda case: max(map(abs, case.ys)) > 10 ** (power + 1),
                changed=resized(y_power=power + 1),
            )

    def sway_of_other_rows(self) -> str:
        if self.operation != "predict":
            return ""
        case = usual_probe(self.subject, self.operation)
        fewer = replace(case, xs=case.xs[:-1], ys=case.ys[:-1])
        if differ(self.subject, case, self.subject.ask(case)[:-1], self.subject.ask(fewer)):
            return "swayed by the other rows: one row's prediction changes when another is left out"
        return ""

    def made(self, table: Table) -> Case:
        return at_own_start(made_up(self.operation, table, self.declared), self.declared)

    def is_wrong(self, case: Case) -> bool:
        return not is_right(self.subject, [as_run(case, self.declared, FEW_STEPS)])

    def is_right_without(self, is_in: Callable[[Case], bool]) -> bool:
        cases = [self.failed, *shaped(self.declared, self.operation, FEW_STEPS)]
        others = [case for case in cases if self.declared.takes(case.n) and not is_in(case)]
        return is_right(self.subject, others)

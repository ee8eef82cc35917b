"""If an implementation is right on small tables, find how many rows or features make it wrong.

A size is reported only if several ordinary tables of that size all fail, and no smaller one does.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ..case import Case
from ..cases.shaped import shaped
from ..cases.tables import Table, as_run, made_up
from ..expected.comparison import Subject
from ..failure import Failure
from ..protocol import MOST_FEATURES, MOST_ROWS
from .limits import NUMBER_WORDS, SPARE_ROWS, features
from .probes import FEW_STEPS, differ, first_where, is_right, usual_probe

PLAIN_TABLES = 3


def extent(subject: Subject, failed: Case) -> str:
    try:
        return size_limit(subject, failed) or sway_of_other_rows(subject, failed.operation)
    except Failure:  # it has stopped answering
        return ""


def size_limit(subject: Subject, failed: Case) -> str:
    declared, operation = subject.declared, failed.operation
    fewest = declared.min_features

    def are_wrong(n: int = fewest, m: int | None = None) -> Iterator[bool]:
        for i in range(PLAIN_TABLES):
            table = Table(m=m or n + SPARE_ROWS + i, n=n, lowest_x=1 + i)
            run = as_run(made_up(operation, table, declared), declared, FEW_STEPS)
            yield not is_right(subject, [run])

    def is_right_where(is_small: Callable[[Case], bool]) -> bool:
        cases = filter(is_small, [failed, *shaped(declared, operation, FEW_STEPS)])
        return is_right(subject, [case for case in cases if declared.takes(case.n)])

    if any(are_wrong()):
        return ""
    wider = filter(declared.takes, range(fewest + 1, MOST_FEATURES + 1))
    n = next((n for n in wider if any(are_wrong(n=n))), 0)
    if n and all(are_wrong(n=n)) and is_right_where(lambda case: case.n < n):
        return f"right with {features(n - 1)}, but wrong with {NUMBER_WORDS.get(n, n)}"
    if all(are_wrong(m=MOST_ROWS)):
        m = first_where(lambda m: all(are_wrong(m=m)), fewest + SPARE_ROWS, MOST_ROWS)
        if not any(are_wrong(m=m - 1)) and is_right_where(lambda case: case.m < m):
            return f"right with {m - 1} rows, but wrong with {m}"
    return ""


def sway_of_other_rows(subject: Subject, operation: str) -> str:
    if operation != "predict":
        return ""
    case = usual_probe(subject, operation)
    fewer = replace(case, xs=case.xs[:-1], ys=case.ys[:-1])
    if differ(subject, case, subject.ask(case)[:-1], subject.ask(fewer)):
        return "affected by the other rows: one row's prediction changes when another is left out"
    return ""

"""Tables with patterns ("shapes") that real data has and random numbers lack.

Each differs from a plain table in one way. For example, an all-negative column exposes a search for
the maximum that starts at 0. Most numbers are whole, so a sum that should be 0 is exactly 0 in any
order.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ...curvature import condition_number
from ..case import Case, on_data
from ..expected.bounds import design
from ..protocol import MOST_ROWS, SCALERS
from ..settings import Declaration
from .tables import as_run, with_errors

PLAIN = (2, 7, 3, 9, 5, 4)
OTHER_COLUMNS = ((6, 1, 8, 5, 2, 9), (4, 8, 9, 1, 3, 6), (1, 5, 6, 2, 8, 3))
PLAIN_YS = (8, 3, 12, 7, 15, 5)
PLAIN_WEIGHTS, PLAIN_B = (2, -3, 4), 3
WIDE = 3  # features
# The largest condition number for testing the closed form. Above it, solving the normal equations
# loses too many digits.
SOLVABLE = {"float64": 1e10, "float32": 300}
EXACT_MEAN_ROWS = 4  # a power of two, so that dividing by m never rounds


def times_ten_to(power: int, values: Iterable[float] = PLAIN) -> list[float]:
    return [float(f"{value}e{power}") for value in values]


# Each is used as a feature, as y, and as the errors. They are also published as vectors, so never
# change the values of a name that has been released.
SHAPES: dict[str, Sequence[float]] = {
    "symmetric": (-3, -1, 2, 1, -2, 3),
    "z-scores": (-1, 1, 1, -1, -1, 1),
    "with-zeros": (0, 4, 0, -2, 5, 0),
    "signs": (-1, 1, 1, 1, -1, 1),
    "zeros-and-ones": (0, 1, 1, 0, 1, 1),
    "fractions": times_ten_to(-1),
    "all-negative": [-value for value in PLAIN],
    "at-most-zero": (0, -4, -1, -6, -3, -8),
    "repeated": (3, 3, 5, 5, 5, 3),
    "rising": (1, 2, 3, 4, 5, 6),
    "falling": (9, 7, 6, 4, 3, 1),
    "years": [2000 + value for value in PLAIN],
    "thousands": times_ten_to(3),
    "all-large": times_ten_to(7),
    "large-negative": times_ten_to(7, [-value for value in PLAIN]),
    "all-small": times_ten_to(-5),
    "tiny": times_ten_to(-8),
    "tiny-negative": times_ten_to(-8, [-value for value in PLAIN]),
    "nearly-centred": (-3, -1, 3e-8, 1, -2, 5),
    "outlier": (2, 7, 3, 9000, 5, 4),
}
CONSTANTS = [[value] * len(PLAIN) for value in (0, 1, -3)]
# Constant columns whose mean rounds to another number, each as a value and a number of rows. Which
# of them round depends on the order of the sum and on the precision. With one column of NumPy
# float32, only (0.7, 7) does.
ROUNDING_CONSTANTS = [
    (0.1, 3),
    (0.7, 3),
    (2.7, 6),
    (0.7, 7),
    (19.99, 7),
    (0.1, 10),
    (1234567.1, 12),
]
# Like dates written as numbers, these differ only in their last digits. A float32 is too coarse to
# scale them, so they are used only with float64.
NEARLY_CONSTANT = [1e6 + value for value in PLAIN]
# Rows and features: one row, fewer rows than features, as many, and one more.
SIZES = [(1, 1), (1, WIDE), (2, WIDE), (2, 2), (WIDE, WIDE), (2, 1), (WIDE + 1, WIDE)]


def shaped(declared: Declaration, operation: str, steps: int = 1) -> Iterator[Case]:
    """The shaped cases on which every correct implementation agrees, up to rounding."""
    cases = (as_run(case, declared, steps) for case in every_shape(declared, operation))
    for case in dict.fromkeys(cases):
        if operation == "least_squares":
            if condition_number(case.xs) <= SOLVABLE[declared.precision]:
                yield case
        elif operation not in SCALERS or not has_constant_column(case):
            yield case
    if operation == "least_squares" and declared.precision == "float64" and declared.takes(1):
        # This is above SOLVABLE, but any correct method can fit a single small column accurately.
        yield with_columns(plain(operation, 1), [0], times_ten_to(-7))
    if operation in SCALERS and declared.precision == "float64":
        yield with_columns(plain(operation, declared.min_features), [0], NEARLY_CONSTANT)


def constant_shapes(declared: Declaration, operation: str) -> Iterator[Case]:
    for case in dict.fromkeys(every_shape(declared, operation)):
        if has_constant_column(case) and case.m > declared.ddof:
            yield case


def rounding_constants(declared: Declaration, operation: str) -> Iterator[Case]:
    for value, m in ROUNDING_CONSTANTS:
        yield on_data(operation, [[value] * declared.min_features for _ in range(m)])


def has_constant_column(case: Case) -> bool:
    return any(len(set(column)) == 1 for column in zip(*case.xs))


def every_shape(declared: Declaration, operation: str) -> Iterator[Case]:
    narrow, wide = (plain(operation, declared.nearest_width(n)) for n in (1, WIDE))
    for index, shape in enumerate([*SHAPES.values(), *CONSTANTS]):
        values = list(map(float, shape))
        yield with_columns(narrow, range(narrow.n), values)
        yield with_columns(wide, [index % wide.n], values)
        yield replace(narrow, ys=values)
        yield with_errors(narrow, declared, values)
    for case in narrow, wide:
        yield from shaped_parameters(case)
        yield from zero_derivatives(case, declared)
        yield replace(case, xs=case.xs[:1] * 2 + case.xs, ys=case.ys[:1] * 2 + case.ys)
    yield with_columns(wide, [0, wide.n - 1], list(map(float, PLAIN)), turn=0)  # a copied column
    yield replace(wide, xs=[[1e3 * x * (-1) ** j for j, x in enumerate(row)] for row in wide.xs])
    # One step lands exactly on the minimum, at zeros.
    yield replace(narrow, xs=[[-1.0] * narrow.n, [1.0] * narrow.n], ys=[0.0, 0.0])
    for m, n in SIZES:
        yield first_rows(plain(operation, declared.nearest_width(n)), m)
    yield from lone_outliers(narrow)


def plain(operation: str, n: int) -> Case:
    columns = [PLAIN, *OTHER_COLUMNS]
    xs = [
        [float(columns[j % len(columns)][i] + j // len(columns) * i * i) for j in range(n)]
        for i in range(len(PLAIN))
    ]
    w = [float(PLAIN_WEIGHTS[j % len(PLAIN_WEIGHTS)]) for j in range(n)]
    return Case(operation, xs=xs, ys=list(map(float, PLAIN_YS)), w=w, b=float(PLAIN_B))


def first_rows(case: Case, m: int) -> Case:
    return replace(case, xs=case.xs[:m], ys=case.ys[:m])


def with_columns(case: Case, which: Sequence[int], values: list[float], turn: int = 1) -> Case:
    """Fill those columns with the values. Each is rotated by `turn` more rows than the last."""
    xs = [
        [values[(i + turn * j) % case.m] if j in which else x for j, x in enumerate(row)]
        for i, row in enumerate(case.xs)
    ]
    return replace(case, xs=xs)


def shaped_parameters(case: Case) -> Iterator[Case]:
    for j in sorted({0, case.n - 1, case.n}):
        yield case.at([0.0 if k == j else value for k, value in enumerate(case.point)])
    for value in 0.0, 1.0, -1.0, 3e-8, -7e7, 7e7:
        yield case.at([value] * (case.n + 1))


def zero_derivatives(case: Case, declared: Declaration) -> Iterator[Case]:
    """One derivative is 0 at the start, while the others are not."""
    for j in sorted({0, case.n - 1, case.n}):
        first, second, *rest = (row[j] for row in design(case))
        yield with_errors(case, declared, [second, -first, *[0.0] * len(rest)])
    # No derivative is 0, but their sum is: first with db in the sum, and then without it.
    short = first_rows(case, EXACT_MEAN_ROWS)
    for rows in design(short), short.xs:
        first, second, *rest = map(sum, rows)
        yield with_errors(short, declared, [second, -first, *[0.0] * len(rest)])
    # With symmetric x, a derivative stays 0 at every step: db if y is odd, and dw if y is even.
    xs = [[float(k ** (2 * j + 1)) for j in range(case.n)] for k in (-1, 0, 1)]
    for errors in (2.0, 0.0, -2.0), (-2.0, -1.0, -2.0):
        yield with_errors(replace(case.from_zero(), xs=xs), declared, errors)


def lone_outliers(case: Case) -> Iterator[Case]:
    """Tables so long that an outlier can have a z-score of 16, which exposes clipping."""
    rows = [i % case.m for i in range(MOST_ROWS - 1)]
    for far in 1e4, -1e4:
        xs, ys = [case.xs[i] for i in rows], [case.ys[i] for i in rows]
        yield replace(case, xs=[*xs, [far] * case.n], ys=[*ys, far])

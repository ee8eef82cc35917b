"""The textbook's routines in plain floats, with a hook at each place where people go wrong."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import product
from operator import mul
from statistics import fmean
from typing import NamedTuple

from ...closed_form import least_squares
from ...mse import Convention, factor
from ..case import Case
from ..protocol import SCALERS

Numbers = list[float]
Order = Callable[[int], list[list[int]]]  # given n, the groups of parameters, in order of update

ALL_AT_ONCE: Order = lambda n: [list(range(n + 1))]  # index n is b
ONE_AT_A_TIME: Order = lambda n: [[j] for j in range(n + 1)]


@cache
def c_for(convention: Convention, m: int) -> float:
    return factor(convention, m).round()


class Textbook(NamedTuple):
    """With every hook at its default, it gives the right answers."""

    convention: Convention
    ddof: int = 0

    # A sum over the rows.
    rows: slice = slice(None)
    crossed: str = ""  # "f", "y" or "x", if that value is broadcast against every row
    loss: Callable[[float], float] = lambda error: error**2
    divisor: Callable[[Case], float] | None = lambda case: case.m  # None means a mean
    in_loop: float = 0  # if not 0, the sum is divided by in_loop * m after each row
    carried: Callable[[int], float] = lambda m: 0  # the fraction of the sum kept for the next step
    affected: slice = slice(None)  # the derivatives that these hooks change

    # A step, and the loop over steps.
    slopes: Callable[[Numbers], Numbers] = lambda slopes: slopes
    order: Order = ALL_AT_ONCE
    ordered_from: int = 0  # `order` applies from this step on, counting from 0
    by_rows: str = ""  # to update after each row: by that row "alone", or by all rows "summed"
    is_stale: bool = False  # every slope is taken at the start
    steps: Callable[[int], int] = lambda steps: steps
    returned: Callable[[Numbers], Numbers] = lambda numbers: numbers

    # A scaler.
    axis: str = "column"  # or "row" or "table": where a value's centre and spread come from
    root: float = 1 / 2  # the power of the variance that z-scores divide by

    def answer(self, case: Case) -> Numbers:
        if case.operation == "cost":
            errors = self.errors(case, case.point, case.n)
            return [self.total([self.loss(error) for error, _ in errors], case)]
        if case.operation == "gradient":
            return self.returned(self.gradient(case, case, case.point))
        if case.operation == "descend":
            return self.returned(self.descend(case))
        if case.operation in SCALERS:
            return [self.scaled(case, row, j) for row in case.xs for j in range(case.n)]
        line = least_squares(case.xs[self.rows], case.ys[self.rows])
        return self.returned([*line.w, line.b])

    def errors(self, case: Case, point: Numbers, j: int) -> list[tuple[float, float]]:
        """Each error, with the x that it is multiplied by in parameter j's derivative."""
        rows = [
            {"f": sum(map(mul, point, x)) + point[-1], "y": y, "x": [*x, 1.0][j]}
            for x, y in zip(case.xs[self.rows], case.ys[self.rows])
        ]
        if self.crossed:
            rows = [row | {self.crossed: other[self.crossed]} for row, other in product(rows, rows)]
        return [(row["f"] - row["y"], row["x"]) for row in rows]

    def total(self, terms: Numbers, case: Case) -> float:
        """The sum of the terms, times the convention's factor."""
        c = c_for(self.convention, 1)
        if c == c_for(self.convention, case.m):  # this convention does not divide by m
            return c * sum(terms)
        if not self.in_loop:
            return c * sum(terms) / (self.divisor(case) if self.divisor else len(terms))
        total = 0.0
        for term in terms:
            total = (total + term) / (self.in_loop * case.m)
        return c * self.in_loop * total

    def for_parameter(self, j: int, n: int) -> Textbook:
        return self if j in range(n + 1)[self.affected] else Textbook(self.convention)

    def gradient(self, case: Case, batch: Case, point: Numbers) -> Numbers:
        """The gradient, summed over `batch`, which is the whole case or one of its rows."""
        slopes = []
        for j in range(case.n + 1):
            book = self.for_parameter(j, case.n)
            slopes.append(book.total([2 * e * x for e, x in book.errors(batch, point, j)], case))
        return self.slopes(slopes)

    def descend(self, case: Case) -> Numbers:
        point, sums = case.point, [0.0] * (case.n + 1)
        batches = [case]
        if self.by_rows:
            batches = [replace(case, xs=[x], ys=[y]) for x, y in zip(case.xs, case.ys)]
        for step in range(self.steps(case.steps)):
            sums = [self.for_parameter(j, case.n).carried(case.m) * s for j, s in enumerate(sums)]
            order = self.order if step >= self.ordered_from else ALL_AT_ONCE
            for batch, group in product(batches, order(case.n)):
                slopes = self.gradient(case, batch, case.point if self.is_stale else point)
                for j in group:
                    sums[j] = slopes[j] if self.by_rows == "alone" else sums[j] + slopes[j]
                    point[j] -= case.alpha * sums[j]
        return point

    def scaled(self, case: Case, row: Numbers, j: int) -> float:
        table = [x for other in case.xs for x in other]
        values = {"column": table[j :: case.n], "row": row, "table": table}[self.axis]
        center = min(values) if case.operation == "min_max" else fmean(values)
        if case.operation != "z_score":
            return (row[j] - center) / (max(values) - min(values))
        variance = sum((value - center) ** 2 for value in values) / (len(values) - self.ddof)
        return float((row[j] - center) / variance**self.root)

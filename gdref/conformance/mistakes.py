"""Each known mistake as a formula of its own, in plain floats."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product

from ..closed_form import least_squares
from ..mse import factor
from ..scaling import z_score
from .cases import Case, Declaration
from .reference import design, dot

Point = list[float]
Formula = Callable[[Case], list[float]]
Slopes = Callable[[Case, Point], Point]  # a gradient, right or wrong
Mistake = tuple[str, str, Formula]  # an id, what this form of it does, and what it answers

ADVICE = {
    "sequential-update": "Compute every derivative from the old parameters, then update them all.",
    "other-convention": "Change the factor, or declare the convention.",
    "cost-gradient-mismatch": "Give both the same factor, or declare both conventions.",
    "wrong-divisor": "Divide by m, the number of rows. Write 1/(2*m), not 1/2*m.",
    "wrong-sign": "With error = f(x) - y, subtract alpha times the derivative.",
    "stale-gradient": "Compute the gradient inside the loop, from the current parameters.",
    "accumulator-not-reset": "Set the sums to zero at the start of each step.",
    "per-row-update": "Sum over all rows first, then update once. This is stochastic descent.",
    "skipped-row": "Check the bounds of the loop over rows.",
    "step-count": "Check the bounds of the loop over steps.",
    "intercept-update": "Step b once, with db = 2c * sum(f(x) - y).",
    "broadcast": "Give the predictions and y the same shape before subtracting.",
    "unsquared-cost": "Square each error before summing.",
    "sample-deviation": "Change the divisor, or declare it with --ddof.",
}


def errors(case: Case, point: Point) -> list[float]:
    return [dot(row, point) - y for row, y in zip(design(case), case.ys)]


def sums(case: Case, point: Point) -> Point:
    residuals = errors(case, point)
    return [dot(residuals, column) for column in zip(*design(case))]


def times(scale: float, values: Point) -> Point:
    return [scale * value for value in values]


def without_row(case: Case, rows: slice) -> Case:
    return case._replace(xs=case.xs[rows], ys=case.ys[rows])


SKIPS = {"the first row is left out": slice(1, None), "the last row is left out": slice(-1)}
DIVISORS: dict[str, Callable[[Case], float]] = {
    "it divides by m - 1": lambda case: case.m - 1,
    "it divides by m + 1": lambda case: case.m + 1,
    "it divides by the number of features": lambda case: case.n,
    "it divides by the number of parameters": lambda case: case.n + 1,
    "it multiplies by m, as 1/2*m does": lambda case: 1 / case.m,
    "it multiplies by m/2, as 1/2*m does": lambda case: 2 / case.m,
}


class Formulas:
    """The right formulas and the mistaken ones, under one convention and one update."""

    def __init__(self, convention: str, update: str) -> None:
        self.convention = convention
        self.order = one_at_a_time if update == "sequential" else all_at_once

    def c(self, case: Case) -> float:
        return factor(self.convention, case.m).round()

    def slopes(self, case: Case, point: Point) -> Point:
        return times(2 * self.c(case), sums(case, point))

    def cost(self, case: Case, point: Point) -> Point:
        residuals = errors(case, point)
        return [self.c(case) * dot(residuals, residuals)]

    def as_operation(self, operation: str, formula: Slopes) -> Formula:
        if operation == "descend":
            return partial(run, formula, self.order)
        return lambda case: formula(case, case.point)

    def right(self, operation: str) -> Formula:
        return self.as_operation(operation, self.cost if operation == "cost" else self.slopes)

    def mistaken(self, operation: str) -> Iterator[Mistake]:
        forms = self.wrong_costs() if operation == "cost" else self.wrong_slopes()
        for name, text, formula in forms:
            yield name, text, self.as_operation(operation, formula)
        if operation == "descend":
            yield from self.wrong_loops()

    def wrong_sums(self, right: Slopes) -> Iterator[tuple[str, str, Slopes]]:
        """Mistakes that the cost and the gradient can both have."""

        def divided(divisor: Callable[[Case], float], case: Case, point: Point) -> Point:
            return times(case.m / divisor(case), right(case, point))

        def skipping(rows: slice, recount: bool, case: Case, point: Point) -> Point:
            fewer = without_row(case, rows)
            return times(1 if recount else self.c(case) / self.c(fewer), right(fewer, point))

        for text, divisor in DIVISORS.items() if "mse" in self.convention else ():
            yield "wrong-divisor", text, partial(divided, divisor)
        for (text, rows), recount in product(SKIPS.items(), (False, True)):
            yield "skipped-row", text, partial(skipping, rows, recount)

    def wrong_costs(self) -> Iterator[tuple[str, str, Slopes]]:
        def unsquared(
            term: Callable[[float], float], convention: str, case: Case, point: Point
        ) -> Point:
            return [factor(convention, case.m).round() * sum(map(term, errors(case, point)))]

        def broadcast(mean: bool, case: Case, point: Point) -> Point:
            total = sum((dot(row, point) - y) ** 2 for row in design(case) for y in case.ys)
            return [self.c(case) * total / case.m**mean]

        yield from self.wrong_sums(self.cost)
        terms: list[tuple[str, Callable[[float], float]]]
        terms = [("absolute", abs), ("signed", float), ("signed", float.__neg__)]
        for (kind, term), convention in product(terms, ("half_mse", "mse", "half_sse", "sse")):
            yield (
                "unsquared-cost",
                f"the cost sums {kind} errors",
                partial(unsquared, term, convention),
            )
        for mean in False, True:
            yield "broadcast", "the errors form an m-by-m matrix", partial(broadcast, mean)

    def wrong_slopes(self) -> Iterator[tuple[str, str, Slopes]]:
        def with_db(db: Callable[[Point], float], case: Case, point: Point) -> Point:
            slopes = self.slopes(case, point)
            return [*slopes[:-1], db(slopes)]

        def broadcast(by_y: bool, mean_w: bool, mean_b: bool, case: Case, point: Point) -> Point:
            matrix = [[dot(row, point) - y for y in case.ys] for row in design(case)]
            totals = [2 * self.c(case) * sum(line) for line in (zip(*matrix) if by_y else matrix)]
            dw = [dot(totals, column) / case.m**mean_w for column in zip(*case.xs)]
            return [*dw, sum(totals) / case.m**mean_b]

        yield from self.wrong_sums(self.slopes)
        yield "wrong-sign", "every sign is reversed", lambda *at: times(-1, self.slopes(*at))
        intercepts: list[tuple[str, str, Callable[[Point], float]]] = [
            ("wrong-sign", "the intercept's sign is reversed", lambda slopes: -slopes[-1]),
            ("intercept-update", "b is never stepped", lambda slopes: 0.0),
            ("intercept-update", "b is stepped twice", lambda slopes: 2 * slopes[-1]),
            ("intercept-update", "b takes the first weight's derivative", lambda slopes: slopes[0]),
            ("intercept-update", "b takes the last weight's derivative", lambda slopes: slopes[-2]),
            (
                "intercept-update",
                "b takes the weights' derivatives",
                lambda slopes: sum(slopes[:-1]),
            ),
            (
                "intercept-update",
                "b is stepped once for each weight",
                lambda s: (len(s) - 1) * s[-1],
            ),
        ]
        for name, text, db in intercepts:
            yield name, text, partial(with_db, db)
        for form in product((False, True), (False, True), (False, True)):
            yield "broadcast", "the errors form an m-by-m matrix", partial(broadcast, *form)

    def wrong_loops(self) -> Iterator[Mistake]:
        def miscounted(more: int, case: Case) -> Point:
            return run(self.slopes, self.order, case._replace(steps=case.steps + more))

        def carrying(kept: slice, divided: bool, case: Case) -> Point:
            point, carried, scale = case.point, [0.0] * (case.n + 1), 2 * self.c(case)
            for _ in range(case.steps):
                totals = [a + b for a, b in zip(carried, sums(case, point))]
                point = [v - case.alpha * scale * total for v, total in zip(point, totals)]
                carried[kept] = times(scale if divided else 1, totals)[kept]
            return point

        def per_row(averaged: bool, running: bool, order: Order, case: Case) -> Point:
            rate = case.alpha * 2 * self.c(case if averaged else without_row(case, slice(1)))
            point = case.point
            for _ in range(case.steps):
                totals = [0.0] * len(point)
                for i, group in product(range(case.m), order(case.n)):
                    slopes = sums(without_row(case, slice(i, i + 1)), point)
                    for j in group:
                        totals[j] = totals[j] * running + slopes[j]
                        point[j] -= rate * totals[j]
            return point

        for text, order in ORDERS.items():
            yield "sequential-update", text, partial(run, self.slopes, order)
        yield (
            "intercept-update",
            "b is stepped twice",
            partial(run, self.slopes, lambda n: [*self.order(n), [n]]),
        )
        stale: Slopes = lambda case, _: self.slopes(case, case.point)
        yield (
            "stale-gradient",
            "every step uses the first gradient",
            partial(run, stale, self.order),
        )
        yield "step-count", "it takes one step too many", partial(miscounted, 1)
        yield "step-count", "it takes one step too few", partial(miscounted, -1)
        for kept, divided in product((slice(None), slice(-1), slice(-1, None)), (False, True)):
            yield (
                "accumulator-not-reset",
                "sums carry over from step to step",
                partial(carrying, kept, divided),
            )
        for form in product((False, True), (False, True), (all_at_once, one_at_a_time)):
            yield (
                "per-row-update",
                "the update is inside the loop over rows",
                partial(per_row, *form),
            )


# The groups of parameters that move together, in turn. Index n is b.
Order = Callable[[int], list[list[int]]]


def all_at_once(n: int) -> list[list[int]]:
    return [list(range(n + 1))]


def one_at_a_time(n: int) -> list[list[int]]:
    return [[j] for j in range(n + 1)]


ORDERS: dict[str, Order] = {
    "b's derivative is taken after w has moved": lambda n: [list(range(n)), [n]],
    "w's derivative is taken after b has moved": lambda n: [[n], list(range(n))],
    "each parameter sees the new values of those before it": one_at_a_time,
    "b moves first, then each weight sees the new values": lambda n: [[n], *one_at_a_time(n - 1)],
    "each parameter sees the new values of those after it": lambda n: one_at_a_time(n)[::-1],
    "each weight sees the new values of those before it": lambda n: [
        [0, n],
        *one_at_a_time(n - 1)[1:],
    ],
}


def run(slopes: Slopes, order: Order, case: Case) -> Point:
    point = case.point
    for _, group in product(range(case.steps), order(case.n)):
        now = slopes(case, point)
        point = [v - case.alpha * now[j] if j in group else v for j, v in enumerate(point)]
    return point


def other_mistakes(operation: str, declared: Declaration) -> Iterator[Mistake]:
    """Mistakes in the operations that have no convention."""

    def skipping(rows: slice, case: Case) -> Point:
        line = least_squares(case.xs[rows], case.ys[rows])
        return [*line.w, line.b]

    def other_deviation(case: Case) -> Point:
        rows = z_score(case.xs, ddof=1 - declared.ddof).transform(case.xs)
        return [value for row in rows for value in row]

    if operation == "least_squares":
        yield from (("skipped-row", text, partial(skipping, rows)) for text, rows in SKIPS.items())
    if operation == "z_score":
        used, wanted = ("m", "m - 1") if declared.ddof else ("m - 1", "m")
        yield "sample-deviation", f"z-scores divide by {used}, not {wanted}", other_deviation

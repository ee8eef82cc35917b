"""Mistakes in a run that no formula for one step shows. Each is tried by running it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product
from typing import Any

from ...mse import CONVENTIONS
from ..case import Case
from ..cases.tables import Table, as_run, made_up
from ..expected.comparison import Subject
from .formulas.formula import Formula, variables_for
from .formulas.samples import first_feature
from .mistakes import EVERY_SIGN, SEES_NEW
from .probes import padded, reproduces
from .sums import IN_THE_LOOP, WHICH_SUMS, Point, Slopes, divisions_in_loop, summed_rightly

Order = Callable[[int], list[list[int]]]  # for n features, the groups that move together, in turn

# Rows, features and steps. No m equals its n, and no two mistakes agree on all of them.
NARROW_SHAPES = [(5, 1, 1), (7, 1, 2), (6, 1, 4)]
WIDE_SHAPES = [(7, 2, 1), (5, 3, 2), (9, 2, 3)]


def all_at_once(n: int) -> list[list[int]]:
    return [list(range(n + 1))]  # index n is b


def one_at_a_time(n: int) -> list[list[int]]:
    return [[j] for j in range(n + 1)]


def weights_first(n: int) -> list[list[int]]:
    return [list(range(n)), [n]]


def intercept_first(n: int) -> list[list[int]]:
    return [[n], list(range(n))]


RIGHT_ORDERS: dict[str, Order] = {"simultaneous": all_at_once, "sequential": one_at_a_time}
ORDERS_IN_TURN: dict[str, Order] = {
    SEES_NEW["w"]: weights_first,
    SEES_NEW["b"]: intercept_first,
    "each parameter sees the new values of those before it": one_at_a_time,
    "b moves first, then each weight sees the new values": lambda n: [[n], *one_at_a_time(n - 1)],
    "each weight sees the new values of those before it": lambda n: [
        [0, n],
        *one_at_a_time(n - 1)[1:],
    ],
}
MISCOUNTS = {1: "it takes one step too many", -1: "it takes one step too few"}
OFF_ON = (False, True)
NO_SUMS = slice(0)
# What is left of the sums: all of them, or what dividing them in place has made of them.
CARRIED_SHARES: list[Callable[[int], float]] = [lambda m: 1, lambda m: 1 / m, lambda m: 2 / m]


@dataclass(frozen=True)
class Loop:
    """A way to run, and what would be wrong with it."""

    slopes: Slopes
    order: Order
    more_steps: int = 0
    returns_early: bool = False  # after its first step
    is_stale: bool = False  # every slope is taken at the start
    carried: slice = field(default_factory=lambda: NO_SUMS)  # those that go on into the next step
    share: Callable[[int], float] = CARRIED_SHARES[0]
    is_by_rows: bool = False  # it moves after each row
    is_running: bool = True  # by the sums so far, and not by that row alone
    is_averaged: bool = False  # α is divided by m
    mistakes: dict[str, str] = field(default_factory=dict)
    convention: str | None = None

    def but(self, name: str, text: str, **switches: Any) -> Loop:
        return replace(self, mistakes=self.mistakes | {name: text}, **switches)

    def run(self, case: Case) -> Point:
        point, sums = case.point, [0.0] * (case.n + 1)
        alpha = case.alpha / case.m if self.is_averaged else case.alpha
        carried = range(case.n + 1)[self.carried]
        batches = [case]
        if self.is_by_rows:
            batches = [replace(case, xs=[row], ys=[y]) for row, y in zip(case.xs, case.ys)]
        for _ in range(1 if self.returns_early else case.steps + self.more_steps):
            sums = [self.share(case.m) * s if j in carried else 0.0 for j, s in enumerate(sums)]
            for batch, group in product(batches, self.order(case.n)):
                now = self.slopes(batch, case.point if self.is_stale else point)
                for j in group:
                    sums[j] = sums[j] + now[j] if self.is_running else now[j]
                    point[j] -= alpha * sums[j]
        return point


def across_steps(loop: Loop) -> Iterator[Loop]:
    yield loop
    yield loop.but("stale-gradient", "every step uses the first gradient", is_stale=True)
    for carried, share in product(WHICH_SUMS, CARRIED_SHARES):
        text = "sums carry over from step to step"
        yield loop.but("accumulator-not-reset", text, carried=carried, share=share)


def within_a_step(loop: Loop) -> Iterator[Loop]:
    for text, order in ORDERS_IN_TURN.items():
        yield loop.but("sequential-update", text, order=order)
    by_rows = loop.but("per-row-update", "the update is inside the loop over rows", is_by_rows=True)
    for order, is_averaged, is_running in product(RIGHT_ORDERS.values(), OFF_ON, OFF_ON):
        yield replace(by_rows, order=order, is_averaged=is_averaged, is_running=is_running)


def with_miscounts(loops: Iterable[Loop]) -> Iterator[Loop]:
    for loop in loops:
        yield loop
        for more, text in MISCOUNTS.items():
            yield loop.but("step-count", text, more_steps=more)
        yield loop.but("early-return", "it takes only one step", returns_early=True)


def around_formulas(formulas: dict[str, Formula]) -> Iterator[Loop]:
    """Runs of the recovered step, for one feature."""
    dw, db = formulas["dw"], formulas["db"]

    def slopes(case: Case, point: Point) -> Point:
        variables = variables_for(first_feature(case), point[0], point[-1], case.alpha)
        return [dw.value(variables), *[0.0] * (case.n - 1), db.value(variables)]

    orders: dict[str, Order] = {"": all_at_once, "w": weights_first, "b": intercept_first}
    order = orders[dw.reading.sees_new + db.reading.sees_new]
    return with_miscounts(across_steps(Loop(slopes, order)))


def uphill(slopes: Slopes, case: Case, point: Point) -> Point:
    return [-slope for slope in slopes(case, point)]


def around_gradient(update: str) -> Iterator[Loop]:
    """Runs of the right gradient, or its opposite, for any number of features."""
    order = RIGHT_ORDERS[update]
    for convention in CONVENTIONS:
        loop = Loop(partial(summed_rightly, convention), order, convention=convention)
        for guess in with_miscounts([*across_steps(loop), *within_a_step(loop)]):
            yield guess
            yield guess.but("wrong-sign", EVERY_SIGN, slopes=partial(uphill, guess.slopes))
    for convention, slopes in divisions_in_loop("descend"):
        loop = Loop(slopes, order, convention=convention).but("division-in-loop", IN_THE_LOOP)
        yield from with_miscounts([loop])


def runs_to_ask(subject: Subject, shapes: list[tuple[int, int, int]]) -> Iterator[Case]:
    declared = subject.declared
    for index, (m, n, steps) in enumerate(shapes):
        table = Table(m=m, n=n, y_power=2)
        case = made_up("descend", table, replace(declared, min_features=1) if n == 1 else declared)
        # y is large and takes both signs in turn, so that the parameters move both ways.
        case = replace(case, ys=[(-1) ** index * 10 * y for y in case.ys])
        if n == 1 or case.n > 1:
            run = as_run(case, declared, steps, share=0.3)
            yield padded(run, max(run.n, declared.min_features))


def fitting_guesses(subject: Subject, formulas: dict[str, Formula]) -> list[Loop]:
    narrow = list(runs_to_ask(subject, NARROW_SHAPES))
    both = narrow + list(runs_to_ask(subject, WIDE_SHAPES))
    found = [
        guess
        for guess in around_gradient(subject.declared.update)
        if reproduces(guess.run, subject, both)
    ]
    if found or len(formulas) < 2:
        return found
    return [guess for guess in around_formulas(formulas) if reproduces(guess.run, subject, narrow)]


def common_mistakes(guesses: list[Loop]) -> dict[str, str]:
    """Where the probes cannot tell several guesses apart, only what they all say is known."""
    return {
        name: text
        for guess in guesses[:1]
        for name, text in guess.mistakes.items()
        if all(name in other.mistakes for other in guesses)
    }

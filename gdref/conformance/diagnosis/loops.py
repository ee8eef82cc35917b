"""Mistakes in a run that no formula for one step shows. Each is tried by running it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import product

from ...mse import CONVENTIONS, Convention, factor
from ..case import Case
from ..cases.tables import Table, as_run, made_up
from ..expected.answers import expected
from ..expected.bounds import design, dot, errors_at
from ..expected.comparison import Subject
from .formulas.formula import Formula, variables_for
from .formulas.samples import first_feature
from .mistakes import EVERY_SIGN, SEES_NEW, STEPPED_TWICE
from .probes import padded, reply_to

Point = list[float]
Slopes = Callable[[Case, Point], Point]
Order = Callable[[int], list[list[int]]]  # for n features, the groups that move together, in turn

# Rows, features and steps. No m equals its n, and no two mistakes agree on all of them.
NARROW_SHAPES = [(5, 1, 1), (7, 1, 2), (6, 1, 4)]
WIDE_SHAPES = [(7, 2, 1), (5, 3, 2), (9, 2, 3)]
# A mistake's rounding grows with its size. This is the room beyond that, for its longer sums.
ROOM = 4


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
    "each parameter sees the new values of those after it": lambda n: one_at_a_time(n)[::-1],
    "each weight sees the new values of those before it": lambda n: [
        [0, n],
        *one_at_a_time(n - 1)[1:],
    ],
}
MISCOUNTS = {1: "it takes one step too many", -1: "it takes one step too few"}
CARRIED_SUMS = [slice(None), slice(-1), slice(-1, None)]  # all, the weights', or b's
# What is left of the sums: all of them, or what dividing them in place has made of them.
CARRIED_SHARES: list[Callable[[int], float]] = [lambda m: 1, lambda m: 1 / m, lambda m: 2 / m]


@dataclass(frozen=True)
class Guess:
    """A way to run, and what would be wrong with it."""

    run: Callable[[Case], Point]
    mistakes: dict[str, str] = field(default_factory=dict)
    convention: str | None = None

    def also(self, name: str, text: str) -> Guess:
        return replace(self, mistakes=self.mistakes | {name: text})


def run(slopes: Slopes, order: Order, case: Case) -> Point:
    point = case.point
    for _, group in product(range(case.steps), order(case.n)):
        now = slopes(case, point)
        for j in group:
            point[j] -= case.alpha * now[j]
    return point


def run_carrying(
    slopes: Slopes, order: Order, kept: slice, share: Callable[[int], float], case: Case
) -> Point:
    point, totals = case.point, [0.0] * (case.n + 1)
    carried = range(case.n + 1)[kept]
    for _, group in product(range(case.steps), order(case.n)):
        now = slopes(case, point)
        for j in group:
            totals[j] = now[j] + (share(case.m) * totals[j] if j in carried else 0.0)
            point[j] -= case.alpha * totals[j]
    return point


def run_by_rows(
    slopes: Slopes, order: Order, is_averaged: bool, is_running: bool, case: Case
) -> Point:
    """With the update inside the loop over rows: by each row's slopes, or by their sums so far."""
    point = case.point
    alpha = case.alpha / case.m if is_averaged else case.alpha
    for _ in range(case.steps):
        totals = [0.0] * len(point)
        for (row, y), group in product(zip(case.xs, case.ys), order(case.n)):
            now = slopes(replace(case, xs=[row], ys=[y]), point)
            for j in group:
                totals[j] = totals[j] + now[j] if is_running else now[j]
                point[j] -= alpha * totals[j]
    return point


def loops_around(slopes: Slopes, order: Order) -> Iterator[Guess]:
    yield Guess(partial(run, slopes, order))
    stale = Guess(partial(run, lambda case, _: slopes(case, case.point), order))
    yield stale.also("stale-gradient", "every step uses the first gradient")
    for kept, share in product(CARRIED_SUMS, CARRIED_SHARES):
        carrying = Guess(partial(run_carrying, slopes, order, kept, share))
        yield carrying.also("accumulator-not-reset", "sums carry over from step to step")


def with_miscounts(guesses: Iterable[Guess]) -> Iterator[Guess]:
    def miscounted(guess: Guess, more: int, case: Case) -> Point:
        return guess.run(replace(case, steps=case.steps + more))

    for guess in guesses:
        yield guess
        for more, text in MISCOUNTS.items():
            yield replace(guess, run=partial(miscounted, guess, more)).also("step-count", text)


def around_formulas(formulas: dict[str, Formula]) -> Iterator[Guess]:
    """Runs of the recovered step, for one feature."""
    dw, db = formulas["dw"], formulas["db"]

    def slopes(case: Case, point: Point) -> Point:
        variables = variables_for(first_feature(case), point[0], point[-1], case.alpha)
        return [dw.value(variables), *[0.0] * (case.n - 1), db.value(variables)]

    orders: dict[str, Order] = {"": all_at_once, "w": weights_first, "b": intercept_first}
    return with_miscounts(loops_around(slopes, orders[dw.reading.sees_new + db.reading.sees_new]))


def gradient_of(convention: Convention, sign: int, case: Case, point: Point) -> Point:
    errors = errors_at(case, point)
    scale = sign * 2 * factor(convention, case.m).round()
    return [scale * dot(errors, column) for column in zip(*design(case))]


def around_gradient(update: str) -> Iterator[Guess]:
    """Runs of the right gradient, or its opposite, for any number of features."""
    for convention, sign in product(CONVENTIONS, (1, -1)):
        slopes = partial(gradient_of, convention, sign)
        for guess in with_miscounts(ways_to_apply(slopes, RIGHT_ORDERS[update])):
            signed = guess if sign > 0 else guess.also("wrong-sign", EVERY_SIGN)
            yield replace(signed, convention=convention)


def ways_to_apply(slopes: Slopes, right_order: Order) -> Iterator[Guess]:
    yield from loops_around(slopes, right_order)
    for text, order in ORDERS_IN_TURN.items():
        yield Guess(partial(run, slopes, order)).also("sequential-update", text)
    twice = Guess(partial(run, slopes, lambda n: [*right_order(n), [n]]))
    yield twice.also("intercept-update", STEPPED_TWICE)
    for order, is_averaged, is_running in product(
        [all_at_once, one_at_a_time], (False, True), (False, True)
    ):
        by_rows = Guess(partial(run_by_rows, slopes, order, is_averaged, is_running))
        yield by_rows.also("per-row-update", "the update is inside the loop over rows")


def runs_to_ask(subject: Subject, shapes: list[tuple[int, int, int]]) -> Iterator[Case]:
    declared = subject.declared
    for m, n, steps in shapes:
        table = Table(m=m, n=n, y_power=2)
        if n == 1:
            narrow = made_up("descend", table, replace(declared, min_features=1))
            yield padded(as_run(narrow, declared, steps, share=0.3), declared.min_features)
        elif declared.nearest_width(n) > 1:
            yield as_run(made_up("descend", table, declared), declared, steps, share=0.3)


def fits(guess: Guess, subject: Subject, cases: list[Case]) -> bool:
    for case in cases:
        actual = reply_to(subject, case)
        if actual is None:
            return False
        try:
            guessed = guess.run(case)
        except OverflowError:
            return False
        right = expected(case, subject.declared)
        growth = ROOM * max(1, max(map(abs, guessed)) / max(map(abs, right.values)))
        if not all(abs(a - g) <= growth * e for a, g, e in zip(actual, guessed, right.allowed)):
            return False
    return True


def fitting_guesses(subject: Subject, formulas: dict[str, Formula]) -> list[Guess]:
    narrow = list(runs_to_ask(subject, NARROW_SHAPES))
    both = narrow + list(runs_to_ask(subject, WIDE_SHAPES))
    found = [
        guess for guess in around_gradient(subject.declared.update) if fits(guess, subject, both)
    ]
    if found or len(formulas) < 2:
        return found
    return [guess for guess in around_formulas(formulas) if fits(guess, subject, narrow)]


def common_mistakes(guesses: list[Guess]) -> dict[str, str]:
    """Where the probes cannot tell several guesses apart, only what they all say is known."""
    return {
        name: text
        for guess in guesses[:1]
        for name, text in guess.mistakes.items()
        if all(name in other.mistakes for other in guesses)
    }

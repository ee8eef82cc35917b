"""Name mistakes: put each into the textbook's routine, and see if it gives the same answers."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from ...errors import GdrefError
from ...mse import CONVENTIONS
from ..case import Case
from ..expected.answers import expected
from ..expected.comparison import Subject
from ..protocol import SCALERS
from ..settings import Declaration
from .explanation import Explanation
from .mistakes import INTERCEPT, MISTAKES, WEIGHTS, Form
from .probes import padded, probe, reply_to
from .textbook import ALL_AT_ONCE, ONE_AT_A_TIME, Textbook

Guess = dict[str, Form]  # by the mistake's id

SUMS = ("cost", "gradient", "descend")
# Each probe's rows, features, steps and α. No two mistakes give the same answers on all of them. α
# varies so that a hard-coded α cannot be taken for a wrong factor.
NARROW = [(5, 1, 1, 0.047), (7, 1, 2, 0.031), (6, 1, 4, 0.023)]
WIDE = [(7, 2, 1, 0.019), (5, 3, 2, 0.013), (9, 2, 3, 0.011)]
# A wrong answer may be larger than the right one, so the allowed error is scaled up to match. This
# further factor allows for mistakes that sum more terms.
ROOM = 4
IN_ONE_SUM = {"rows", "divisor", "in_loop", "carried"}  # hooks that may be wrong in dw or db alone
BEYOND_FORMULAS = {"returned", "by_rows", "in_loop"}  # hooks whose effect no formula shows


def named_mistakes(subject: Subject, operation: str) -> Explanation:
    """The fewest mistakes that reproduce its answers.

    Much student code is written for one feature, and runs on several with wrong results. So if no
    mistakes match on all the probes, a match on those with one feature is accepted.
    """
    if operation not in (*SUMS, *SCALERS, "least_squares"):
        return Explanation()
    cases = list(probes(subject.declared, operation))
    replies = {case: reply_to(subject, case) for case in cases}
    narrow = cases[: len(NARROW)] if operation in SUMS else cases
    if not all(map(replies.get, narrow)):
        return Explanation()

    def agrees(book: Textbook, case: Case) -> bool:
        guessed, reply = answer_of(book, case), replies[case]
        if not (guessed and reply):
            return False
        right = expected(case, subject.declared)
        growth = ROOM * max(1, max(map(abs, guessed)) / max(map(abs, right.values)))
        return all(abs(a - g) <= growth * e for a, g, e in zip(reply, guessed, right.allowed))

    for_one_feature = None
    for guesses in by_size(subject, cases):
        for settings, guess in product(declarable(subject.declared, operation), guesses):
            book = with_mistakes(guess, **settings)
            if all(agrees(book, case) for case in narrow):
                found = as_explanation(guess, settings, subject.declared, operation)
                if all(agrees(book, case) for case in cases):
                    return found
                for_one_feature = for_one_feature or found
    return for_one_feature or Explanation()


def probes(declared: Declaration, operation: str) -> Iterator[Case]:
    # With a single column, scaling the whole table would look right.
    for m, n, steps, alpha in NARROW + WIDE if operation in SUMS else WIDE:
        width = declared.nearest_width(n)
        drawn = width if n > 1 else 1
        case = probe(
            operation, declared, m=m + max(drawn - n, 0), n=drawn, steps=steps, alpha=alpha
        )
        yield padded(case, width)


def declarable(declared: Declaration, operation: str) -> Iterator[dict[str, Any]]:
    """Each convention, update and ddof that it might be using, with the declared ones first."""
    usual = declared.convention_of(operation)
    conventions = dict.fromkeys([usual, *CONVENTIONS] if operation in SUMS else [usual])
    updates = dict.fromkeys([declared.update, "simultaneous"])
    ddofs = [declared.ddof, 1 - declared.ddof] if operation == "z_score" else [declared.ddof]
    for convention, update, ddof in product(conventions, updates, ddofs):
        yield {"convention": convention, "update": update, "ddof": ddof}


def with_mistakes(guess: Guess, update: str = "simultaneous", **hooks: Any) -> Textbook:
    hooks["order"] = ONE_AT_A_TIME if update == "sequential" else ALL_AT_ONCE
    for form in guess.values():
        hooks |= form.hooks
    return Textbook(**hooks)


def answer_of(book: Textbook, case: Case) -> list[float]:
    try:
        return book.answer(case)
    except ArithmeticError, GdrefError:  # as when no row is left to sum
        return []


def by_size(subject: Subject, cases: list[Case]) -> Iterator[list[Guess]]:
    """Guesses, simplest first: no mistake, one, one in only dw or db, and then two together."""
    yield [{}]
    right = answer_of(Textbook("half_mse"), cases[-1])
    forms = [
        (name, form)
        for name, form in every_form(subject, cases[0])
        if answer_of(Textbook("half_mse", **form.hooks), cases[-1]) != right
    ]
    yield [{name: form} for name, form in forms]
    yield [
        {name: Form(f"in {quantity}, {form.text}", **form.hooks, affected=which)}
        for (name, form), (quantity, which) in product(forms, [("dw", WEIGHTS), ("db", INTERCEPT)])
        if form.hooks.keys() <= IN_ONE_SUM
    ]
    yield [
        {name: form, other_name: other}
        for (name, form), (other_name, other) in combinations(forms, 2)
        if name != other_name and not form.hooks.keys() & other.hooks.keys()
    ]


def every_form(subject: Subject, case: Case) -> Iterator[tuple[str, Form]]:
    # It may divide by a hard-coded number in place of m. Work that number out from its answer.
    start = case.w[0] if case.operation == "descend" else 0.0
    actual, right = subject.ask(case)[0] - start, expected(case, subject.declared).values[0] - start
    if actual and (number := round(case.m * abs(right / actual), 0)) > 1:
        text = f"it uses {number:g} for m, however many rows there are"
        yield "wrong-divisor", Form(text, divisor=lambda case: number)
    for name, mistake in MISTAKES.items():
        for form in mistake.forms:
            yield name, form
            # Code that sums the wrong terms may take their mean. Do not call that a wrong divisor.
            if form.hooks.keys() & {"rows", "crossed", "by_rows"}:
                yield name, Form(form.text, **form.hooks, divisor=None)


def as_explanation(
    guess: Guess, settings: dict[str, Any], declared: Declaration, operation: str
) -> Explanation:
    has_factor = operation in SUMS and "unsquared-cost" not in guess  # conventions are for squares
    flags = {name: settings[name] for name in ("update", "ddof")}
    return Explanation(
        mistakes={name: form.text for name, form in guess.items()},
        convention=settings["convention"] if has_factor else None,
        flags={name: value for name, value in flags.items() if value != getattr(declared, name)},
        has_no_formula=any(form.hooks.keys() & BEYOND_FORMULAS for form in guess.values()),
    )

"""Observe habits, by varying one thing at a time. Each finding is a sentence with its evidence."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from ..case import Case
from ..cases.published import with_constant_column
from ..expected.bounds import gamma
from ..expected.comparison import Subject
from ..failure import Failure
from .probes import Reply, probe, reply_to

Observation = tuple[str, str]  # an id, and what was seen

OBSERVATIONS = (
    "not-repeatable",
    "ignores-alpha",
    "ignores-steps",
    "ignores-start",
    "never-moves",
    "stops-early",
    "carries-state",
    "rounds-output",
    "divides-by-zero-spread",
)
REPEATS = 4
FEW_STEPS = 3
FAR = 1e6  # a start so distant that no sound run of a few steps forgets it
FLAT = 1e-3  # x this small leaves a direction that descent takes millions of steps to settle
GENTLE_ALPHA = 0.01  # so that a few steps do not magnify an error, under any convention
CLEARLY = 100  # times the rounding of a reply


def shown(numbers: list[float]) -> str:
    return "[" + ", ".join(f"{number:.6g}" for number in numbers) + "]"


def usual_probe(subject: Subject, operation: str, index: int = 0, y_scale: float = 1.0) -> Case:
    n = subject.declared.min_features
    return probe(
        operation,
        subject.declared,
        index,
        m=n + 6,
        n=n,
        steps=FEW_STEPS,
        alpha=GENTLE_ALPHA,
        y_scale=y_scale,
    )


def resolution(subject: Subject, case: Case, numbers: list[float]) -> float:
    """The least difference between two replies that is more than their rounding."""
    size = max(map(abs, [*numbers, *case.point]))
    return CLEARLY * (gamma(case, subject.declared) * size + subject.declared.printing_error(size))


def differ(subject: Subject, case: Case, first: Reply, second: Reply) -> bool:
    if first is None or second is None:
        return False
    return math.dist(first, second) > resolution(subject, case, first)


def chance(subject: Subject, operation: str) -> Iterator[Observation]:
    """Whether one request gets different answers. If so, little else can be measured."""
    is_descent = operation == "descend"
    for case in telling_runs(subject) if is_descent else [usual_probe(subject, operation)]:
        first, *others = (reply_to(subject, case) for _ in range(REPEATS))
        different = [other for other in others if other and differ(subject, case, first, other)]
        if first and different:
            evidence = f"{shown(first)}, then {shown(different[0])}"
            yield "not-repeatable", f"the same request gave {evidence}"
            if is_descent and not subject.declared.zero_start:
                yield from random_start(subject, case, [first, *different])
            return


def random_start(subject: Subject, case: Case, replies: list[list[float]]) -> Iterator[Observation]:
    """Whether a distant start moves the end no more than chance does."""
    start = [FAR * value for value in case.point]
    from_afar = reply_to(subject, case.at(start))
    scatter = max(math.dist(replies[0], other) for other in replies)
    if from_afar and math.dist(replies[0], from_afar) < CLEARLY * scatter:
        evidence = f"from {shown(start)} it ended at {shown(from_afar)}"
        yield "ignores-start", f"it does not start from the given w and b: {evidence}"


def telling_runs(subject: Subject) -> list[Case]:
    """The flat one shows its start and its α even after a great many steps."""
    usual = usual_probe(subject, "descend")
    return [usual, replace(usual, xs=[[FLAT * x for x in row] for row in usual.xs])]


def is_ignored(subject: Subject, change: Callable[[Case], Case]) -> bool:
    pairs = [
        (reply_to(subject, case), reply_to(subject, change(case))) for case in telling_runs(subject)
    ]
    return all(before is not None and before == after for before, after in pairs)


def ignored_settings(subject: Subject) -> Iterator[Observation]:
    case = usual_probe(subject, "descend")
    reply = reply_to(subject, case)
    if reply is None:
        return
    same = f"both give {shown(reply)}"

    changes: dict[str, Callable[[Case], Case]] = {
        "w": lambda case: replace(case, w=[2 * value + 1 for value in case.w]),
        "b": lambda case: replace(case, b=2 * case.b + 1),
    }
    ignored = " and ".join(name for name, change in changes.items() if is_ignored(subject, change))
    if ignored and not subject.declared.zero_start:
        yield "ignores-start", f"it does not start from the given {ignored}: two starts {same}"

    if never_moves(subject):
        yield (
            "never-moves",
            f"whatever y is, it is at {shown(reply)} after {case.steps} steps. An update that is"
            " not stored does that, and so does 1/m in whole numbers",
        )
        return
    if is_ignored(subject, lambda case: replace(case, alpha=case.alpha / 2)):
        yield "ignores-alpha", f"alpha changes nothing: {case.alpha} and {case.alpha / 2} {same}"
    if is_ignored(subject, lambda case: replace(case, steps=2 * case.steps)):
        yield "ignores-steps", f"steps changes nothing: {case.steps} and {2 * case.steps} {same}"


def never_moves(subject: Subject) -> bool:
    """Whether it ends at one point whatever y and α are, so at its start or at its own."""

    def upset(case: Case) -> Case:
        return replace(case, ys=[FAR * (y + 1) for y in case.ys], alpha=case.alpha / 2)

    def other_x(case: Case) -> Case:
        return replace(case, xs=[[x / 2 for x in row] for row in case.xs], steps=2 * case.steps)

    return is_ignored(subject, upset) and is_ignored(subject, other_x)


def starts_from_zero(subject: Subject) -> bool:
    """With next to no α, a run ends where it began."""
    case = replace(usual_probe(subject, "descend"), alpha=1 / FAR**2)
    reply = reply_to(subject, case)
    return reply is not None and max(map(abs, reply)) < 1 / FAR


def carried_state(subject: Subject) -> Iterator[Observation]:
    """Whether a run differs from as many single steps."""
    case = usual_probe(subject, "descend")
    singly: Reply = case.point
    for _ in range(case.steps):
        if singly is None:
            return
        singly = reply_to(subject, replace(case.at(singly), steps=1))

    def after(steps: int) -> Reply:
        return reply_to(subject, replace(case, steps=steps))

    at_once = after(case.steps)
    # A loop that is one step short, or one long, carries nothing. Its single steps come to these.
    miscounted = [after(1), after(2 * case.steps - 1)]
    is_apart = all(differ(subject, case, singly, other) for other in [at_once, *miscounted])
    has_stopped = at_once == after(case.steps + 1)
    if at_once and singly and is_apart and not has_stopped:
        yield (
            "carries-state",
            "a run is not one step repeated, as with momentum or a decaying alpha:"
            f" {case.steps} steps give {shown(at_once)}, but one at a time they give"
            f" {shown(singly)}",
        )


def zero_spread(subject: Subject, operation: str) -> Iterator[Observation]:
    try:
        numbers = subject.ask(with_constant_column(operation, subject.declared))
        seen = next((str(number) for number in numbers if not math.isfinite(number)), "")
    except Failure as failure:
        seen = failure.message if "divi" in failure.message.lower() else ""
    if seen:
        yield "divides-by-zero-spread", f"a constant column has a spread of 0, and gives {seen}"

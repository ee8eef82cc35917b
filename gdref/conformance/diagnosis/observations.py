"""Observe behaviour, such as ignoring α, by changing one input at a time."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ..case import Case
from ..cases.published import with_constant_column
from ..cases.shaped import rounding_constants
from ..expected.comparison import Subject
from ..failure import Failure
from ..settings import STARTS
from .probes import (
    FEW_STEPS,
    GENTLE_ALPHA,
    Reply,
    differ,
    is_right,
    reply_to,
    some_probes,
    usual_probe,
)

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
    "misses-constant-column",
)
REPEATS = 4
FAR = 1e6  # a start this far away still shows in the result after a few steps
LEAST_ALPHA = 1e-30  # so small that a step is rounded away, but still a valid float32
OTHER_ALPHAS = (GENTLE_ALPHA / 2, 0.1, 1e-5, LEAST_ALPHA)
OTHER_STEPS = (2 * FEW_STEPS, 1, 2, 100)
FLAT = 1e-3  # with x this small, descent takes millions of steps to converge
ROUNDED_MEAN = (
    "it scales a column of 3s to zeros, but not every constant column. In floating point, the mean"
    " of equal numbers can be slightly off. Their standard deviation is then tiny but not 0, so a"
    " test such as `std == 0` misses them"
)
CONSTANT_CURE = "Where a column's maximum equals its minimum, divide by 1 instead"


def chance(subject: Subject, operation: str) -> Iterator[Observation]:
    """Whether one request gets different answers. If so, little else can be measured."""
    is_descent = operation == "descend"
    for case in telling_runs(subject) if is_descent else [usual_probe(subject, operation)]:
        first, *others = (reply_to(subject, case) for _ in range(REPEATS))
        if any(differ(subject, case, first, other) for other in others):
            yield "not-repeatable", "the same input gave different answers"
            if is_descent and not subject.declared.own_start:
                yield from random_start(subject)
            return


def random_start(subject: Subject) -> Iterator[Observation]:
    """Whether it ends near 0 when told to start far away, on a run that should barely move."""
    _, flat = telling_runs(subject)
    start = [FAR * value for value in flat.point]
    end = reply_to(subject, replace(flat.at(start), alpha=LEAST_ALPHA, steps=1))
    if end and math.hypot(*end) < math.hypot(*start) / math.sqrt(FAR):
        yield "ignores-start", "it does not start from the given w and b"


def telling_runs(subject: Subject) -> list[Case]:
    """A normal run, and one so slow that its end depends on its start and α after many steps."""
    usual = usual_probe(subject, "descend")
    return [usual, replace(usual, xs=[[FLAT * x for x in row] for row in usual.xs])]


def is_ignored(subject: Subject, change: Callable[[Case], Case]) -> bool:
    pairs = [
        (reply_to(subject, case), reply_to(subject, change(case))) for case in telling_runs(subject)
    ]
    return all(before is not None and before == after for before, after in pairs)


def ignored_settings(subject: Subject) -> Iterator[Observation]:
    changes: dict[str, Callable[[Case], Case]] = {
        "w": lambda case: replace(case, w=[2 * value + 1 for value in case.w]),
        "b": lambda case: replace(case, b=2 * case.b + 1),
    }
    ignored = " and ".join(name for name, change in changes.items() if is_ignored(subject, change))
    if ignored and not subject.declared.own_start:
        yield "ignores-start", f"it does not start from the given {ignored}"

    if never_moves(subject):
        yield (
            "never-moves",
            "it returns the same w and b whatever the data is. This happens if the update is never"
            " stored, or if 1/m is an integer division, which gives 0",
        )
        return
    for name, others in ("alpha", OTHER_ALPHAS), ("steps", OTHER_STEPS):
        if all(is_ignored(subject, partial(replace, **{name: other})) for other in others):
            span = f"every value tried, from {min(others)} to {max(others)}"
            yield f"ignores-{name}", f"it ignores `{name}`. The answer is the same for {span}"


def never_moves(subject: Subject) -> bool:
    """Whether it returns the same point whatever x, y, α and the number of steps are."""

    def upset(case: Case) -> Case:
        return replace(case, ys=[FAR * (y + 1) for y in case.ys], alpha=case.alpha / 2)

    def other_x(case: Case) -> Case:
        return replace(case, xs=[[x / 2 for x in row] for row in case.xs], steps=2 * case.steps)

    return is_ignored(subject, upset) and is_ignored(subject, other_x)


def own_start(subject: Subject) -> dict[str, Any]:
    """The start to declare. It is found by a run with α so small that nothing moves."""
    ends = []
    for case in some_probes(subject, "descend"):
        end = reply_to(subject, replace(case, alpha=LEAST_ALPHA))
        if end is None:
            return {}
        ends.append([0.0 if abs(value) < 1 / FAR**3 else value for value in end])
    weights, intercepts = {w for end in ends for w in end[:-1]}, {end[-1] for end in ends}
    if len(weights) > 1 or len(intercepts) > 1:
        return {}
    start = (*weights, *intercepts)
    if not any(start):
        return {"zero_start": True}
    return {"start": start} if STARTS.admits(start) else {}


def carried_state(subject: Subject) -> Iterator[Observation]:
    """Whether one call for k steps differs from k calls for one step each."""
    case = usual_probe(subject, "descend")
    singly: Reply = case.point
    for _ in range(case.steps):
        if singly is None:
            return
        singly = reply_to(subject, replace(case.at(singly), steps=1))

    def after(steps: int) -> Reply:
        return reply_to(subject, replace(case, steps=steps))

    at_once = after(case.steps)
    # A loop that takes one step too few or too many differs too, but it carries no state. Its
    # single steps would add up to one of these.
    miscounted = [after(1), after(2 * case.steps - 1)]
    is_apart = all(differ(subject, case, singly, other) for other in [at_once, *miscounted])
    has_stopped = at_once == after(case.steps + 1)
    if at_once and singly and is_apart and not has_stopped:
        yield (
            "carries-state",
            f"{case.steps} steps in one call differ from {case.steps} calls of one step each",
        )


def zero_spread(subject: Subject, operation: str) -> Iterator[Observation]:
    """What goes wrong on a constant column, for a scaler that answers on others."""
    if not reply_to(subject, usual_probe(subject, operation)):
        return
    with_exact_mean = with_constant_column(operation, subject.declared)
    try:
        numbers = subject.ask(with_exact_mean)
        seen = next((str(number) for number in numbers if not math.isfinite(number)), "")
    except Failure as failure:
        error = failure.message.partition("\n")[0]  # later lines may quote the caller's own code
        seen = error if re.search(r"\bdivi(de|sion)\b", error, re.IGNORECASE) else ""
    if seen:
        yield (
            "divides-by-zero-spread",
            f"on a constant column it divides by 0, which gives {seen}. {CONSTANT_CURE}",
        )
    elif operation == "z_score" and is_right(subject, [with_exact_mean]):
        with_rounded_means = list(rounding_constants(subject.declared, operation))
        if not is_right(subject, with_rounded_means):
            yield "misses-constant-column", f"{ROUNDED_MEAN}. {CONSTANT_CURE}"

"""Explain a descent: its habits, its step and its loop."""

from dataclasses import replace

from ...host.text import counted
from ..cases.tempting import creeping_runs, diverging_run, faint_runs
from ..expected.comparison import Subject
from ..failure import Failure
from . import observations, stopping
from .explanation import Explanation, following
from .formulas.formula import QUANTITIES, Formula, Reading
from .formulas.recovery import Recovery
from .formulas.samples import Sampler
from .naming import named_mistakes
from .probes import reply_to, usual_probe

LATER_STEPS = (1, 2, 3)


def explain_descent(subject: Subject, failure: Failure) -> Explanation:
    seen = dict(observations.ignored_settings(subject))
    if "never-moves" in seen:
        nothing = dict.fromkeys(QUANTITIES["descend"], Formula(parts=(), reading=Reading()))
        return Explanation(formulas=nothing, observations=seen)
    takes_start = not ("ignores-start" in seen or subject.declared.own_start)
    flags = observations.own_start(subject) if "ignores-start" in seen else {}

    found = explain_run(subject.assuming(**flags), failure, takes_start)
    flags |= found.flags
    subject = subject.assuming(**flags, **following("descend", found.convention))
    if "ignores-steps" not in seen:
        if takes_start and not found.mistakes:  # a named mistake would explain this already
            seen |= observations.carried_state(subject)
        found = with_stops(subject, found)
    elif "early-return" in found.mistakes:  # that mistake already says so
        del seen["ignores-steps"]
    return replace(found, observations=seen | found.observations, flags=flags)


def with_stops(subject: Subject, found: Explanation) -> Explanation:
    # This needs long runs, so skip it if a mistake has already been found.
    if not found.mistakes and (most := stopping.most_steps(subject)):
        return replace(
            found, observations={"stops-early": f"it takes at most {counted(most, 'step')}"}
        )
    # Without the step's formula, a run that has stopped looks the same as one whose step is 0.
    if len(found.formulas) < len(QUANTITIES["descend"]):
        return found
    narrow = replace(subject.declared, min_features=1)
    slow = [*creeping_runs(narrow), *faint_runs(narrow)]
    if seen := dict(stopping.early_stop(subject, found.formulas, slow)):
        return replace(found, observations=seen, stops_when_slow=True)
    seen = dict(stopping.early_stop(subject, found.formulas, [diverging_run(narrow)]))
    return replace(found, observations=seen)


def explain_run(subject: Subject, failure: Failure, takes_start: bool) -> Explanation:
    """Name the mistakes in `descend`, and recover the formulas of its step."""
    # Code that ignores a part of its start, as with `b = 0`, still runs as asked from zeros.
    has_known_start = takes_start or subject.declared.own_start
    asked = subject if has_known_start else subject.assuming(zero_start=True)
    named = named_mistakes(asked, "descend")
    if named.has_no_formula:
        return named
    return replace(named, formulas=step_formulas(subject, failure, takes_start))


def step_formulas(subject: Subject, failure: Failure, takes_start: bool) -> dict[str, Formula]:
    """Recover dw and db from the first step if possible, and otherwise from later steps."""
    first = {}
    if takes_start:
        first = Recovery(Sampler(subject, "descend"), [failure.case]).formulas()
        if len(first) == len(QUANTITIES["descend"]) or repeats_its_first_step(subject):
            return first
    later = Recovery(Sampler(subject, "descend", steps_before=LATER_STEPS)).formulas()
    return max(first, later, key=len)


def repeats_its_first_step(subject: Subject) -> bool:
    """Whether two steps equal one step taken twice. If so, later steps show nothing new."""
    case = replace(usual_probe(subject, "descend"), steps=1)
    once = reply_to(subject, case)
    twice = reply_to(subject, replace(case, steps=2))
    return once is not None and reply_to(subject, case.at(once)) == twice

"""Find out whether a run stops early."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..case import Case
from ..cases.tables import as_run
from ..cases.tempting import creeping_runs
from ..expected.answers import fewest_steps
from ..expected.comparison import Subject
from ..protocol import MOST_STEPS
from .formulas.formula import Formula, variables_for
from .formulas.samples import first_feature
from .observations import Observation
from .probes import first_where, padded, reply_to, resolution, usual_probe


def last_step(subject: Subject, case: Case) -> int | None:
    """The step after which w and b stop changing, or None if they change to the end."""
    end = reply_to(subject, case)

    def is_at_end(steps: int) -> bool:
        return reply_to(subject, replace(case, steps=steps)) == end

    if end is None or not is_at_end(case.steps - 1):
        return None
    return first_where(is_at_end, 0, case.steps - 1)


def most_steps(subject: Subject) -> int | None:
    """Its cap on the number of steps, if three unfinished runs all stop after the same step."""
    plain = next(creeping_runs(subject.declared))
    runs = [as_run(plain, subject.declared, MOST_STEPS, share) for share in (1e-4, 1e-3)]
    runs.append(replace(usual_probe(subject, "descend"), alpha=runs[0].alpha, steps=MOST_STEPS))
    taken = last_step(subject, runs[0])
    if taken in (None, 1):  # these runs may not have moved at all
        return None
    return taken if all(last_step(subject, run) == taken for run in runs[1:]) else None


def early_stop(
    subject: Subject, formulas: dict[str, Formula], runs: Iterable[Case]
) -> Iterator[Observation]:
    """Report the first of these runs that stops although its own formulas would move it on."""
    for case in (padded(run, subject.declared.min_features) for run in runs):
        end, taken = reply_to(subject, case), last_step(subject, case)
        is_declared = fewest_steps(case, subject.declared) < case.steps
        if end is None or taken is None or is_declared:
            continue
        variables = variables_for(first_feature(case), end[0], end[-1], case.alpha)
        move = case.alpha * max(abs(formula.value(variables)) for formula in formulas.values())
        if move > resolution(subject, case, end):
            yield (
                "stops-early",
                f"it stops before it has taken all its steps. With alpha = {case.alpha} and y up to"
                f" {max(case.ys):.2g}, steps={case.steps} gives the same answer as steps={taken}",
            )
            return

"""Name a mistake, but only when the answers to all the probes match its own formula."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from ..mse import CONVENTIONS
from .cases import Case, Declaration
from .fixed import probes
from .mistakes import Formula, Formulas, Mistake, other_mistakes
from .properties import Trial
from .reference import Expected, expected
from .subject import Failure


@dataclass
class Diagnosis:
    mistakes: dict[str, str] = field(default_factory=dict)  # id: what it does
    flags: list[str] = field(default_factory=list)  # declarations under which it would pass


class Evidence:
    """One operation's answers to the probes."""

    def __init__(self, trial: Trial, operation: str) -> None:
        self.answers: list[tuple[Case, list[float], Expected]] = []
        for case in probes(operation, trial.declared):
            try:
                self.answers.append((case, trial.ask(case), expected(case, trial.declared)))
            except Failure:
                break  # the one-feature probes come first, and can do alone

    def fits(self, formula: Formula) -> bool:
        for case, actual, right in self.answers:
            mistaken = formula(case)
            # A mistake's own rounding grows with its size.
            growth = 4 * max(1, max(map(abs, mistaken)) / max(map(abs, right.values)))
            if not all(
                abs(a - b) <= growth * e for a, b, e in zip(actual, mistaken, right.allowed)
            ):
                return False
        return len(self.answers) >= 3

    def only_fit(self, mistakes: Iterable[Mistake]) -> dict[str, str]:
        found: dict[str, str] = {}
        for name, text, formula in mistakes:
            if name not in found and self.fits(formula):
                found[name] = text
        return found if len(found) == 1 else {}


def explain(
    evidence: Evidence, operation: str, declared: Declaration
) -> tuple[str | None, Diagnosis]:
    """The convention that the operation follows, if any, and what else is wrong with it."""
    wanted = declared.convention_of(operation)
    conventions = sorted(CONVENTIONS, key=lambda name: name != wanted)
    for convention in conventions:
        if evidence.fits(Formulas(convention, declared.update).right(operation)):
            return convention, Diagnosis()
    if operation == "descend" and evidence.fits(Formulas(wanted, "simultaneous").right(operation)):
        return wanted, Diagnosis(flags=["--update simultaneous"])
    for convention in conventions:
        if found := evidence.only_fit(Formulas(convention, declared.update).mistaken(operation)):
            return convention, Diagnosis(found)
    return None, Diagnosis()


def diagnose(trial: Trial, wrong: list[str], offered: list[str]) -> dict[str, Diagnosis]:
    """A diagnosis, often empty, for each operation that failed."""
    declared = trial.declared
    follows: dict[str, str | None] = {
        name: declared.convention_of(name)
        for name in ("cost", "descend", "gradient")
        if name in offered
    }
    found, one_feature_only = {}, []
    for operation in wrong:
        evidence = Evidence(trial, operation)
        if len(evidence.answers) == 3:
            one_feature_only.append(operation)
        if operation in follows:
            follows[operation], found[operation] = explain(evidence, operation, declared)
        else:
            mistakes = evidence.only_fit(other_mistakes(operation, declared))
            flags = [f"--ddof {1 - declared.ddof}"] * ("sample-deviation" in mistakes)
            found[operation] = Diagnosis(mistakes, flags)

    of_cost = follows.get("cost")
    of_slopes = {follows[name] for name in follows if name != "cost"}
    of_slope = next(iter(of_slopes)) if len(of_slopes) == 1 else None
    for operation, convention in follows.items():
        if convention in (None, declared.convention_of(operation)):
            continue
        diagnosis = found[operation]
        if of_cost and of_slope and of_cost != of_slope:
            name, text = (
                "cost-gradient-mismatch",
                f"the cost is {of_cost}, but the gradient is that of {of_slope}",
            )
            flags = [f"--convention {of_slope}", f"--cost-convention {of_cost}"]
        else:
            name, text = (
                "other-convention",
                f"it follows {convention}, not {declared.convention_of(operation)}",
            )
            throughout = len(set(follows.values())) == 1
            flags = [f"--convention {convention}"] * throughout
            flags += [f"--cost-convention {convention}"] * (
                throughout and bool(declared.cost_convention)
            )
        diagnosis.flags = [] if diagnosis.mistakes else flags
        diagnosis.mistakes[name] = text
    for operation in one_feature_only:
        found[operation].flags += ["--max-features 1"] * bool(found[operation].mistakes)
    return found

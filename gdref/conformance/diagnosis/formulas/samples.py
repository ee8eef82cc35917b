"""Measure dw, db, the cost or a prediction, with one feature."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ...case import Case
from ...expected.bounds import gamma
from ...expected.comparison import Subject
from ..probes import padded, reply_to
from .formula import Formula, Reading, Variables, variables_for


@dataclass(frozen=True)
class Sample:
    """One measured value, and where it was measured."""

    rows: list[tuple[float, float]]
    alpha: float
    old: dict[str, float]  # w and b
    new: dict[str, float]  # w and b after the step
    value: float
    noise: float  # how far rounding and printing the reply can have moved the value
    blur: float  # how far they can have moved w and b
    gamma: float

    @cached_property
    def before(self) -> Variables:
        return variables_for(self.rows, self.old["w"], self.old["b"], self.alpha)

    @cached_property
    def sizes(self) -> Variables:
        return variables_for([(abs(x), abs(y)) for x, y in self.rows], 0.0, 0.0, self.alpha)

    def variables(self, reading: Reading) -> Variables:
        moved = reading.sees_new
        return self.before | {moved: self.new[moved]} if moved else self.before

    def target(self, reading: Reading) -> float:
        """The value that the sum of the terms must equal."""
        return self.value * abs(self.value) if reading.is_root else self.value

    def follows(self, formula: Formula) -> bool:
        value = formula.value(self.variables(formula.reading))
        return abs(value - self.target(formula.reading)) <= self.allowed(formula)

    def allowed(self, formula: Formula) -> float:
        """How far rounding can put a correct evaluation of the formula from the target."""
        at = self.variables(formula.reading)
        sizes = self.sizes | {name: abs(at[name]) for name in self.old}
        blurred = sizes | {name: sizes[name] + self.blur for name in self.old}
        size, widened = map(formula.on_sizes().value, (sizes, blurred))
        noise = self.noise
        if formula.reading.is_root:
            noise *= 2 * abs(self.value) + self.noise
        return noise + 2 * self.gamma * size + (widened - size)


@dataclass(frozen=True)
class Sampler:
    subject: Subject
    operation: str
    # A step is measured as the difference between the replies for k and k + 1 steps. Samples take k
    # from this list in turn. Use k > 0 if the routine has its own start or miscounts its steps.
    steps_before: Sequence[int] = (0,)

    def samples(self, quantity: str, cases: Iterable[Case]) -> list[Sample]:
        found = (self.sample(quantity, case, index) for index, case in enumerate(cases))
        return [sample for sample in found if sample]

    def sample(self, quantity: str, case: Case, index: int) -> Sample | None:
        case = padded(case, self.subject.declared.min_features)
        declared = self.subject.declared

        def error_in(size: float) -> float:
            return gamma(case, declared) * abs(size) + declared.printing_error(size)

        at = position_of(quantity)
        if self.operation == "descend":
            before = self.steps_before[index % len(self.steps_before)]
            old = reply_to(self.subject, replace(case, steps=before)) if before else case.point
            new = reply_to(self.subject, replace(case, steps=before + 1))
            if old is None or new is None or old == new:  # a run that has stopped shows no step
                return None
            value = (new[at] - old[at]) / -case.alpha
            noise = (error_in(old[at]) + error_in(new[at])) / case.alpha
            blur = max(map(error_in, old + new))
        elif reply := reply_to(self.subject, case):
            old = new = case.point
            value, noise, blur = reply[at], declared.printing_error(reply[at]), 0.0
        else:
            return None
        return Sample(
            rows=first_feature(case),
            alpha=case.alpha or 1.0,
            old={"w": old[0], "b": old[-1]},
            new={"w": new[0], "b": new[-1]},
            value=value,
            noise=noise,
            blur=blur,
            gamma=gamma(case, declared),
        )


def position_of(quantity: str) -> int:
    """The quantity's index in a reply."""
    return -1 if quantity == "db" else 0


def first_feature(case: Case) -> list[tuple[float, float]]:
    return [(row[0], y) for row, y in zip(case.xs, case.ys)]

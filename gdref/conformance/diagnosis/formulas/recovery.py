"""Recover the formula that an implementation computes, by least squares on its answers.

1. At one m and α, fit many terms at once, and keep the few that are needed.
2. Fit those again at other m and α, to find each coefficient's law, such as 1/m or 1/(m − 1).
3. Accept the formula only if it predicts fresh probes within the rounding bound.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from ....closed_form import least_squares
from ....errors import GdrefError
from ...case import Case
from ...expected.answers import expected
from ...expected.bounds import dot
from ...protocol import MOST_ROWS
from ..probes import USUAL_ALPHA, USUAL_ROWS, probe, reply_to
from .formula import (
    NO_SUM,
    OTHER_TERMS,
    QUANTITIES,
    RIGHT_TERMS,
    SOME_ROWS,
    Formula,
    Law,
    Part,
    Reading,
    evaluate,
    right_formulas,
    summed,
)
from .notation import as_text
from .samples import Sample, Sampler, position_of


class Setting(NamedTuple):
    m: int
    alpha: float = USUAL_ALPHA


USUAL = Setting(m=USUAL_ROWS)
# It takes three values of α to tell 1 + 1/α from 1 + α.
CONDITIONS = [USUAL, *map(Setting, (3, 8, 13)), Setting(m=5, alpha=0.04), Setting(m=4, alpha=0.2)]
DIVISORS = ["m", "1", "m - 1", "m + 1", "m**2", "1/m"]
LAWS = [Law(divisor, alpha_power) for alpha_power in (0, -1, 1) for divisor in DIVISORS]
MOST_TERMS = 12  # a longer formula would explain nothing
SPARE_PROBES = 8  # beyond the number of terms, so that a fit can fail
SLACK = 2.0  # how far a coefficient may be rounded, as a multiple of its uncertainty
FRESH_ALPHA = 0.007  # unlike the α of any setting
FRESH_ROWS = (4, 6, 7, 9, 11, 20, 70, MOST_ROWS)
FRESH_Y_SCALES = (1e-3, 1e3, 1e8)  # to expose clipping of small or large values


class Estimate(NamedTuple):
    """A coefficient as measured at one m and α. `doubt` is its uncertainty."""

    setting: Setting
    value: float
    doubt: float


def products(parameter_degree: int, data: str) -> list[str]:
    """Every product of w and b up to that degree, times every product of `data` up to degree 3."""

    def up_to(degree: int, letters: str) -> list[tuple[str, ...]]:
        degrees = range(degree, -1, -1)
        return [group for k in degrees for group in combinations_with_replacement(letters, k)]

    return [
        "*".join(parameters + values) or "1"
        for parameters in up_to(parameter_degree, "wb")
        for values in up_to(3, data)
    ]


def candidates(
    operation: str, quantity: str, skips_rows: bool
) -> Iterator[tuple[Reading, list[str]]]:
    """Sets of terms to fit, with the likeliest and cheapest first."""
    if quantity == "predict":
        yield Reading(rows=NO_SUM), [RIGHT_TERMS[quantity]]
        yield Reading(rows=NO_SUM), products(2, "x")
        return
    plain = [Reading()] + [Reading(rows=rows) for rows in SOME_ROWS if skips_rows]
    readings = list(plain)
    if operation == "descend":
        other = "b" if quantity == "dw" else "w"
        readings += [reading._replace(sees_new=other) for reading in plain]
    if quantity == "cost":
        readings.append(Reading(is_root=True))

    whole_terms = [RIGHT_TERMS[quantity], RIGHT_TERMS["dw"], RIGHT_TERMS["db"], *OTHER_TERMS]
    for term in dict.fromkeys(whole_terms):
        for reading in readings:
            yield reading, [term]
    for reading in readings:
        yield reading, products(2 if quantity == "cost" else 1, "xy")
    if quantity != "cost":
        yield Reading(), products(2, "xy")


def solve(columns: list[list[float]], targets: list[float]) -> list[float]:
    """The least-squares coefficients of the columns, or zeros if floats cannot represent them."""
    try:
        return least_squares(list(zip(*columns)), targets, intercept=False).w
    except GdrefError:
        return [0.0] * len(columns)


def column_of(term: str, reading: Reading, samples: list[Sample]) -> list[float]:
    expression = summed(term, reading.rows)
    return [evaluate(expression, sample.variables(reading)) for sample in samples]


class Fit(NamedTuple):
    coefficients: list[float]
    lengths: list[float]  # of the columns
    misfit: float  # the length of the residuals


def fit(terms: Sequence[str], reading: Reading, samples: list[Sample]) -> Fit:
    columns = [column_of(term, reading, samples) for term in terms]
    targets = [sample.target(reading) for sample in samples]
    coefficients = solve(columns, targets)
    residuals = (dot(coefficients, row) - target for row, target in zip(zip(*columns), targets))
    lengths = [math.hypot(*column) for column in columns]
    return Fit(coefficients=coefficients, lengths=lengths, misfit=math.hypot(*residuals))


def allowed_misfit(
    terms: Sequence[str], fitted: Fit, reading: Reading, samples: list[Sample]
) -> float:
    pairs = zip(fitted.coefficients, terms)
    parts = (Part(coefficient=value, law=Law("1"), term=term) for value, term in pairs)
    formula = Formula(parts=tuple(parts), reading=reading)
    return math.hypot(*(sample.allowed(formula) for sample in samples))


def needed_terms(terms: list[str], reading: Reading, samples: list[Sample]) -> list[str]:
    """The fewest terms that fit the samples, taking the largest first. Empty if none fit."""

    @cache
    def fitted(some: tuple[str, ...]) -> Fit:
        return fit(some, reading, samples)

    @cache
    def suffice(some: tuple[str, ...]) -> bool:
        return fitted(some).misfit <= allowed_misfit(some, fitted(some), reading, samples)

    whole = fitted(tuple(terms))
    weights = {t: abs(c) * size for t, c, size in zip(terms, whole.coefficients, whole.lengths)}
    ranked = tuple(sorted(terms, key=weights.__getitem__, reverse=True)[:MOST_TERMS])
    if not suffice(ranked):
        return []
    count = next(count for count in range(1, len(ranked) + 1) if suffice(ranked[:count]))
    return [term for term in terms if term in ranked[:count]]


def roundest(value: float, tolerance: float) -> float:
    """The number with the fewest digits, in itself or its reciprocal, within the tolerance."""
    for digits in range(1, 17):
        for near in float(f"{value:.{digits}g}"), 1 / float(f"{1 / value:.{digits}g}"):
            if abs(near - value) <= tolerance:
                return near
    return value


def parts_for(term: str, estimates: list[Estimate]) -> list[Part]:
    """Find how the term's coefficient depends on m and α. It may need two laws: Σ b / m + λ·b.

    The result is empty if several laws fit. For example, 1/m and 1/5 both fit if the replies have
    few digits.
    """
    for count in 1, 2:
        tried = (parts_under(laws, term, estimates) for laws in combinations(LAWS, count))
        if fitting := list(filter(None, tried)):
            return fitting[0] if len(fitting) == 1 else []
    return []


def parts_under(laws: Sequence[Law], term: str, estimates: list[Estimate]) -> list[Part]:
    targets = [estimate.value / estimate.doubt for estimate in estimates]
    columns = [[law.at(*each.setting) / each.doubt for each in estimates] for law in laws]
    values = solve(columns, targets)
    misses = (abs(dot(values, row) - target) for row, target in zip(zip(*columns), targets))
    if not all(values) or max(misses) > SLACK:
        return []
    return [
        Part(coefficient=roundest(value, SLACK / max(column)), law=law, term=term)
        for value, law, column in zip(values, laws, columns)
    ]


def can_be_written(formula: Formula, others: dict[str, Formula]) -> bool:
    """A formula that uses the updated w can be written only if dw is known, and likewise for b."""
    moved = formula.reading.sees_new
    return not moved or ("d" + moved in others and not others["d" + moved].reading.sees_new)


class Recovery:
    def __init__(self, sampler: Sampler, failed: Sequence[Case] = ()) -> None:
        self.sampler = sampler
        # A formula must also match the failed cases that have one feature and at most one step.
        self.failed = [case for case in failed if case.n == 1 and case.as_sent().steps <= 1]
        self.samples = cache(self.measure)  # many families of terms are fitted to the same ones

    def formulas(self) -> dict[str, Formula]:
        """An entry for each quantity that a formula fits."""
        quantities = QUANTITIES[self.sampler.operation]
        found = {name: formula for name in quantities if (formula := self.formula(name))}
        return {name: found[name] for name in found if can_be_written(found[name], found)}

    def formula(self, quantity: str) -> Formula | None:
        some = self.samples(quantity, USUAL, 1)
        if not some:
            return None
        if all(abs(sample.value) <= sample.noise for sample in some):
            zero = Formula(parts=(), reading=Reading())
            return zero if self.predicts(quantity, zero) else None
        skips_rows = self.skips_a_row(quantity)
        for reading, terms in candidates(self.sampler.operation, quantity, skips_rows):
            samples = self.samples(quantity, USUAL, len(terms))
            if samples and (needed := needed_terms(terms, reading, samples)):
                formula = self.with_laws(quantity, needed, reading)
                if formula and self.predicts(quantity, formula):
                    return self.unless_refuted(quantity, formula)
        return None

    def unless_refuted(self, quantity: str, formula: Formula) -> Formula | None:
        """Reject the right formula if a failed case disproves it. Probes can miss a tiny fault."""
        subject, at = self.sampler.subject, position_of(quantity)
        right = right_formulas(self.sampler.operation, subject.declared)[quantity]
        if as_text(quantity, formula) != as_text(quantity, right):
            return formula
        for case in self.failed:
            reply, (values, allowed) = reply_to(subject, case), expected(case, subject.declared)
            has_stopped = reply == case.point  # a run that did not move says nothing about the step
            if reply and not has_stopped and abs(reply[at] - values[at]) > allowed[at]:
                return None
        return right

    def skips_a_row(self, quantity: str) -> bool:
        """Whether the first or the last row can be changed, and the answer stays the same."""
        case = probe(self.sampler.operation, self.sampler.subject.declared)
        first_changed = replace(case, xs=[[1.0], *case.xs[1:]], ys=[0.0, *case.ys[1:]])
        last_changed = replace(case, xs=[*case.xs[:-1], [1.0]], ys=[*case.ys[:-1], 0.0])
        samples = [self.sampler.sample(quantity, c, 0) for c in (case, first_changed, last_changed)]
        before, *after = (sample.value if sample else None for sample in samples)
        return before in after

    def measure(self, quantity: str, setting: Setting, terms: int) -> list[Sample]:
        """Enough samples to fit that many terms, or none if too few probes were answered."""
        operation, declared = self.sampler.operation, self.sampler.subject.declared
        cases = (
            probe(operation, declared, index, m=setting.m, alpha=setting.alpha)
            for index in range(terms + terms // 4 + SPARE_PROBES)
        )
        samples = self.sampler.samples(quantity, cases)
        return samples if len(samples) >= terms + SPARE_PROBES // 2 else []

    def with_laws(self, quantity: str, terms: list[str], reading: Reading) -> Formula | None:
        estimates: dict[str, list[Estimate]] = {term: [] for term in terms}
        for setting in CONDITIONS:
            samples = self.samples(quantity, setting, len(terms))
            if not samples:
                return None
            fitted = fit(terms, reading, samples)
            allowed = allowed_misfit(terms, fitted, reading, samples)
            if not (allowed and all(fitted.lengths) and fitted.misfit <= allowed):
                return None
            for term, value, length in zip(terms, fitted.coefficients, fitted.lengths):
                estimates[term].append(
                    Estimate(setting=setting, value=value, doubt=allowed / length)
                )
        parts: list[Part] = []
        for term in terms:
            found = parts_for(term, estimates[term])
            if not found:
                return None
            parts += found
        return Formula(parts=tuple(parts), reading=reading)

    def fresh(self, quantity: str) -> list[Sample]:
        """Samples for testing a formula, at values of m, α and y that were not used to fit it."""
        operation, declared = self.sampler.operation, self.sampler.subject.declared
        cases = [probe(operation, declared, m=m, alpha=FRESH_ALPHA) for m in FRESH_ROWS]
        cases += [
            probe(operation, declared, index, m=FRESH_ROWS[0], alpha=FRESH_ALPHA, y_scale=scale)
            for index, scale in enumerate(FRESH_Y_SCALES, start=1)
        ]
        samples = self.sampler.samples(quantity, [*cases, *self.failed])
        return samples if len(samples) > len(cases) // 2 else []

    def predicts(self, quantity: str, formula: Formula) -> bool:
        samples = self.fresh(quantity)
        try:
            return bool(samples) and all(sample.follows(formula) for sample in samples)
        except ZeroDivisionError:  # the formula divides by m - 1, but the code answered for m = 1
            return False

"""Explain a prediction, a cost, a gradient or one step, from its formulas."""

from __future__ import annotations

from dataclasses import replace

from ..case import Case
from ..failure import Failure
from . import mistakes
from .explanation import Explanation
from .formulas.formula import right_formulas
from .formulas.recovery import Recovery


def to_account_for(failure: Failure) -> list[Case]:
    """The failed case, if it is one that a formula for one feature and one step speaks of."""
    case = failure.case
    is_one_step = case.operation != "descend" or case.steps == 1
    return [case] if case.n == 1 and case.m > 2 and is_one_step else []


def explain_formulas(recovery: Recovery) -> Explanation:
    sampler = recovery.sampler
    formulas = recovery.formulas()
    right = right_formulas(sampler.operation, sampler.subject.declared)
    named = dict(mistakes.read_off(formulas, right))
    by_width = {}
    if formulas and sampler.subject.declared.takes(1) and sampler.subject.declared.takes(2):
        by_width = dict(mistakes.width_mistakes(formulas, Recovery(replace(sampler, width=2))))
    # With one feature, a division by n only looks like another convention.
    has_convention = sampler.operation != "predict" and "wrong-divisor" not in by_width
    return Explanation(
        formulas=formulas,
        wrong_terms=tuple(mistakes.wrong_terms(formulas)),
        mistakes=named | by_width,
        convention=mistakes.convention_followed(formulas, right) if has_convention else None,
    )

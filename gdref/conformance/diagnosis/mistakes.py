"""The mistakes that have names, and those of them that can be read off a formula."""

from __future__ import annotations

import math
from collections.abc import Iterator

from .formulas.formula import (
    BROADCAST_TERMS,
    RIGHT_TERMS,
    SOME_ROWS,
    UNSQUARED_TERMS,
    Formula,
    Law,
    Part,
    convention_with,
)
from .formulas.recovery import Recovery

Mistake = tuple[str, str]  # an id, and what this form of it does

ADVICE = {
    "sequential-update": "Compute every derivative from the old parameters, then update them all.",
    "other-convention": "Change the factor, or declare the convention.",
    "cost-gradient-mismatch": "Give both the same factor, or declare both conventions.",
    "wrong-divisor": "Divide once by m, the number of rows. Write 1/(2*m), not 1/2*m.",
    "wrong-sign": "With error = f(x) - y, subtract alpha times the derivative.",
    "stale-gradient": "Compute the gradient inside the loop, from the current parameters.",
    "accumulator-not-reset": "Set the sums to zero at the start of each step.",
    "per-row-update": "Sum over all rows first, then update once. This is stochastic descent.",
    "skipped-row": "Check the bounds of the loop over rows, and that it adds to the sums.",
    "step-count": "Check the bounds of the loop over steps.",
    "intercept-update": "Step b once, with db = 2c * sum(f(x) - y).",
    "broadcast": "Give the predictions and y the same shape before subtracting.",
    "unsquared-cost": "Square each error before summing.",
    "sample-deviation": "Change the divisor, or declare it with --ddof.",
}
WRONG_DIVISORS = {
    "m - 1": "it divides by m - 1",
    "m + 1": "it divides by m + 1",
    "m**2": "it divides by m twice",
    "1/m": "it multiplies by m, as 1/2*m does",
}
EVERY_SIGN = "every sign is reversed"
ONE_SIGN = {"dw": "the weights' sign is reversed", "db": "the intercept's sign is reversed"}
STEPPED_TWICE = "b is stepped twice"
SEES_NEW = {
    "w": "b's derivative is taken after w has moved",
    "b": "w's derivative is taken after b has moved",
}


def has_right_term(quantity: str, formula: Formula) -> bool:
    return formula.term == RIGHT_TERMS[quantity] and not formula.reading.is_root


def read_off(formulas: dict[str, Formula], right: dict[str, Formula]) -> Iterator[Mistake]:
    for quantity, formula in formulas.items():
        if formula.reading.sees_new not in ("", right[quantity].reading.sees_new):
            yield "sequential-update", SEES_NEW[formula.reading.sees_new]
        if formula.reading.rows in SOME_ROWS:
            yield "skipped-row", SOME_ROWS[formula.reading.rows]
        if formula.term in BROADCAST_TERMS:
            yield "broadcast", "the errors form an m-by-m matrix"
        if quantity == "cost" and formula.term in UNSQUARED_TERMS:
            yield "unsquared-cost", f"the cost sums {UNSQUARED_TERMS[formula.term]} errors"
    if text := intercept_mistake(formulas, right):
        yield "intercept-update", text
    if "predict" not in formulas and not is_broadcast(formulas):
        yield from factor_mistakes(formulas)


def is_broadcast(formulas: dict[str, Formula]) -> bool:
    """Then a stray factor of m is a part of that mistake."""
    return any(formula.term in BROADCAST_TERMS for formula in formulas.values())


def intercept_mistake(formulas: dict[str, Formula], right: dict[str, Formula]) -> str:
    dw, db = formulas.get("dw"), formulas.get("db")
    if not (dw and db and dw.parts):
        return ""
    if not db.parts:
        return "b is never stepped"
    if db.term == RIGHT_TERMS["dw"]:
        return "b takes a weight's derivative"
    if has_right_term("dw", dw) and has_right_term("db", db) and db.parts != right["db"].parts:
        of_w, of_b = dw.parts[0], db.parts[0]
        if (of_b.coefficient, of_b.law) == (2 * of_w.coefficient, of_w.law):
            return STEPPED_TWICE
    return ""


def leading_part(formula: Formula) -> Part:
    """A mean of the rows that were used is no second mistake, beside leaving one out."""
    part = formula.parts[0]
    if formula.reading.rows in SOME_ROWS and part.law.divisor == "m - 1":
        return part._replace(law=part.law._replace(divisor="m"))
    return part


def factor_mistakes(formulas: dict[str, Formula]) -> Iterator[Mistake]:
    reversed_signs = []
    for quantity, formula in formulas.items():
        if not formula.parts:
            continue
        part = leading_part(formula)
        if part.law.divisor in WRONG_DIVISORS:
            yield "wrong-divisor", WRONG_DIVISORS[part.law.divisor]
        if has_right_term(quantity, formula):
            if divisor := fixed_divisor(quantity, part):
                yield "wrong-divisor", f"it divides by {divisor}, whatever m is"
            if part.coefficient < 0 and quantity in ONE_SIGN:
                reversed_signs.append(ONE_SIGN[quantity])
    if reversed_signs:
        yield "wrong-sign", reversed_signs[0] if len(reversed_signs) == 1 else EVERY_SIGN


def fixed_divisor(quantity: str, part: Part) -> int | None:
    size = abs(part.coefficient)
    if part.law != Law("1") or convention_with(quantity, size, part.law):
        return None
    for divisor in 1 / size, 2 / size:
        if divisor > 1 and math.isclose(divisor, round(divisor), rel_tol=1e-15):
            return round(divisor)
    return None


def convention_followed(formulas: dict[str, Formula], right: dict[str, Formula]) -> str | None:
    """The convention whose factor the formulas have, whatever else is wrong with them."""
    if is_broadcast(formulas):
        return None
    if intercept_mistake(formulas, right):
        formulas = {"dw": formulas["dw"]}
    if not any(has_right_term(*entry) for entry in formulas.items()):
        return None
    conventions = set()
    for quantity, formula in formulas.items():
        if formula.parts:
            coefficient, law, _ = leading_part(formula)
            if law.divisor in ("m - 1", "m + 1"):
                law = law._replace(divisor="m")
            conventions.add(convention_with(quantity, abs(coefficient), law))
    return conventions.pop() if len(conventions) == 1 else None


def width_mistakes(formulas: dict[str, Formula], two_wide: Recovery) -> Iterator[Mistake]:
    """Factors that count the features. A second column, of zeros, shows them."""

    def grow(by: float, *quantities: str) -> bool:
        return all(
            two_wide.predicts(name, formula.times(by if name in quantities else 1))
            for name, formula in formulas.items()
        )

    if "predict" in formulas or grow(1):
        return
    if grow(1 / 2, *formulas):
        yield "wrong-divisor", "it divides by the number of features"
    elif grow(2 / 3, *formulas):
        yield "wrong-divisor", "it divides by the number of parameters"
    elif grow(2, "db"):
        yield "intercept-update", "b is stepped once for each weight"

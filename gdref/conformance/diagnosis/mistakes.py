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

# Each id and its cure, from the gravest on.
OF_SUBSTANCE = {
    "wrong-sign": "With error = f(x) - y, subtract alpha times the derivative.",
    "swapped": "Give the weights their own results, and put b's last.",
    "broadcast": "Give the predictions, y and each feature the same shape.",
    "unsquared-cost": "Square each error before summing.",
    "intercept-update": "Step b once, by alpha times db, which sums the errors f(x) - y.",
    "early-return": "Is `return` indented into the loop over steps? It belongs after that loop.",
    "division-in-loop": "Divide once, after the loop over rows.",
    "stale-gradient": "Compute the gradient inside the loop, from the current parameters.",
    "accumulator-not-reset": "Set the sums to zero at the start of each step.",
    "per-row-update": "Sum over all rows first, then update once.",
    "skipped-row": "Check the bounds of the loop over rows, and that it adds to the sums.",
    "sequential-update": "Compute every derivative from the old parameters, then update them all.",
    "step-count": "Check the bounds of the loop over steps.",
}
OF_FACTOR = {
    "wrong-divisor": "Divide once by m, the number of rows that the function is given.",
    "cost-gradient-mismatch": "Under half_mse the cost has 1/(2*m), and the gradient 1/m.",
    "other-convention": "Change the factor, or declare the convention.",
    "sample-deviation": "Change the divisor, or declare it with --ddof.",
}
ADVICE = OF_SUBSTANCE | OF_FACTOR
WRONG_DIVISORS = {
    "m - 1": "it divides by m - 1",
    "m + 1": "it divides by m + 1",
    "m**2": "it divides by m twice",
    "1/m": "it multiplies by m, as 1/2*m does in place of 1/(2*m)",
}
EVERY_SIGN = "every sign is reversed"
ONE_SIGN = {"dw": "the weights' sign is reversed", "db": "the intercept's sign is reversed"}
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
        if mistake := mistake_in_term(quantity, formulas):
            yield mistake
    if is_db_doubled(formulas, right):
        yield "intercept-update", "db is doubled, as when b is stepped twice"
    if "predict" not in formulas:
        yield from factor_mistakes(formulas)


def mistake_in_term(quantity: str, formulas: dict[str, Formula]) -> Mistake | None:
    """What would put this quantity's term in place of the right one."""
    formula, dw, db = formulas[quantity], formulas.get("dw"), formulas.get("db")
    if formula.reading.is_root:
        return None
    if text := BROADCAST_TERMS.get(quantity, {}).get(formula.term):
        return "broadcast", text
    if quantity == "cost" and formula.term in UNSQUARED_TERMS:
        return "unsquared-cost", f"the cost sums {UNSQUARED_TERMS[formula.term]} errors"
    if dw and db and (dw.term, db.term) == (RIGHT_TERMS["db"], RIGHT_TERMS["dw"]):
        return "swapped", "dw and db have changed places"
    if quantity == "db" and dw and has_right_term("dw", dw):
        if not formula.parts:
            return "intercept-update", "db is always 0, so b is never stepped"
        if formula.term == RIGHT_TERMS["dw"]:
            return "intercept-update", "b takes a weight's derivative"
    return None


def wrong_terms(formulas: dict[str, Formula]) -> Iterator[str]:
    """The quantities that sum something else than they should, in a way that has no name."""
    for quantity, formula in formulas.items():
        if not (has_right_term(quantity, formula) or mistake_in_term(quantity, formulas)):
            yield quantity


def is_broadcast(formulas: dict[str, Formula]) -> bool:
    """Then a stray factor of m is a part of that mistake."""
    return any(f.term in BROADCAST_TERMS.get(quantity, {}) for quantity, f in formulas.items())


def is_db_doubled(formulas: dict[str, Formula], right: dict[str, Formula]) -> bool:
    dw, db = formulas.get("dw"), formulas.get("db")
    if not (dw and db and has_right_term("dw", dw) and has_right_term("db", db)):
        return False
    return db.parts != right["db"].parts and db.parts == dw.times(2).with_term(db.term).parts


def as_intended(part: Part, formula: Formula) -> Part:
    """A mean of the rows that were used is no second mistake, beside leaving one out."""
    if formula.reading.rows in SOME_ROWS and part.law.divisor == "m - 1":
        return part._replace(law=part.law._replace(divisor="m"))
    return part


def factor_mistakes(formulas: dict[str, Formula]) -> Iterator[Mistake]:
    """Only the right term has a right factor to depart from."""
    reversed_signs = []
    for quantity, formula in formulas.items():
        if not has_right_term(quantity, formula):
            continue
        part = as_intended(formula.parts[0], formula)
        if part.coefficient < 0 and quantity in ONE_SIGN:
            reversed_signs.append(ONE_SIGN[quantity])
        if is_broadcast(formulas):
            continue
        is_usual = convention_with(quantity, abs(part.coefficient), Law("m"))
        if is_usual and part.law.divisor in WRONG_DIVISORS:
            yield "wrong-divisor", WRONG_DIVISORS[part.law.divisor]
        if divisor := fixed_divisor(quantity, part):
            yield "wrong-divisor", f"it divides by {divisor}, whatever m is"
    if reversed_signs:
        yield "wrong-sign", reversed_signs[0] if len(reversed_signs) == 1 else EVERY_SIGN


def fixed_divisor(quantity: str, part: Part) -> int | None:
    size = abs(part.coefficient)
    if part.law != Law("1") or convention_with(quantity, size, part.law):
        return None
    divisor = round(1 / size)
    return divisor if divisor > 1 and math.isclose(divisor * size, 1, rel_tol=1e-15) else None


def convention_followed(formulas: dict[str, Formula], right: dict[str, Formula]) -> str | None:
    """The convention whose factor every term has, if one of them is the right term."""
    if is_db_doubled(formulas, right):
        formulas = {"dw": formulas["dw"]}
    if is_broadcast(formulas) or not any(has_right_term(*entry) for entry in formulas.items()):
        return None
    conventions = set()
    for quantity, formula in formulas.items():
        for part in formula.parts:
            coefficient, law, _ = as_intended(part, formula)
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
        yield "intercept-update", "db counts once for each weight"

"""A formula for one feature: a short sum of terms, each a Python expression."""

from dataclasses import dataclass, replace
from functools import cache
from types import CodeType
from typing import Any, NamedTuple

from ....mse import Convention, factor
from ...settings import Declaration

Variables = dict[str, Any]

# What each operation computes. A step's dw and db are its move divided by −α.
QUANTITIES = {
    "predict": ("predict",),
    "cost": ("cost",),
    "gradient": ("dw", "db"),
    "descend": ("dw", "db"),
}
RIGHT_TERMS = {
    "predict": "w*x + b",
    "cost": "(w*x + b - y)**2",
    "dw": "(w*x + b - y)*x",
    "db": "w*x + b - y",
}
# Terms that are tried as they stand, because no sum of products of w, b, x and y equals them. Those
# with a mean come from broadcasting, or from squaring a whole sum.
OTHER_TERMS = [
    "abs(w*x + b - y)",
    "(w*x + b - y_mean)**2 + (y - y_mean)**2",
    "(w*x + b - y_mean)*x",
    "(w*x_mean + b - y)*x",
    "(w*x_mean + b - y_mean)*x",
    "(w*x_mean + b - y_mean)**2",
]
MEANS = {"x_mean": "sum(x for x, y in rows) / m", "y_mean": "sum(y for x, y in rows) / m"}

ALL_ROWS = "rows"
NO_SUM = ""  # a prediction is about one row
SOME_ROWS = {
    "rows[1:]": ("the first row is left out", slice(1, None)),
    "rows[:-1]": ("the last row is left out", slice(-1)),
    "rows[1:-1]": ("the first and last rows are left out", slice(1, -1)),
    "rows[-1:]": ("only the last row counts", slice(-1, None)),
    "rows[:1]": ("only the first row counts", slice(1)),
}


class Law(NamedTuple):
    """How a coefficient depends on m and α."""

    divisor: str
    alpha_power: int = 0

    def at(self, m: int, alpha: float) -> float:
        return alpha**self.alpha_power / evaluate(self.divisor, {"m": m})


class Part(NamedTuple):
    coefficient: float
    law: Law
    term: str


class Reading(NamedTuple):
    """How to evaluate the terms: over which rows, and at the old or the updated parameters."""

    rows: str = ALL_ROWS
    sees_new: str = ""  # "w" or "b", if that parameter has already moved
    is_root: bool = False  # the quantity is the square root of the sum


@dataclass(frozen=True)
class Formula:
    parts: tuple[Part, ...]
    reading: Reading

    @property
    def term(self) -> str:
        """Its only term, if it has just one."""
        return self.parts[0].term if len(self.parts) == 1 else ""

    def value(self, variables: Variables) -> float:
        m, alpha = variables["m"], variables["alpha"]
        return sum(
            coefficient * law.at(m, alpha) * evaluate(summed(term, self.reading.rows), variables)
            for coefficient, law, term in self.parts
        )

    def on_sizes(self) -> Formula:
        """The formula with every minus made a plus, for bounding its rounding error."""
        parts = (
            Part(coefficient=abs(coefficient), law=law, term=term.replace(" - ", " + "))
            for coefficient, law, term in self.parts
        )
        return replace(self, parts=tuple(parts))


def summed(term: str, rows: str) -> str:
    return f"sum({term} for x, y in {rows})" if rows else f"({term})"


@cache
def compiled(expression: str) -> CodeType:
    return compile(expression, "<formula>", "eval")


def evaluate(expression: str, variables: Variables) -> float:
    """eval is safe here: expressions hold only our own terms and numbers, never a reply's text."""
    value: float = eval(compiled(expression), variables)
    return value


def variables_for(rows: list[tuple[float, float]], w: float, b: float, alpha: float) -> Variables:
    """The variables for `evaluate`. x is the first row's, which a prediction uses."""
    variables = {"rows": rows, "m": len(rows), "w": w, "b": b, "alpha": alpha, "x": rows[0][0]}
    return variables | {name: evaluate(mean, variables) for name, mean in MEANS.items()}


def right_part(quantity: str, convention: Convention) -> Part:
    if quantity == "predict":
        return Part(coefficient=1.0, law=Law("1"), term=RIGHT_TERMS[quantity])
    c_of_one_row, c_of_two = (factor(convention, m).round() for m in (1, 2))
    return Part(
        coefficient=c_of_one_row if quantity == "cost" else 2 * c_of_one_row,
        law=Law("1" if c_of_one_row == c_of_two else "m"),
        term=RIGHT_TERMS[quantity],
    )


def right_formulas(operation: str, declared: Declaration) -> dict[str, Formula]:
    formulas = {}
    for quantity in QUANTITIES.get(operation, ()):
        reading = Reading(rows=NO_SUM if quantity == "predict" else ALL_ROWS)
        if (operation, quantity, declared.update) == ("descend", "db", "sequential"):
            reading = Reading(sees_new="w")
        part = right_part(quantity, declared.convention_of(operation))
        formulas[quantity] = Formula(parts=(part,), reading=reading)
    return formulas

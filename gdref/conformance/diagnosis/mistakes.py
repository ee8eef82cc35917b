"""The mistakes that have names, with the most serious first.

Each row has the advice for a mistake, and the forms that the mistake can take. A form has the
report's sentence, and the hooks that make the routine in textbook.py commit it. Add a row only for
a mistake seen in real code, and list its id in docs/check-reference.md.
"""

from typing import Any

from .formulas.formula import SOME_ROWS
from .textbook import ONE_AT_A_TIME, Order


class Form:
    def __init__(self, text: str, **hooks: Any) -> None:
        self.text, self.hooks = text, hooks


class Mistake:
    def __init__(self, advice: str, *forms: Form) -> None:
        self.advice, self.forms = advice, forms


WEIGHTS, INTERCEPT = slice(-1), slice(-1, None)
INTERCEPT_FIRST: Order = lambda n: [[n], *ONE_AT_A_TIME(n - 1)]
WEIGHTS_IN_TURN: Order = lambda n: [[0, n], *ONE_AT_A_TIME(n - 1)[1:]]

EVERY_Y = "every y is subtracted from every prediction, as when shapes (m, 1) and (m,) are mixed"
EVERY_X = "every error is multiplied by every x, as when shapes (m, 1) and (m,) are mixed"
IN_THE_LOOP = "the division by m is inside the loop over rows"
NO_COPY = (
    "from the second step on, it updates one parameter at a time. This happens if you write"
    " `theta = temp` in place of `theta = temp.copy()`"
)

OF_SUBSTANCE = {
    "wrong-sign": Mistake(
        "With error = f(x) - y, subtract alpha times the derivative.",
        Form("every sign is reversed", slopes=lambda d: [-slope for slope in d]),
        Form("the weights' sign is reversed", slopes=lambda d: [-dw for dw in d[:-1]] + d[-1:]),
        Form("the intercept's sign is reversed", slopes=lambda d: [*d[:-1], -d[-1]]),
    ),
    "swapped": Mistake(
        "Use dw for the weights and db for b, and return the weights' result first.",
        Form("it returns b's result first", returned=lambda numbers: [numbers[-1], *numbers[:-1]]),
        Form("dw and db have changed places", slopes=lambda d: [d[-1] for _ in d[:-1]] + d[:1]),
    ),
    "broadcast": Mistake(
        "Give the predictions, y and each feature the same shape.",
        Form(EVERY_Y, crossed="y"),
        Form(EVERY_Y, crossed="f"),
        Form(EVERY_X, crossed="x"),
        Form(EVERY_X, crossed="x", affected=WEIGHTS),
    ),
    "wrong-axis": Mistake(
        "Scale each column by the numbers of that column alone. In NumPy, give axis=0.",
        Form("it scales the whole table as one column", axis="table"),
        Form("it scales each row, not each column", axis="row"),
    ),
    "missing-root": Mistake(
        "Divide by the standard deviation, which is the square root of the variance.",
        Form("it divides by the variance", root=1),
    ),
    "unsquared-cost": Mistake(
        "Square each error before summing.",
        Form("the cost sums absolute errors", loss=abs),
        Form("the cost sums signed errors", loss=lambda error: error),
        Form("the cost sums signed errors", loss=lambda error: -error),
    ),
    "intercept-update": Mistake(
        "Step b once, by alpha times db, which sums the errors f(x) - y.",
        Form("db is always 0, so b is never updated", slopes=lambda d: [*d[:-1], 0.0]),
        Form("db is doubled, as when b is updated twice", slopes=lambda d: [*d[:-1], 2 * d[-1]]),
        Form("b takes a weight's derivative", slopes=lambda d: [*d[:-1], d[0]]),
        Form("db is added once for each weight", slopes=lambda d: [*d[:-1], len(d[:-1]) * d[-1]]),
    ),
    "early-return": Mistake(
        "Is `return` indented into the loop over steps? It belongs after that loop.",
        Form("it takes only one step", steps=lambda steps: 1),
    ),
    "division-in-loop": Mistake(
        "Divide once, after the loop over rows.",
        Form(IN_THE_LOOP, in_loop=1),
        Form(IN_THE_LOOP, in_loop=2),  # with the cost's 2*m
        Form(IN_THE_LOOP, in_loop=1 / 2),  # with the gradient's 2/m
    ),
    "stale-gradient": Mistake(
        "Compute the gradient inside the loop, from the current parameters.",
        Form("every step uses the first gradient", is_stale=True),
    ),
    "accumulator-not-reset": Mistake(
        "Set the sums to zero at the start of each step.",
        Form("sums carry over from step to step", carried=lambda m: 1),
        Form("sums carry over from step to step", carried=lambda m: 1 / m),  # divided in place
        Form("sums carry over from step to step", carried=lambda m: 2 / m),
    ),
    "per-row-update": Mistake(
        "Sum over all rows first, then update once.",
        Form("the update is inside the loop over rows", by_rows="alone"),
        Form("the update is inside the loop over rows", by_rows="summed"),
    ),
    "skipped-row": Mistake(
        "Check the bounds of the loop over rows, and that it adds to the sums.",
        *(Form(text, rows=rows) for text, rows in SOME_ROWS.values()),
    ),
    "sequential-update": Mistake(
        "Compute every derivative from the old parameters, then update them all.",
        Form("db is computed after w has been updated", order=lambda n: [[*range(n)], [n]]),
        Form("dw is computed after b has been updated", order=lambda n: [[n], [*range(n)]]),
        Form("each parameter sees the new values of those before it", order=ONE_AT_A_TIME),
        Form("b moves first, then each weight sees the new values", order=INTERCEPT_FIRST),
        Form("each weight sees the new values of those before it", order=WEIGHTS_IN_TURN),
        Form(NO_COPY, order=ONE_AT_A_TIME, ordered_from=1),
        Form(NO_COPY, order=INTERCEPT_FIRST, ordered_from=1),
        Form(NO_COPY, order=WEIGHTS_IN_TURN, ordered_from=1),
    ),
    "step-count": Mistake(
        "Check the bounds of the loop over steps.",
        Form("it takes one step too many", steps=lambda steps: steps + 1),
        Form("it takes one step too few", steps=lambda steps: steps - 1),
    ),
}
OF_FACTOR = {
    "wrong-divisor": Mistake(
        "Divide once by m, the number of rows that the function is given.",
        Form("it does not divide by m", divisor=lambda case: 1),
        Form("it divides by m - 1", divisor=lambda case: case.m - 1),
        Form("it divides by m + 1", divisor=lambda case: case.m + 1),
        Form("it divides by m twice", divisor=lambda case: case.m**2),
        Form("it multiplies by m: 1/2*m is not 1/(2*m)", divisor=lambda case: 1 / case.m),
        Form("it divides by the number of features", divisor=lambda case: case.n),
        Form("it divides by the number of parameters", divisor=lambda case: case.n + 1),
    ),
    # These have no forms. They are reported when the answers match under another convention or
    # ddof.
    "cost-gradient-mismatch": Mistake("With 1/(2*m) in the cost, the gradient should have 1/m."),
    "other-convention": Mistake("Change the factor, or declare the convention."),
    "sample-deviation": Mistake("Change the divisor, or declare it with --ddof."),
}
MISTAKES = OF_SUBSTANCE | OF_FACTOR
ADVICE = {name: mistake.advice for name, mistake in MISTAKES.items()}

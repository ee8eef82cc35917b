"""The further claims that a port must satisfy under `--exact`."""

from collections.abc import Sequence
from dataclasses import replace

from ..case import Case
from ..cases.exact import exact_vectors
from ..cases.published import FORMULA_CLAUSES, published
from ..cases.random import Drawn, general, short_runs, solvable, varied
from ..cases.shaped import shaped
from ..expected.answers import expected
from ..expected.comparison import Subject, matches_formula, require_same_bits
from ..protocol import BASIC_OPERATIONS, SCALERS
from ..settings import Declaration
from .basic import THE_RUN
from .claim import TABLES_DRAWN, Claim, FromTable, Holds, cases_in

TO_WITHIN_ROUNDING = [*FORMULA_CLAUSES.values(), *THE_RUN]
BITS = [*TO_WITHIN_ROUNDING, "ROUND-1"]


def has_reference_bits(subject: Subject, case: Case) -> None:
    require_same_bits(
        case, case.labels(), subject.ask(case), expected(case, subject.declared).values
    )


def exactly(
    clause: str,
    title: str,
    operations: Sequence[str],
    random: FromTable | None = None,
    after: Sequence[str] = (),
    holds: Holds = has_reference_bits,
) -> Claim:
    """The claim that the answers are the reference's, on the clause's cases in cases/exact.py."""
    return Claim(
        clause,
        title,
        operations,
        flag="exact",
        after=after,
        first=[cases_in(exact_vectors, clause)],
        random=random,
        examples=TABLES_DRAWN,
        holds=holds,
    )


def any_valid(drawn: Drawn, declared: Declaration, operation: str) -> Case | None:
    if operation == "least_squares":
        return solvable(drawn, declared, operation)
    return (varied if operation in SCALERS else short_runs)(drawn, declared, operation)


factor = exactly(
    "COST-2", "the cost's factor is the declared convention's", ["cost"], after=["COST-1"]
)
rounded_once = replace(
    exactly(
        "ROUND-1",
        "each result is computed exactly and rounded once, with no fused multiply-add in a step",
        list(BASIC_OPERATIONS),
        any_valid,
        after=TO_WITHIN_ROUNDING,
    ),
    last=[cases_in(published), shaped],
)


@Claim(
    "ROUND-2",
    "the order of the rows changes no bit",
    ["cost", "gradient", "descend", "least_squares"],
    flag="exact",
    after=BITS,
    random=any_valid,
)
def rows_may_be_reversed(subject: Subject, case: Case) -> None:
    backwards = replace(case, xs=case.xs[::-1], ys=case.ys[::-1])
    require_same_bits(backwards, case.labels(), subject.ask(backwards), subject.ask(case))


@Claim(
    "ROUND-3",
    "descend gives the same bits as a loop that calls gradient",
    ["descend"],
    also_needs=["gradient"],
    flag="exact",
    after=BITS,
    is_about_descent=True,
    random=short_runs,
)
def run_follows_own_gradient(subject: Subject, case: Case) -> None:
    point = case.point
    for _ in range(case.steps):
        slopes, _ = subject.answer(replace(case.at(point), operation="gradient"))
        point = [value - case.alpha * slope for value, slope in zip(point, slopes)]
    require_same_bits(case, case.labels(), subject.ask(case), point)


constant_tenth = exactly(
    "SCALE-4", "a constant column scales to zeros", SCALERS, after=TO_WITHIN_ROUNDING
)
dependence = exactly(
    "LSQ-2",
    "a column that depends linearly on earlier ones, up to rounding, gets weight 0",
    ["least_squares", "dependent_columns"],
    after=BITS,
)
intercept = exactly("LSQ-3", "the best b is the mean of y - w.x", ["best_intercept"], general)
r_squared = exactly(
    "LSQ-4", "r_squared is computed from the rounded w and b", ["r_squared"], solvable
)
refusal = exactly(
    "ROUND-4", "it refuses a line that floats cannot represent accurately", ["precision_lost"]
)
fit = exactly("FIT-1", "fit gives the closed form's line", ["fit"], solvable)
limit = exactly(
    "RATE-1",
    "the limit of alpha is 2 over the largest eigenvalue",
    ["max_learning_rate"],
    holds=matches_formula,
)
condition = exactly(
    "SCALE-6",
    "the condition number is the largest eigenvalue over the smallest",
    ["condition_number"],
    holds=matches_formula,
)
unscaling = exactly(
    "SCALE-5",
    "scaling can be undone, for the data and for a fitted line",
    [f"{scaler}_{method}" for scaler in SCALERS for method in ("inverse", "unscale")],
    varied,
)
sweep = exactly("SEQ-1", "one sweep is the sequential update", ["sequential_step"], general)
bad_input = exactly("INPUT-1", "input that is not valid is an error", ["invalid_input"])


def ends_at_the_same_step(subject: Subject, case: Case) -> None:
    """Compare w, b and the number of steps. STOP-2 tests the cost and the status."""
    columns = case.labels(), subject.ask(case), expected(case, subject.declared).values
    rows = [row for row in zip(*columns) if not row[0].startswith(("cost", "status"))]
    require_same_bits(case, *zip(*rows))


end_of_run = exactly(
    "STOP-1",
    "a run ends after all its steps, or after a step smaller than min_step",
    ["descend_status"],
    after=BITS,
    holds=ends_at_the_same_step,
)
overflow = exactly(
    "STOP-3",
    "a diverging run returns its last finite parameters",
    ["descend_status"],
    after=BITS,
    holds=ends_at_the_same_step,
)
status = exactly(
    "STOP-2",
    "the status and the cost are those of the parameters returned",
    ["descend_status"],
    after=[*BITS, "STOP-1", "STOP-3"],
)

"""The fixed cases for `--exact`: rounding ties, both sides of each threshold, extra operations."""

import math
from collections.abc import Iterator
from dataclasses import replace

from ..case import Case, on_data
from ..expected.answers import rate_limit
from ..expected.bounds import along_axis
from ..protocol import MOST_STEPS, SCALERS
from ..settings import Declaration
from .hard import CELSIUS, hard_cases
from .published import TABLES, Vector
from .tables import as_run, made_up

Named = Iterator[tuple[str, Case]]
SOME_TABLES = ("uncentred", "negative-one-feature", "negative", "three-features")
HALF_A_BIT = 2.0**-53  # half of the last bit of a number between 1 and 2
RUN_DATA = {"level": ([-1.0, 1.0], [1.0, 5.0]), "tilted": ([1.0, 2.0, 3.0], [4.9, 7.2, 8.8])}


def on_tables(operation: str, declared: Declaration) -> Named:
    unlimited = replace(declared, max_features=None)
    for name in SOME_TABLES:
        yield name, as_run(made_up(operation, TABLES[name], unlimited), declared, steps=1)


def column(values: list[float]) -> list[list[float]]:
    return [[float(value)] for value in values]


def factors() -> Named:
    for m in 1, 2, 3, 7:
        yield f"{m}-errors-of-1", on_data("cost", column([1] * m), [1.0] * m)


def roundings() -> Named:
    for title, case in hard_cases():
        if title not in ("dependent columns", "a constant 0.1"):  # tested by LSQ-2 and SCALE-4
            yield title.lower().replace(" ", "-"), case
    for name, x, w, b in [
        ("tie-down-to-even", 1.0, 1.0, HALF_A_BIT),
        ("tie-up-to-even", 1.0, 1 + 2 * HALF_A_BIT, HALF_A_BIT),
        ("just-past-a-tie", 1 + 2 * HALF_A_BIT, HALF_A_BIT, 1.0),
        ("cancellation", 0.1, 10.0, -1.0),
        ("plain-zero", 0.0, -1.0, -0.0),
        ("subnormal", 3e-160, 7e-160, 0.0),
        ("back-in-range", 1e154, 2e154, -1e308),
        ("past-the-range", 1e200, 1e200, 0.0),
    ]:
        yield name, Case("predict", xs=[[x]], ys=[0.0], w=[w], b=b)


def dependent_columns(operation: str) -> Named:
    ys = [0.0, *CELSIUS[:-1]]
    yield "constant", on_data(operation, column([0.1] * len(ys)), ys)
    yield "copy", on_data(operation, [[c, c] for c in CELSIUS], ys)
    yield "fahrenheit", on_data(operation, [[c, c * 1.8 + 32] for c in CELSIUS], ys)
    one_hot = [along_axis(i % 3, 1.0, size=3) for i in range(len(ys))]
    yield "one-hot", on_data(operation, one_hot, ys)
    yield "too-few-rows", on_data(operation, [[1.5, 2.5], [4.5, 0.5]], ys[:2])
    # The second column differs slightly from the first, by amounts on both sides of LSQ-2's
    # threshold, τ·√2 = 2^-46.5. y equals the second column, so the weights stay small either way.
    for bits in 12, 30, 45, 48:
        wobbled = [c * (1 + (-1) ** i * 2.0**-bits) for i, c in enumerate(CELSIUS)]
        xs = [[c, other] for c, other in zip(CELSIUS, wobbled)]
        yield f"wobble-of-{bits}-bits", on_data(operation, xs, wobbled)


def r_squared(declared: Declaration) -> Named:
    yield from on_tables("r_squared", declared)
    yield "constant-y", on_data("r_squared", column([1, 2, 4]), [0.1] * 3)


def lost_precision() -> Named:
    """Five points, moved further and further from 0, until no float can hold the intercept."""
    ys = [1.0, 2.2, 2.9, 4.1, 5.3]
    for power in 0, 13, 14, 15:
        for leading in 1, 3:
            xs = column([leading * 10**power + i for i in range(5)])
            yield f"offset-of-{leading}e{power}", on_data("precision_lost", xs, ys)
    yield "overflow", on_data("precision_lost", column([1e-200, 2e-200]), [1e200, 3e200])


def run_of(
    declared: Declaration, name: str, share: float, steps: int, min_step: float = 0.0
) -> Case:
    """α is `share` of its limit. On "level" data, a step scales errors by 1 − 2·share."""
    xs, ys = RUN_DATA[name]
    case = replace(on_data("descend_status", column(xs), ys), steps=steps, min_step=min_step)
    return replace(case, alpha=float(f"{share * rate_limit(case, declared):.3g}"))


def ends_of_runs(declared: Declaration) -> Named:
    yield "every-step", run_of(declared, "tilted", 0.5, steps=9)
    yield "small-step", run_of(declared, "tilted", 0.5, steps=500, min_step=0.01)
    yield "no-step-small", run_of(declared, "tilted", 0.5, steps=4, min_step=1e-9)
    # b moves by 1.5, 0.75, 0.375 and so on. A move equal to min_step must not stop the run.
    yield "move-of-min-step", run_of(declared, "level", 0.25, steps=9, min_step=0.375)


def statuses(declared: Declaration) -> Named:
    yield from ends_of_runs(declared)
    for steps in range(19, 23):  # the errors halve, and pass STOP-2's threshold in the 21st step
        yield f"{steps}-halvings", run_of(declared, "level", 0.25, steps)
    yield "converged-and-small", run_of(declared, "level", 0.25, steps=99, min_step=1e-9)
    yield "tiny-alpha", run_of(declared, "tilted", 1e-9, steps=99, min_step=1e-6)
    for name in "level", "tilted":
        yield f"{name}-below-the-limit", run_of(declared, name, 0.99, steps=5)
        yield f"{name}-above-the-limit", run_of(declared, name, 1.01, steps=5)
    yield "unstable-and-small", run_of(declared, "level", 1.5, steps=5, min_step=1e3)
    yield from overflows(declared)


def overflows(declared: Declaration) -> Named:
    yield "overflow", run_of(declared, "level", 3, MOST_STEPS)
    yield "quick-overflow", run_of(declared, "tilted", 1e100, steps=9)


def bad_inputs(declared: Declaration) -> Named:
    good = as_run(made_up("invalid_input", TABLES["uncentred"], declared), declared, steps=1)
    yield "valid", good
    yield "zero-alpha", replace(good, alpha=0.0)
    yield "negative-alpha", replace(good, alpha=-good.alpha)
    yield "nan-in-xs", replace(good, xs=[[math.nan], *good.xs[1:]])
    yield "infinity-in-ys", replace(good, ys=[*good.ys[:-1], math.inf])
    yield "nan-for-b", replace(good, b=math.nan)


def exact_vectors(declared: Declaration) -> Iterator[Vector]:
    tenths = column([0.1] * 3)
    groups: list[tuple[str, Named]] = [
        ("COST-2", factors()),
        ("ROUND-1", roundings()),
        ("SCALE-4", (("constant-0.1", on_data(scaler, tenths)) for scaler in SCALERS)),
        ("LSQ-2", dependent_columns("least_squares")),
        ("LSQ-2", dependent_columns("dependent_columns")),
        ("LSQ-3", on_tables("best_intercept", declared)),
        ("LSQ-4", r_squared(declared)),
        ("ROUND-4", lost_precision()),
        ("FIT-1", on_tables("fit", declared)),
        ("RATE-1", on_tables("max_learning_rate", declared)),
        ("SCALE-6", on_tables("condition_number", declared)),
        ("SCALE-6", iter([("constant", on_data("condition_number", tenths))])),
        ("SEQ-1", on_tables("sequential_step", declared)),
        ("STOP-1", ends_of_runs(declared)),
        ("STOP-2", statuses(declared)),
        ("STOP-3", overflows(declared)),
        ("INPUT-1", bad_inputs(declared)),
    ]
    for scaler in SCALERS:
        groups.append(("SCALE-5", on_tables(f"{scaler}_inverse", declared)))
        groups.append(("SCALE-5", on_tables(f"{scaler}_unscale", declared)))
    for clause, cases in groups:
        for name, case in cases:
            if declared.takes(case.n):
                yield Vector(id=f"{clause}/{case.operation}/{name}", clause=clause, case=case)

"""gdref's answers to the operations that only `--exact` asks for."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

from ..closed_form import best_intercept, least_squares
from ..curvature import condition_number, max_learning_rate
from ..descent import descend
from ..errors import InvalidInput, PrecisionLost
from ..fitting import fit
from ..scaling import Scaler, mean_normalization, min_max, z_score
from ..update import sequential_step
from .adapter_host import SCALERS, STATUSES, flattened
from .cases import Case
from .declaration import Declaration

# The specification leaves the last digits of an eigenvalue open. All else is to the bit.
RELATIVE_ERRORS = {"max_learning_rate": 1e-9, "condition_number": 1e-9}


def scaler_named(name: str, case: Case, declared: Declaration) -> Scaler:
    if name == "z_score":
        return z_score(case.xs, ddof=declared.ddof)
    return min_max(case.xs) if name == "min_max" else mean_normalization(case.xs)


def inverse(name: str, case: Case, declared: Declaration) -> list[float]:
    return flattened(scaler_named(name, case, declared).inverse_transform(case.xs))


def unscale(name: str, case: Case, declared: Declaration) -> list[float]:
    return flattened(scaler_named(name, case, declared).unscale(case.w, case.b))


def descend_status(case: Case, declared: Declaration) -> list[float]:
    run = descend(**case.arguments(), convention=declared.convention, update=declared.update)
    return [*run.w, run.b, run.cost, run.steps, STATUSES.index(run.status)]


def one_sweep(case: Case, declared: Declaration) -> list[float]:
    return flattened(sequential_step(**case.arguments(), convention=declared.convention))


def dependent_columns(case: Case, declared: Declaration) -> list[float]:
    dependent = least_squares(case.xs, [0] * case.m).dependent
    return [1 if j in dependent else 0 for j in range(case.n)]


def r_squared(case: Case, declared: Declaration) -> list[float]:
    value = least_squares(case.xs, case.ys).r_squared
    return [math.nan if value is None else value]


def fitted(case: Case, declared: Declaration) -> list[float]:
    line = fit(case.xs, case.ys)
    return [*line.w, line.b]


def raises(error: type[Exception], call: Callable[..., object], case: Case) -> list[float]:
    try:
        call(**case.arguments())
    except error:
        return [1]
    return [0]


ANSWERS: dict[str, Callable[[Case, Declaration], list[float]]] = {
    "descend_status": descend_status,
    "sequential_step": one_sweep,
    "dependent_columns": dependent_columns,
    "r_squared": r_squared,
    "fit": fitted,
    "precision_lost": lambda case, _: raises(PrecisionLost, least_squares, case),
    "invalid_input": lambda case, _: raises(InvalidInput, descend, case),
    "best_intercept": lambda case, _: [best_intercept(case.xs, case.ys, case.w)],
    "condition_number": lambda case, _: [condition_number(case.xs)],
    "max_learning_rate": lambda case, declared: [
        max_learning_rate(case.xs, convention=declared.convention)
    ],
    **{f"{name}_inverse": partial(inverse, name) for name in SCALERS},
    **{f"{name}_unscale": partial(unscale, name) for name in SCALERS},
}

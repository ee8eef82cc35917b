"""How good a line is, from the moments alone: the same bits, with no rows. [ROUND-3]"""

from math import isfinite

from ._gram import Gram
from ._portable import INF
from ._slopes import slopes_of
from ._types import Callable, Optional, Theta, Union
from .exact import Ratio, Vector, from_floats
from .mse import Convention, factor
from .records import Fit, Solution, Update

ALLOWED_MOVE = Ratio(1, 100**2)  # 1% of y's standard deviation, squared


def cost_at(data: Gram, theta: Theta, convention: Convention = "half_mse") -> float:
    """J = c · Σ e²"""
    if not all(map(isfinite, theta)):
        return INF
    return (factor(convention, data.m) * data.squared_errors(from_floats(theta))).round()


def derivative_of(
    data: Gram, convention: Convention, update: Update
) -> Callable[[Theta, int], float]:
    """The function from θ and j to ∂J/∂θⱼ, which is entry j of 2c · (XᵀX·θ − Xᵀy)."""
    return slopes_of(data, 2 * factor(convention, data.m), is_shared=update == "simultaneous")


def r_squared_at(data: Gram, theta: Theta, intercept: bool = True) -> Optional[float]:
    """R² = 1 − Σ e² / Σ (y − ȳ)², with 0 for ȳ if the line has no intercept. [LSQ-4]"""
    if not all(map(isfinite, theta)):
        return -INF
    total = data.centered(data.y, data.y) if intercept else data.dot(data.y, data.y)
    if not total:
        return None
    return (Ratio(1) - data.squared_errors(from_floats(theta)) / total).round()


def check_floats_hold(line: Union[Solution, Fit], exact: Vector, data: Gram) -> None:
    """Refuse a line if rounding its exact θ has moved the predictions too far. [ROUND-4]"""
    theta = line.w + [line.b]
    if all(map(isfinite, theta)):
        moved = data.squared_length(from_floats(theta) - exact)
        if moved <= ALLOWED_MOVE * data.variation() or moved <= data.rounding_of_y():
            return
    from ._precision import precision_lost  # seldom needed, so a board keeps its heap until now

    raise precision_lost(line, exact, data)

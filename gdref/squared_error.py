"""The cost, derivatives and R² of a line, from the moments and without the rows. [ROUND-3]"""

from math import isfinite

from ._gram import Gram
from ._portable import INF
from ._slopes import in_floats
from ._types import Callable, Optional, Theta, Union
from .derivatives import slope_from_sums
from .exact import Ratio, Vector, from_floats
from .mse import Convention, J_from_sums, factor
from .records import Fit, Solution, Update

ALLOWED_MOVE = Ratio(1, 100**2)  # 1% of y's standard deviation, squared


def exact_cost(data: Gram, theta: Vector, convention: Convention = "sse") -> Ratio:
    """J, which by default is Σ e² itself."""
    weights, xy, yy, unit = data.whole_sums(theta)
    return J_from_sums(data.sums, xy, yy, weights, factor(convention, data.m)) * unit * unit


def cost_at(data: Gram, theta: Theta, convention: Convention = "half_mse") -> float:
    if not all(map(isfinite, theta)):
        return INF
    return exact_cost(data, from_floats(theta), convention).round()


def one_move_gains(data: Gram, theta: Vector, margin: Ratio) -> bool:
    """Whether moving some parameter j alone lowers Σ e² by more than the margin."""
    weights, xy, _, unit = data.whole_sums(theta)
    for j in range(len(weights)):
        slope = unit * slope_from_sums(data.sums[j], xy[j], weights) / data.bottoms[j]
        if slope * slope > margin * data.dot(j, j):  # its best move gains (Σ e·xⱼ)² / Σ xⱼ²
            return True
    return False


def derivative_of(
    data: Gram, convention: Convention, update: Update
) -> Callable[[Theta, int], float]:
    """The function from θ and j to ∂J/∂θⱼ = 2c · Σ e·xⱼ, rounded once."""
    two_c = 2 * factor(convention, data.m)
    return in_floats(slope_from_sums, data, two_c, is_shared=update == "simultaneous")


def r_squared_at(data: Gram, theta: Theta, intercept: bool = True) -> Optional[float]:
    """R² = 1 − Σ e² / Σ (y − ȳ)², with 0 for ȳ if the line has no intercept. [LSQ-4]"""
    if not all(map(isfinite, theta)):
        return -INF
    total = data.centered(data.y, data.y) if intercept else data.dot(data.y, data.y)
    if not total:
        return None
    return (Ratio(1) - exact_cost(data, from_floats(theta)) / total).round()


def check_floats_hold(line: Union[Solution, Fit], exact: Vector, data: Gram) -> None:
    """Refuse a line if rounding its exact θ has moved the predictions too far. [ROUND-4]"""
    theta = line.w + [line.b]
    if all(map(isfinite, theta)):
        moved = data.squared_length(from_floats(theta) - exact)
        if moved <= ALLOWED_MOVE * data.variation() or moved <= data.rounding_of_y():
            return
    from ._precision import precision_lost  # imported late, to save a board's memory

    raise precision_lost(line, exact, data)

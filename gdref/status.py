"""What `converged` and `diverged` mean. The cheap tests come first. [STOP-2]"""

from ._gram import Gram
from ._portable import BITS
from ._types import Theta
from .closed_form import normal_equations
from .curvature import eigenvalues, rate_limit
from .exact import Ratio, from_float, from_floats
from .mse import Convention, factor
from .records import Update
from .squared_error import exact_cost, one_move_gains

# Predictions must be within about a millionth of y's standard deviation. Descent in narrow floats
# stalls before that, so they get 2¹⁴·ε in place of the millionth. This is the square of that share.
TOLERANCE = Ratio(1, 4 ** min(20, BITS - 15))


def has_converged(data: Gram, theta: Theta) -> bool:
    """Whether neither the closed form nor one parameter's move lowers Σ e² by TOLERANCE·V + R."""
    allowed = TOLERANCE * data.variation() + data.rounding_of_y()
    exact = from_floats(theta)
    if one_move_gains(data, exact, allowed):
        return False
    squared_errors = exact_cost(data, exact)
    if squared_errors <= allowed:
        return True
    equations, _ = normal_equations(data)  # `minimum` would overflow a thread's stack on rp2
    return squared_errors - exact_cost(data, equations.solve()) <= allowed


def is_unstable(data: Gram, alpha: float, convention: Convention, update: Update) -> bool:
    """Whether α is at or past the update's limit. [RATE-1] [SEQ-2]"""
    c = factor(convention, data.m)

    def is_past_limit_of(eigenvalue: Ratio) -> bool:
        return alpha >= rate_limit(c, eigenvalue)

    # λmax lies between the largest entry on the diagonal and their sum, the trace.
    is_past_diagonal = is_past_limit_of(max(data.dot(j, j) for j in range(data.y)))
    if update == "simultaneous":
        return is_past_diagonal or (
            is_past_limit_of(data.trace()) and is_past_limit_of(eigenvalues(data)[1])
        )
    if not is_past_diagonal:
        return False
    from ._sweep import sweep_grows  # imported late, to save a board's memory

    return sweep_grows(data, from_float(alpha) * 2 * c)

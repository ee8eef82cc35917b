"""Linear regression by gradient descent: compute exactly, round once.

gdref is a reference implementation: to read as a specification, to copy into places with no
packages, and to check other code against. Use `fit` or `least_squares` to get a line, `predict` to
apply it, and `descend` to run the textbook algorithm with your own settings.

    >>> line = fit([1, 2, 3], [5, 7, 9])
    >>> predict([10], line.w, line.b)
    [23.0]

Read the formulas in this order: hypothesis, mse, derivatives, update, descent, closed_form,
scaling. `exact` and the modules that start with an underscore are helpers.
"""

from ._portable import FULL_PYTHON, TYPE_CHECKING

__version__ = "0.4.0"
__all__ = [
    "Descent",
    "Fit",
    "GdrefError",
    "InvalidInput",
    "Moments",
    "NotConverged",
    "PrecisionLost",
    "Scaler",
    "Search",
    "Solution",
    "Step",
    "Visit",
    "best_intercept",
    "condition_number",
    "cost",
    "descend",
    "fit",
    "gradient",
    "least_squares",
    "max_learning_rate",
    "mean_normalization",
    "min_max",
    "minimize",
    "predict",
    "sequential_step",
    "simultaneous_step",
    "z_score",
]

if TYPE_CHECKING or FULL_PYTHON:
    from .closed_form import best_intercept, least_squares
    from .curvature import condition_number, max_learning_rate
    from .derivatives import gradient
    from .descent import descend, minimize
    from .errors import GdrefError, InvalidInput, NotConverged, PrecisionLost
    from .fitting import fit
    from .hypothesis import predict
    from .moments import Moments
    from .mse import cost
    from .records import Descent, Fit, Search, Solution, Step, Visit
    from .scaling import Scaler, mean_normalization, min_max, z_score
    from .update import sequential_step, simultaneous_step
else:
    from gc import collect

    # To save memory, a board loads this list only until it finds the name. Each module comes after
    # the ones that it imports, because nested imports would overflow a thread's stack.
    _LOAD_ORDER = (
        "_types records errors exact _inputs _columns hypothesis mse derivatives"
        " _possible _totals _gram moments _slopes squared_error _refinement _cholesky"
        " closed_form _eigenvalues _leaps fitting curvature status update descent"
        " _scales scaling"
    )

    def __getattr__(name: str) -> object:
        if name in __all__:
            for module in _LOAD_ORDER.split():
                collect()  # free the last import's garbage first, so the heap does not fragment
                names = __import__(f"{__name__}.{module}", None, None, [name]).__dict__
                if name in names:
                    globals()[name] = names[name]
                    return names[name]
        raise AttributeError(name)

"""Linear regression by gradient descent: compute exactly, round once.

MicroPython has no `typing`, and its compiler drops `if False:` blocks. So names that only
annotations use are imported there, and those annotations are quoted.
"""

__version__ = "0.1.0"

# Each public name and its module. A module loads on first use, to spare a microcontroller's heap.
_MODULES = {
    "best_intercept": "closed_form",
    "least_squares": "closed_form",
    "condition_number": "curvature",
    "max_learning_rate": "curvature",
    "gradient": "derivatives",
    "descend": "descent",
    "minimize": "descent",
    "GdrefError": "errors",
    "InvalidInput": "errors",
    "NotConverged": "errors",
    "PrecisionLost": "errors",
    "fit": "fitting",
    "predict": "hypothesis",
    "Moments": "moments",
    "cost": "mse",
    "mean_normalization": "scaling",
    "min_max": "scaling",
    "z_score": "scaling",
    "sequential_step": "update",
    "simultaneous_step": "update",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(name)
    return getattr(__import__(__name__ + "." + _MODULES[name], None, None, __all__), name)


def __dir__() -> list[str]:
    return __all__

"""The model: f(x) = w·x + b."""

from .exact import weighted_sum
from .inputs import features, parameters

if False:  # for type checkers only
    from .exact import Vector
    from .inputs import Number, Numbers, Rows


def predict(xs: "Rows", w: "Numbers", b: "Number") -> list[float]:
    """f(x) = w₁x₁ + … + wₙxₙ + b for each row x. [MODEL-1]

    >>> predict([1, 2, 3], w=[2], b=3)
    [5.0, 7.0, 9.0]
    """
    return f(features(xs), w, b).round()


def f(x: "list[Vector]", w: "Numbers", b: "Number") -> "Vector":
    """The exact predictions, from the feature columns x."""
    *weights, intercept = parameters(w, b, len(x))
    return weighted_sum(weights, x) + intercept

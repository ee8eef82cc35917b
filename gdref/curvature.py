"""What the cost's Hessian H = 2c·XᵀX says about descent. X is the features and a column of ones."""

from ._eigenvalues import extremes
from ._gram import Gram
from ._inputs import as_rows
from ._portable import INF
from .closed_form import normal_equations
from .exact import Ratio, symmetric
from .moments import Data, Moments, gram_of
from .mse import Convention, factor

PRECISIONS = (88, 300, 1120)  # bits to try in turn; the last is enough for any κ that is a float
GOOD_BITS = 40  # the correct bits that λmin must have


def max_learning_rate(xs: Data, *, convention: Convention = "half_mse") -> float:
    """2/λmax. Below it descent converges; above it, it diverges. [RATE-1] [RATE-2] [RATE-3]

    >>> round(max_learning_rate([1, 2, 3, 4, 5], convention="half_sse"), 7)
    0.0338096
    """
    data = gram_of_features(xs)
    c = factor(convention, data.m)
    _, largest = eigenvalues(data)
    return rate_limit(c, largest)


def condition_number(xs: Data) -> float:
    """λmax/λmin. The steps that descent needs grow in proportion to it. [SCALE-6]

    >>> condition_number([-1, 1]), round(condition_number([1, 2, 3, 4, 5]), 2)
    (1.0, 69.99)
    """
    data = gram_of_features(xs)
    _, dependent = normal_equations(data)
    if dependent:
        return INF
    for bits in PRECISIONS:
        smallest, largest = eigenvalues(data, bits)
        if smallest * 2 ** (bits - GOOD_BITS) > largest * data.n**3:
            return (largest / smallest).round()
    return INF


def rate_limit(c: Ratio, eigenvalue: Ratio) -> float:
    """2/λ, where λ = 2c · an eigenvalue of XᵀX."""
    return (Ratio(2) / (2 * c * eigenvalue)).round()


def eigenvalues(data: Gram, bits: int = PRECISIONS[0]) -> tuple[Ratio, Ratio]:
    """The smallest and the largest eigenvalue of XᵀX, to within about trace · n²/2^bits."""
    unit = data.trace() / 2**bits
    triangle = [[(data.dot(i, j) / unit).floor() for j in range(i + 1)] for i in range(data.y)]
    smallest, largest = extremes(symmetric(triangle), bits, significant=bits + 1)
    return unit * smallest, unit * largest


def gram_of_features(xs: Data) -> Gram:
    if isinstance(xs, Moments):
        return gram_of(xs)
    rows = as_rows(xs)
    return gram_of(rows, [0] * len(rows))

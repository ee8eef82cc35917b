"""What the cost's Hessian H = 2c·XᵀX says about descent. X is the features and a column of ones."""

from .closed_form import independent
from .eigenvalues import extremes
from .exact import Ratio, diagonal
from .inputs import sequence
from .moments import Gram, Moments
from .mse import factor
from .portable import INF

if False:
    from .inputs import Rows


def max_learning_rate(xs: "Rows | Moments", *, convention: str = "half_mse") -> float:
    """2/λmax. Below it descent converges; above it, it diverges. [RATE-1] [RATE-2] [RATE-3]

    >>> round(max_learning_rate([1, 2, 3, 4, 5], convention="half_sse"), 7)
    0.0338096
    """
    gram = without_y(xs)
    return limit(gram, factor(convention, gram.m), extremes(gram.sums[:-1])[1])


def condition_number(xs: "Rows | Moments") -> float:
    """λmax/λmin. The steps that descent needs grow in proportion to it. [SCALE-6]

    >>> condition_number([-1, 1]), round(condition_number([1, 2, 3, 4, 5]), 2)
    (1.0, 69.99)
    """
    gram = without_y(xs)
    if not independent(gram)[1]:
        for bits in 88, 300, 1120:
            smallest, largest = extremes(gram.sums[:-1], bits)
            if smallest * (1 << bits - 40) > largest * gram.n**3:  # λmin has 40 good bits
                return (largest / smallest).rounded()
    return INF


def is_unstable(gram: Gram, c: Ratio, alpha: float, sequential: bool) -> bool:
    """Whether alpha is at or past the update's limit."""
    xtx = gram.sums[:-1]
    # The sequential limit is 2 over H's largest diagonal entry. [SEQ-2]
    # λmax lies between that entry and the trace, and those two cost no O(n³).
    return alpha >= limit(gram, c, Ratio(max(diagonal(xtx)))) or (
        not sequential
        and alpha >= limit(gram, c, Ratio(sum(diagonal(xtx))))
        and alpha >= limit(gram, c, extremes(xtx)[1])
    )


def limit(gram: Gram, c: Ratio, x: Ratio) -> float:
    """2/λ for the curvature λ = 2c·x, where x is on the scale of the moments' ints."""
    return (Ratio(gram.bottom) / (c * x)).rounded()


def without_y(xs: "Rows | Moments") -> Gram:
    if isinstance(xs, Moments):
        return Gram(xs)
    xs = sequence(xs, "xs")
    return Gram(xs, [0] * len(xs))

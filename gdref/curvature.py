"""What the cost's Hessian H = 2c·XᵀX says about descent. X is the features and a column of ones."""

from .closed_form import factorize
from .eigenvalues import extremes, grows
from .exact import Ratio, diagonal, dot
from .inputs import number, sequence
from .moments import Gram, Moments
from .mse import factor
from .portable import INF, WIDE

if False:  # for type checkers only
    from .exact import Vector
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
    if not factorize(gram)[1]:
        for bits in 88, 300, 1120:
            smallest, largest = extremes(gram.sums[:-1], bits)
            if smallest * (1 << bits - 40) > largest * gram.n**3:  # λmin has 40 good bits
                return (largest / smallest).round()
    return INF


def judge(gram: Gram, c: Ratio, x: "Vector", alpha: float, update: str) -> "str | None":
    """Whether a run that ended at x converged, diverged, or did neither. [STOP-2]

    Cheap bounds come first, and spare most runs anything that costs O(n³).
    """
    xtx = gram.sums[:-1]
    size = gram.centered(-1, -1) or gram.dot(-1, -1) or Ratio(gram.m)
    allowed = size / Ratio(1 << (40 if WIDE else 18)) + Ratio(gram.noise[-1], gram.bottom << 94)
    for j in range(gram.n + 1):
        # Moving parameter j alone would lower the squared error by (errors·xⱼ)² / xⱼ·xⱼ.
        slope = Ratio(dot(xtx[j], x.tops + [-x.bottom]), gram.bottom * x.bottom)
        if slope * slope > allowed * gram.dot(j, j):
            break
    else:
        excess = gram.squares(x) - allowed
        if excess.top <= 0 or not excess > gram.squares(factorize(gram)[0].solve()):
            return "converged"

    # λmax lies between H's largest diagonal entry and its trace.
    unstable = alpha >= limit(gram, c, Ratio(max(diagonal(xtx))))
    if update == "sequential":  # safe below that first bound, but past it there is no one limit
        unstable = unstable and grows(xtx, number(alpha, "") * c * Ratio(2, gram.bottom))  # [SEQ-2]
    elif not unstable and alpha >= limit(gram, c, Ratio(sum(diagonal(xtx)))):
        unstable = alpha >= limit(gram, c, extremes(xtx)[1])
    return "diverged" if unstable else None


def limit(gram: Gram, c: Ratio, x: Ratio) -> float:
    """2/λ for the curvature λ = 2c·x, where x is on the scale of the moments' ints."""
    return (Ratio(gram.bottom) / (c * x)).round()


def without_y(xs: "Rows | Moments") -> Gram:
    if isinstance(xs, Moments):
        return Gram(xs)
    xs = sequence(xs, "xs")
    return Gram(xs, [0] * len(xs))

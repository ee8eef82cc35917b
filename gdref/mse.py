"""The cost: J = c · Σ e², where e = f(x) − y is a row's error and a convention sets c."""

from ._columns import whole_problem
from ._inputs import check_choice
from ._types import Ints, Iterable, Literal, Number, Numbers, Rows, get_args
from .exact import Ratio, dot, quadratic_form
from .hypothesis import f

Convention = Literal["half_mse", "mse", "half_sse", "sse"]
CONVENTIONS: tuple[Convention, ...] = get_args(Convention)


def errors(xs: Iterable[Ints], ys: Ints, w: Ints, b: int) -> list[int]:
    """The error of each row: its prediction minus its target."""
    return [f(x, w, b) - y for x, y in zip(xs, ys)]


def J(xs: Iterable[Ints], ys: Ints, w: Ints, b: int, c: Ratio) -> Ratio:
    """The cost, a convex function of w and b. A `Ratio` is an exact fraction. [COST-1] [COST-3]"""
    return c * sum(e * e for e in errors(xs, ys, w, b))


def J_from_sums(xx: Iterable[Ints], xy: Ints, yy: int, theta: Ints, c: Ratio) -> Ratio:
    """The same cost with no pass over the rows, as `descend` takes it. [ROUND-3]

    Take θ = [w₁, …, wₙ, b], and give b a feature that is always 1. Then e = θ·x − y, and
    Σ e² = θᵀ·(Σ x·xᵀ)·θ − 2·θ·(Σ x·y) + Σ y². Those three sums do not depend on θ.
    """
    return c * (quadratic_form(xx, theta) - 2 * dot(theta, xy) + yy)


def factor(convention: Convention, m: int) -> Ratio:
    """The c for m rows: 1/(2m) for half_mse, 1/m for mse, 1/2 for half_sse, 1 for sse. [COST-2]"""
    check_choice(convention, "convention", CONVENTIONS)
    c = Ratio(1, m) if convention.endswith("mse") else Ratio(1)  # the mean, or the sum
    return c / 2 if convention.startswith("half") else c


def cost(
    xs: Rows, ys: Rows, w: Numbers, b: Number, *, convention: Convention = "half_mse"
) -> float:
    """J = c · Σ (f(x) − y)², computed exactly and rounded once.

    >>> cost([1, 2, 3, 4, 5], [5, 7, 9, 11, 13], w=[0], b=0, convention="half_sse")
    222.5
    """
    whole = whole_problem(xs, ys, w, b)
    c = factor(convention, whole.m)
    exact = J(whole.xs, whole.ys, whole.w, whole.b, c) * whole.y_unit * whole.y_unit
    return exact.round()  # to the nearest float

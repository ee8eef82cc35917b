"""The textbook formulas in Fractions. Nothing here comes from gdref."""

import math
from decimal import Decimal
from fractions import Fraction


def rounded(value):
    try:
        return float(value) + 0.0
    except OverflowError:
        return math.inf if value > 0 else -math.inf


def factor(convention, m):
    return Fraction(
        1, (2 if convention.startswith("half") else 1) * (m if "mse" in convention else 1)
    )


def predictions(xs, w, b):
    return [sum(Fraction(a) * Fraction(x) for a, x in zip(w, row)) + Fraction(b) for row in xs]


def errors(xs, ys, w, b):
    return [f - Fraction(y) for f, y in zip(predictions(xs, w, b), ys)]


def cost(xs, ys, w, b, convention="half_mse"):
    return factor(convention, len(xs)) * sum(e * e for e in errors(xs, ys, w, b))


def gradient(xs, ys, w, b, convention="half_mse"):
    residuals, twice = errors(xs, ys, w, b), 2 * factor(convention, len(xs))
    columns = [*zip(*xs), [1] * len(xs)]
    return [twice * sum(e * Fraction(x) for e, x in zip(residuals, column)) for column in columns]


def step(xs, ys, point, alpha, convention="half_mse", update="simultaneous"):
    new = list(point)
    for j in range(len(point)):
        *w, b = new if update == "sequential" else point
        new[j] = point[j] - alpha * rounded(gradient(xs, ys, w, b, convention)[j])
    return new


def solve(columns, target):
    """Least squares by Gauss-Jordan elimination of the normal equations."""
    rows = [[sum(p * q for p, q in zip(a, b)) for b in [*columns, target]] for a in columns]
    for k in range(len(rows)):
        rows[k] = [value / rows[k][k] for value in rows[k]]
        for i in range(len(rows)):
            if i != k:
                rows[i] = [value - rows[i][k] * pivot for value, pivot in zip(rows[i], rows[k])]
    return [row[-1] for row in rows]


def rounded_squares(values):
    """N: the sum of squares of the values that may have been rounded."""

    def is_exact(value):
        if isinstance(value, (int, Fraction)):
            return True
        is_written_out = isinstance(value, Decimal) and value.as_tuple().exponent <= 0
        return value == int(value) and (abs(value) < 2**52 or is_written_out)

    return sum(Fraction(value) ** 2 for value in values if not is_exact(value))


def least_squares(xs, ys, intercept=True):
    """The exact [w..., b], and the dependent columns."""
    kept = {len(xs[0]): ([Fraction(1)] * len(xs), 0)} if intercept else {}
    dependent = []
    for j, given in enumerate(zip(*xs)):
        column = list(map(Fraction, given))
        noise = rounded_squares(given)
        basis = [values for values, _ in kept.values()]
        c = solve(basis, column)
        rss = sum((x - sum(a * v[i] for a, v in zip(c, basis))) ** 2 for i, x in enumerate(column))
        if rss * 2**94 <= noise + sum(a * a * n for a, (_, n) in zip(c, kept.values())):
            dependent.append(j)
        else:
            kept[j] = column, noise
    theta = dict(zip(kept, solve([v for v, _ in kept.values()], list(map(Fraction, ys)))))
    return [theta.get(j, Fraction(0)) for j in range(len(xs[0]) + 1)], dependent


def mean(values):
    return sum(map(Fraction, values)) / len(values)


def variation(values):
    center = mean(values)
    return sum((Fraction(value) - center) ** 2 for value in values)


def is_nearest_root(root, square):
    below, above = (Fraction(math.nextafter(root, toward)) for toward in (0, math.inf))
    return ((below + Fraction(root)) / 2) ** 2 <= square <= ((above + Fraction(root)) / 2) ** 2


def hessian(xs, convention="half_mse"):
    columns = [list(map(Fraction, column)) for column in [*zip(*xs), [1] * len(xs)]]
    twice = 2 * factor(convention, len(xs))
    return [[twice * sum(p * q for p, q in zip(a, b)) for b in columns] for a in columns]


def exceeds_every_eigenvalue(bound, matrix):
    """Whether bound * I - matrix is positive definite."""
    rows = [[bound * (i == j) - v for j, v in enumerate(row)] for i, row in enumerate(matrix)]
    while rows:
        top, *rows = rows
        if top[0] <= 0:
            return False
        rows = [[v - row[0] * t / top[0] for v, t in zip(row[1:], top[1:])] for row in rows]
    return True

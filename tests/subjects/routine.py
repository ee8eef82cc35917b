"""A sound implementation in plain floats. It shares no code with gdref."""

import math


def forwards(values):
    total = 0.0
    for value in values:
        total += value
    return total


def pairwise(values):
    half = len(values) // 2
    return pairwise(values[:half]) + pairwise(values[half:]) if half else values[0]


ORDERS = {
    "forwards": forwards,
    "backwards": lambda values: forwards(values[::-1]),
    "largest-first": lambda values: forwards(sorted(values, key=abs, reverse=True)),
    "pairwise": pairwise,
    "fsum": math.fsum,
}


class Routine:
    total = staticmethod(forwards)

    def predict(self, xs, w, b):
        return [self.total([a * x for a, x in zip(w, row)] + [b]) for row in xs]

    def errors(self, xs, ys, w, b):
        return [f - y for f, y in zip(self.predict(xs, w, b), ys)]

    def divisor(self, xs):
        return len(xs)

    def cost(self, xs, ys, w, b):
        return self.total([e * e for e in self.errors(xs, ys, w, b)]) / (2 * self.divisor(xs))

    def gradient(self, xs, ys, w, b):
        errors, m = self.errors(xs, ys, w, b), self.divisor(xs)
        dw = [self.total([e * x for e, x in zip(errors, column)]) / m for column in zip(*xs)]
        return dw, self.total(errors) / m

    def move(self, w, b, dw, db, alpha):
        return [v - alpha * d for v, d in zip(w, dw)], b - alpha * db

    def step(self, xs, ys, w, b, alpha):
        return self.move(w, b, *self.gradient(xs, ys, w, b), alpha)

    def descend(self, xs, ys, w, b, alpha, steps):
        for _ in range(steps):
            w, b = self.step(xs, ys, w, b, alpha)
        return w, b

    def cost_history(self, xs, ys, w, b, alpha, steps):
        history = [self.cost(xs=xs, ys=ys, w=w, b=b)]
        for _ in range(steps):
            w, b = self.step(xs, ys, w, b, alpha)
            history.append(self.cost(xs=xs, ys=ys, w=w, b=b))
        return history

    def least_squares(self, xs, ys):
        columns = [*zip(*xs), [1.0] * len(xs)]
        rows = [
            [self.total([p * q for p, q in zip(a, c)]) for c in [*columns, ys]] for a in columns
        ]
        for k, _ in enumerate(rows):
            top = [value / rows[k][k] for value in rows[k]]
            rows = [[v - row[k] * t for v, t in zip(row, top)] for row in rows]
            rows[k] = top
        return [row[-1] for row in rows[:-1]], rows[-1][-1]

    def mean(self, values):
        return self.total(list(values)) / len(values)

    def deviation(self, column):
        return math.sqrt(self.mean([(x - self.mean(column)) ** 2 for x in column]))

    def scale(self, xs, center, spread):
        scales = [(center(c), spread(c) if max(c) > min(c) else 1.0) for c in zip(*xs)]
        return [[(x - c) / s for x, (c, s) in zip(row, scales)] for row in xs]

    def z_score(self, xs):
        return self.scale(xs, self.mean, self.deviation)

    def min_max(self, xs):
        return self.scale(xs, min, lambda column: max(column) - min(column))

    def mean_normalization(self, xs):
        return self.scale(xs, self.mean, lambda column: max(column) - min(column))


class InOrder(Routine):
    def __init__(self, order):
        self.total = ORDERS[order]


class OnMoments(Routine):
    """X'X·theta − X'y, and the one-pass variance: sound, but they round quite differently."""

    def gradient(self, xs, ys, w, b):
        columns = [*zip(*xs), [1.0] * len(xs)]
        moments = [
            [self.mean([p * q for p, q in zip(a, c)]) for c in [*columns, ys]] for a in columns
        ]
        *dw, db = self.predict(moments, [*w, b, -1.0], 0.0)
        return dw, db

    def deviation(self, column):
        return math.sqrt(self.mean([x * x for x in column]) - self.mean(column) ** 2)


class Accumulating(Routine):
    """Each row's share goes straight into a copy of the parameters."""

    def step(self, xs, ys, w, b, alpha):
        for row, error in zip(xs, self.errors(xs, ys, w, b)):
            w, b = self.move(w, b, [error * x for x in row], error, alpha / len(xs))
        return w, b


class Sequential(Routine):
    def step(self, xs, ys, w, b, alpha):
        for j in range(len(w)):
            w[j] -= alpha * self.gradient(xs, ys, w, b)[0][j]
        return w, b - alpha * self.gradient(xs, ys, w, b)[1]


class Stopping(Routine):
    def descend(self, xs, ys, w, b, alpha, steps):
        for _ in range(steps):
            old = [*w, b]
            w, b = self.step(xs, ys, w, b, alpha)
            if all(abs(p - q) < 1e-3 for p, q in zip(old, [*w, b])):
                break
        return w, b

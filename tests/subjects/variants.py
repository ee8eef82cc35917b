"""Correct descents that need a flag: for a stopping rule, a limit on features, or float32."""

import math
import struct

from .routine import Routine

RIGHT = Routine()


def stopping(is_done, routine=RIGHT, before_moving=False):
    """`is_done(cost, start, old, new)` is given the cost as a function, and three points."""

    def descend(xs, ys, w, b, alpha, steps):
        def cost(point):
            return routine.cost(xs, ys, point[:-1], point[-1])

        start = old = [*w, b]
        for _ in range(steps):
            w, b = routine.step(xs, ys, old[:-1], old[-1], alpha)
            if is_done(cost, start, old, [*w, b]):
                return old if before_moving else [*w, b]
            old = [*w, b]
        return old

    return descend


def on_step(threshold):
    return lambda J, start, old, new: max(abs(a - b) for a, b in zip(old, new)) < threshold


def on_step_length(threshold):
    return lambda J, start, old, new: math.dist(old, new) < threshold


def on_cost_change(threshold):
    return lambda J, start, old, new: abs(J(old) - J(new)) < threshold


def on_cost_fall(threshold):
    return lambda J, start, old, new: J(old) - J(new) < threshold


def with_features(fewest, most, routine=RIGHT):
    def descend(xs, ys, w, b, alpha, steps):
        if not fewest <= len(w) <= most:
            raise IndexError("list index out of range")
        return routine.descend(xs, ys, w, b, alpha, steps)

    return descend


def starting_at(weight, intercept, routine=RIGHT):
    return lambda w, b, **given: routine.descend(**given, w=[weight] * len(w), b=intercept)


def usual_fit(xs, ys):
    return RIGHT.descend(xs, ys, [0.0] * len(xs[0]), 0.0, alpha=0.01, steps=1000)


def float32(value):
    return struct.unpack("f", struct.pack("f", value))[0]


class Float32(Routine):
    """It keeps its errors and its parameters in 32 bits."""

    def errors(self, xs, ys, w, b):
        return list(map(float32, super().errors(xs, ys, w, b)))

    def move(self, w, b, dw, db, alpha):
        w, b = super().move(w, b, dw, db, alpha)
        return list(map(float32, w)), float32(b)


ONE_FEATURE_MSE = """
def predict(xs, w, b):
    return [w[0] * x[0] + b for x in xs]

def cost(xs, ys, w, b):
    return sum((f - y) ** 2 for f, y in zip(predict(xs, w, b), ys)) / len(xs)

def gradient(xs, ys, w, b):
    errors = [f - y for f, y in zip(predict(xs, w, b), ys)]
    return [2 * sum(e * x[0] for e, x in zip(errors, xs)) / len(xs)], 2 * sum(errors) / len(xs)

def descend(xs, ys, w, b, alpha, steps):
    for _ in range(steps):
        [dw], db = gradient(xs, ys, w, b)
        w[0] -= alpha * dw
        b -= alpha * db
    return w, b
"""

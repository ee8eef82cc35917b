"""A correct implementation in many small statements, between which faults can be inserted."""

import math


def predict(xs, w, b):
    predictions = []
    for row in xs:
        f = 0.0
        for j in range(len(w)):
            x = row[j]
            weight = w[j]
            f += weight * x
        intercept = b
        f += intercept
        predictions.append(f)
    return predictions


def cost(xs, ys, w, b):
    m = len(xs)
    total = 0.0
    for i in range(m):
        y = ys[i]
        f = b
        for j in range(len(w)):
            x = xs[i][j]
            f += w[j] * x
        error = f - y
        total += error * error
    value = total / (2 * m)
    return value


def gradient(xs, ys, w, b):
    m = len(xs)
    n = len(w)
    dw = [0.0] * n
    db = 0.0
    for i in range(m):
        y = ys[i]
        f = b
        for j in range(n):
            weight = w[j]
            f += weight * xs[i][j]
        error = f - y
        for j in range(n):
            x = xs[i][j]
            dw[j] += error * x
        db += error
    for j in range(n):
        slope = dw[j] / m
        dw[j] = slope
    db /= m
    return dw, db


def descend(xs, ys, w, b, alpha, steps):
    m = len(xs)
    n = len(w)
    rate = alpha
    for _ in range(steps):
        dw = [0.0] * n
        db = 0.0
        for i in range(m):
            y = ys[i]
            f = b
            for j in range(n):
                f += w[j] * xs[i][j]
            error = f - y
            for j in range(n):
                x = xs[i][j]
                dw[j] += error * x
            db += error
        db /= m
        for j in range(n):
            slope = dw[j] / m
            move = rate * slope
            weight = w[j] - move
            w[j] = weight
        b -= rate * db
    return w, b


def least_squares(xs, ys):
    size = len(xs[0]) + 1
    table = [[0.0] * (size + 1) for _ in range(size)]
    for i in range(len(xs)):
        y = ys[i]
        row = [*xs[i], 1.0, y]
        for j in range(size):
            x = row[j]
            for k in range(size + 1):
                table[j][k] += x * row[k]
    for j in range(size):
        pivot = table[j][j]
        table[j] = [value / pivot for value in table[j]]
        for k in range(size):
            if k != j:
                share = table[k][j]
                table[k] = [value - share * top for value, top in zip(table[k], table[j])]
    theta = []
    for j in range(size):
        value = table[j][size]
        theta.append(value)
    return theta


def z_score(xs):
    m = len(xs)
    for j in range(len(xs[0])):
        total = 0.0
        for row in xs:
            x = row[j]
            total += x
        mean = total / m
        squares = 0.0
        for row in xs:
            gap = row[j] - mean
            squares += gap * gap
        is_constant = len({row[j] for row in xs}) == 1
        spread = 1.0 if is_constant else math.sqrt(squares / m)
        for row in xs:
            z = (row[j] - mean) / spread
            row[j] = z
    return xs


def min_max(xs):
    for j in range(len(xs[0])):
        low = math.inf
        high = -math.inf
        for row in xs:
            x = row[j]
            low = min(low, x)
            high = max(high, x)
        spread = high - low or 1.0
        for row in xs:
            z = (row[j] - low) / spread
            row[j] = z
    return xs


def mean_normalization(xs):
    m = len(xs)
    for j in range(len(xs[0])):
        total = 0.0
        low = xs[0][j]
        high = xs[0][j]
        for row in xs:
            x = row[j]
            total += x
            low = min(low, x)
            high = max(high, x)
        mean = total / m
        spread = high - low or 1.0
        for row in xs:
            z = (row[j] - mean) / spread
            row[j] = z
    return xs

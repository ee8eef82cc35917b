"""Faulty routines in the style of course work. The last ten have two faults each.

Each lists the ids of the mistakes and observations that it must get (model-labelled), and what else
its report must say.
"""

import math
import random

COURSEWORK = {}


def faulty(operation, ids="", says=None, **declared):
    def register(function):
        COURSEWORK[function.__name__] = operation, function, set(ids.split()), says, declared
        return function

    return register


def h(x, w, b):
    return sum(wj * xj for wj, xj in zip(w, x)) + b


def derivatives(xs, ys, w, b):
    dw, db = [0.0] * len(w), 0.0
    for x, y in zip(xs, ys):
        error = h(x, w, b) - y
        for j in range(len(w)):
            dw[j] += error * x[j]
        db += error
    return [d / len(xs) for d in dw], db / len(xs)


@faulty("descend", says="dw = Σ (w·x + b − y) / m")
def forgets_x_in_dw(xs, ys, w, b, alpha, steps):
    m = len(xs)
    for _ in range(steps):
        errors = [h(xs[i], w, b) - ys[i] for i in range(m)]
        w = [wj - alpha * sum(errors) / m for wj in w]
        b = b - alpha * sum(errors) / m
    return w, b


@faulty("descend", says="db = Σ (w·x − y) / m")
def leaves_b_out_of_the_prediction(xs, ys, w, b, alpha, steps):
    for _ in range(steps):
        dw, db = derivatives(xs, ys, w, 0)
        w = [wj - alpha * d for wj, d in zip(w, dw)]
        b -= alpha * db
    return w, b


@faulty("descend", "skipped-row")
def assigns_in_place_of_adding(xs, ys, w, b, alpha, steps):
    m = len(xs)
    for _ in range(steps):
        for i in range(m):
            error = h(xs[i], w, b) - ys[i]
            dw = [error * x for x in xs[i]]
            db = error
        w = [wj - alpha * d / m for wj, d in zip(w, dw)]
        b -= alpha * db / m
    return w, b


@faulty("descend", "wrong-divisor", says="db = Σ (w·x + b − y)\n")
def divides_only_dw(xs, ys, w, b, alpha, steps):
    m = len(xs)
    for _ in range(steps):
        errors = [h(x, w, b) - y for x, y in zip(xs, ys)]
        dw = [sum(e * x[j] for e, x in zip(errors, xs)) / m for j in range(len(w))]
        db = sum(errors)
        w = [wj - alpha * d for wj, d in zip(w, dw)]
        b -= alpha * db
    return w, b


@faulty("descend", "wrong-divisor")
def divides_twice(xs, ys, w, b, alpha, steps):
    m = len(xs)
    for _ in range(steps):
        dw, db = derivatives(xs, ys, w, b)
        w = [wj - (alpha / m) * d for wj, d in zip(w, dw)]
        b = b - (alpha / m) * db
    return w, b


@faulty("descend", "wrong-divisor")
def keeps_the_size_of_the_homework_data(xs, ys, w, b, alpha, steps):
    m = 97
    for _ in range(steps):
        errors = [h(x, w, b) - y for x, y in zip(xs, ys)]
        w = [w[j] - alpha / m * sum(e * x[j] for e, x in zip(errors, xs)) for j in range(len(w))]
        b = b - alpha / m * sum(errors)
    return w, b


@faulty("descend", "ignores-alpha")
def uses_the_global_rate(xs, ys, w, b, alpha, steps):
    learning_rate = 0.01
    for _ in range(steps):
        dw, db = derivatives(xs, ys, w, b)
        w = [wj - learning_rate * d for wj, d in zip(w, dw)]
        b -= learning_rate * db
    return w, b


@faulty("descend", "early-return")
def returns_inside_the_loop(xs, ys, w, b, alpha, steps):
    for _ in range(steps):
        dw, db = derivatives(xs, ys, w, b)
        w = [wj - alpha * d for wj, d in zip(w, dw)]
        b -= alpha * db
        return w, b


@faulty("descend", "never-moves")
def never_copies_the_temporaries_back(xs, ys, w, b, alpha, steps):
    history = []
    for _ in range(steps):
        dw, db = derivatives(xs, ys, w, b)
        new_w = [wj - alpha * d for wj, d in zip(w, dw)]
        new_b = b - alpha * db
        history.append((new_w, new_b))
    return w, b


@faulty("descend", "carries-state")
def shrinks_the_rate(xs, ys, w, b, alpha, steps):
    for epoch in range(steps):
        rate = alpha / (1 + 0.01 * epoch)
        dw, db = derivatives(xs, ys, w, b)
        w = [wj - rate * d for wj, d in zip(w, dw)]
        b -= rate * db
    return w, b


@faulty("descend", "not-repeatable ignores-start")
def starts_at_random(xs, ys, w, b, alpha, steps):
    w = [random.gauss(0, 1) for _ in w]
    b = random.random()
    for _ in range(steps):
        dw, db = derivatives(xs, ys, w, b)
        w = [wj - alpha * d for wj, d in zip(w, dw)]
        b -= alpha * db
    return w, b


@faulty("descend", "rounds-output")
def rounds_for_the_report(xs, ys, w, b, alpha, steps):
    for _ in range(steps):
        dw, db = derivatives(xs, ys, w, b)
        w = [wj - alpha * d for wj, d in zip(w, dw)]
        b -= alpha * db
    return [round(wj, 4) for wj in w], round(b, 4)


@faulty("descend", "stops-early")
def stops_on_a_small_gradient(xs, ys, w, b, alpha, steps):
    for _ in range(steps):
        dw, db = derivatives(xs, ys, w, b)
        if math.sqrt(sum(d * d for d in dw) + db * db) < 1e-4:
            break
        w = [wj - alpha * d for wj, d in zip(w, dw)]
        b -= alpha * db
    return w, b


@faulty("descend", says="db = Σ (w·x + b − y) / m + b / α")
def replaces_theta_with_the_step(xs, ys, w, b, alpha, steps):
    for _ in range(steps):
        dw, db = derivatives(xs, ys, w, b)
        w = [-alpha * d for d in dw]
        b = -alpha * db
    return w, b


@faulty("gradient", says="dw = Σ (w·x + b − y)²·x / m")
def squares_the_error_in_the_gradient(xs, ys, w, b):
    m = len(xs)
    errors = [(h(x, w, b) - y) ** 2 for x, y in zip(xs, ys)]
    return [sum(e * x[j] for e, x in zip(errors, xs)) / m for j in range(len(w))], sum(errors) / m


@faulty("gradient", says="dw = Σ (w·x + b − x·y) / m")
def multiplies_only_y_by_x(xs, ys, w, b):
    m = len(xs)
    dw = [sum(h(x, w, b) - y * x[j] for x, y in zip(xs, ys)) / m for j in range(len(w))]
    return dw, sum(h(x, w, b) - y for x, y in zip(xs, ys)) / m


@faulty("cost", says="J = Σ (w·x̄ + b − ȳ)² / 2")
def squares_the_sum(xs, ys, w, b):
    total = 0
    for x, y in zip(xs, ys):
        total += h(x, w, b) - y
    return total**2 / (2 * len(xs))


@faulty("cost", says="J = Σ (w·x + b − y²) / (2·m)")
def squares_only_y(xs, ys, w, b):
    return sum(h(x, w, b) - y**2 for x, y in zip(xs, ys)) / (2 * len(xs))


@faulty("predict", says="right with one feature, but wrong with two")
def adds_b_for_each_feature(xs, w, b):
    return [sum(w[j] * x[j] + b for j in range(len(w))) for x in xs]


@faulty("z_score", "divides-by-zero-spread")
def has_no_guard(xs):
    columns = []
    for column in zip(*xs):
        mean = sum(column) / len(column)
        sigma = math.sqrt(sum((x - mean) ** 2 for x in column) / len(column))
        columns.append([(x - mean) / sigma for x in column])
    return list(zip(*columns))


@faulty("z_score", "misses-constant-column")
def replaces_a_sigma_of_zero(xs):
    columns = []
    for column in zip(*xs):
        mean = sum(column) / len(column)
        sigma = math.sqrt(sum((x - mean) ** 2 for x in column) / len(column))
        if sigma == 0:
            sigma = 1
        columns.append([(x - mean) / sigma for x in column])
    return list(zip(*columns))


@faulty("descend", "step-count sequential-update")
def counts_from_one_and_updates_in_turn(xs, ys, w, b, alpha, steps):
    for _ in range(1, steps):
        w = [wj - alpha * d for wj, d in zip(w, derivatives(xs, ys, w, b)[0])]
        b = b - alpha * derivatives(xs, ys, w, b)[1]
    return w, b


@faulty("descend", "wrong-sign other-convention")
def takes_y_minus_f_and_doubles(xs, ys, w, b, alpha, steps):
    n = len(xs)
    for _ in range(steps):
        errors = [y - h(x, w, b) for x, y in zip(xs, ys)]
        dw = [(2 / n) * sum(e * x[j] for e, x in zip(errors, xs)) for j in range(len(w))]
        w = [wj - alpha * d for wj, d in zip(w, dw)]
        b = b - alpha * (2 / n) * sum(errors)
    return w, b


@faulty("descend", "skipped-row", says="/ (m − 1), and the last row is left out")
def counts_rows_one_short(xs, ys, w, b, alpha, steps):
    m = len(xs) - 1
    for _ in range(steps):
        dw, db = [0.0] * len(w), 0.0
        for i in range(m):
            error = h(xs[i], w, b) - ys[i]
            dw = [d + error * x for d, x in zip(dw, xs[i])]
            db += error
        w = [wj - alpha * d / m for wj, d in zip(w, dw)]
        b -= alpha * db / m
    return w, b


@faulty("descend", "accumulator-not-reset other-convention")
def keeps_its_sums_and_never_divides(xs, ys, w, b, alpha, steps):
    dw, db = [0.0] * len(w), 0.0
    for _ in range(steps):
        for x, y in zip(xs, ys):
            error = h(x, w, b) - y
            dw = [d + error * xj for d, xj in zip(dw, x)]
            db += error
        w = [wj - alpha * d for wj, d in zip(w, dw)]
        b -= alpha * db
    return w, b


@faulty("descend", "ignores-start intercept-update")
def starts_at_zero_and_forgets_b(xs, ys, w, b, alpha, steps):
    w, b = [0.0] * len(w), 0.0
    for _ in range(steps):
        dw, _ = derivatives(xs, ys, w, b)
        w = [wj - alpha * d for wj, d in zip(w, dw)]
    return w, b


@faulty("descend", "swapped step-count", max_features=1)
def swaps_the_derivatives_and_overshoots(xs, ys, w, b, alpha, steps):
    slope, epoch = w[0], 0
    while epoch <= steps:
        db, (dw,) = derivatives(xs, ys, [slope], b)[::-1]
        slope, b = slope - alpha * db, b - alpha * dw
        epoch += 1
    return [slope], b


@faulty("descend", "ignores-steps ignores-alpha")
def has_its_own_settings(xs, ys, w, b, alpha, steps):
    alpha, steps = 0.0001, 200
    for _ in range(steps):
        dw, db = derivatives(xs, ys, w, b)
        w = [wj - alpha * d for wj, d in zip(w, dw)]
        b -= alpha * db
    return w, b


@faulty("descend", "per-row-update wrong-sign")
def climbs_row_by_row(xs, ys, w, b, alpha, steps):
    for _ in range(steps):
        for x, y in zip(xs, ys):
            error = y - h(x, w, b)
            w = [wj - alpha * error * xj for wj, xj in zip(w, x)]
            b = b - alpha * error
    return w, b


@faulty("cost", "skipped-row wrong-divisor")
def starts_at_one_and_multiplies_by_m(xs, ys, w, b):
    m = len(xs)
    total = 0.0
    for i in range(1, m):
        total += (h(xs[i], w, b) - ys[i]) ** 2
    return 1 / 2 * m * total


@faulty("gradient", says="db = 2·Σ (w·x − b − y) / m")
def subtracts_b_and_doubles(xs, ys, w, b):
    n = len(xs)
    errors = [y - h(x, w, 0) + b for x, y in zip(xs, ys)]
    dw = [-2 / n * sum(e * x[j] for e, x in zip(errors, xs)) for j in range(len(w))]
    return dw, -2 / n * sum(errors)

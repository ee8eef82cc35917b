"""Faulty implementations, each with the diagnoses that it must get, and no others."""

import math

from .routine import Routine, Sequential
from .variants import float32

GALLERY = {}


def fault(name, diagnoses="", shown_by="descend", base=Routine, **methods):
    GALLERY[name] = type(name, (base,), methods)(), sorted(diagnoses.split()), shown_by


RIGHT = Routine()


def changed_gradient(change):
    return lambda _, xs, ys, w, b: change(*RIGHT.gradient(xs, ys, w, b))


def times(factor):
    return changed_gradient(lambda dw, db: ([factor * d for d in dw], factor * db))


def off_when(condition):
    def descend(_, xs, ys, w, b, alpha, steps):
        return RIGHT.descend(
            xs, ys, w, b, 1.01 * alpha if condition(xs, ys, w, b, steps) else alpha, steps
        )

    return descend


def w_then_b(self, xs, ys, w, b, alpha):
    w, _ = RIGHT.step(xs, ys, w, b, alpha)
    return w, RIGHT.step(xs, ys, w, b, alpha)[1]


def b_then_w(self, xs, ys, w, b, alpha):
    _, b = RIGHT.step(xs, ys, w, b, alpha)
    return RIGHT.step(xs, ys, w, b, alpha)[0], b


def aliased_temporary(self, xs, ys, w, b, alpha):
    temporary = theta = [b, *w]
    for j in range(len(theta)):
        dw, db = self.gradient(xs, ys, theta[1:], theta[0])
        temporary[j] = theta[j] - alpha * [db, *dw][j]
    return theta[1:], theta[0]


def assigns_the_temporary(self, xs, ys, w, b, alpha, steps):
    theta, temp = [b, *w], [0.0] * (len(w) + 1)
    for _ in range(steps):
        for j in range(len(theta)):
            dw, db = self.gradient(xs, ys, theta[1:], theta[0])
            temp[j] = theta[j] - alpha * [db, *dw][j]
        theta = temp
    return theta[1:], theta[0]


def stale(self, xs, ys, w, b, alpha, steps):
    slopes = self.gradient(xs, ys, w, b)
    for _ in range(steps):
        w, b = self.move(w, b, *slopes, alpha)
    return w, b


def never_reset(in_place):
    def descend(self, xs, ys, w, b, alpha, steps):
        sums = [0.0] * (len(w) + 1)
        for _ in range(steps):
            for row, error in zip(xs, self.errors(xs, ys, w, b)):
                sums = [total + error * x for total, x in zip(sums, [*row, 1])]
            means = [total / len(xs) for total in sums]
            sums = means if in_place else sums
            w, b = self.move(w, b, means[:-1], means[-1], alpha)
        return w, b

    return descend


def per_row(divided, running=False, in_turn=False):
    """The update is indented into the loop over rows, with or without the sums above it."""

    def step(self, xs, ys, w, b, alpha):
        theta, sums = [*w, b], [0.0] * (len(w) + 1)
        for row, y in zip(xs, ys):
            seen = theta if in_turn else theta.copy()
            for j, x in enumerate([*row, 1]):
                [error] = RIGHT.errors([row], [y], seen[:-1], seen[-1])
                sums[j] = sums[j] + error * x if running else error * x
                theta[j] -= alpha * sums[j] / (len(xs) if divided else 1)
        return theta[:-1], theta[-1]

    return step


def without(index):
    def errors(_, xs, ys, w, b):
        values = RIGHT.errors(xs, ys, w, b)
        values[index] = 0.0
        return values

    return errors


def broadcast(_, xs, ys, w, b):
    return RIGHT.gradient([x for x in xs for _ in ys], ys * len(xs), w, b)


def first_feature_only(_, xs, ys):
    (slope,), b = RIGHT.least_squares([row[:1] for row in xs], ys)
    return [slope] + [0.0] * (len(xs[0]) - 1), b


def unguarded(_, xs, center, spread):
    scales = [(center(column), spread(column) or math.nan) for column in zip(*xs)]
    return [[(x - c) / s for x, (c, s) in zip(row, scales)] for row in xs]


def guarded_by_spread(_, xs, center, spread):
    scales = [(center(column), spread(column) or 1.0) for column in zip(*xs)]
    return [[(x - c) / s for x, (c, s) in zip(row, scales)] for row in xs]


def as_one_column(_, xs, center, spread):
    return RIGHT.scale([[x] for row in xs for x in row], center, spread)


def along_rows(self, xs, center, spread):
    return list(zip(*unguarded(self, list(zip(*xs)), center, spread)))


def hangs_at_minimum(self, xs, ys, w, b, alpha, steps):
    if self.step(xs, ys, w, b, alpha) == (w, b):
        raise TimeoutError("stands in for a loop that waits for the cost to fall")
    return RIGHT.descend(xs, ys, w, b, alpha, steps)


def divides_in_the_loop(self, xs, ys, w, b):
    sums = [0.0] * (len(w) + 1)
    for row, error in zip(xs, self.errors(xs, ys, w, b)):
        sums = [(total + error * x) / len(xs) for total, x in zip(sums, [*row, 1])]
    return sums[:-1], sums[-1]


def cost_divides_in_the_loop(self, xs, ys, w, b):
    total = 0.0
    for error in self.errors(xs, ys, w, b):
        total = (total + error**2) / (2 * len(xs))
    return total


def every_error_times_every_x(self, xs, ys, w, b):
    total = sum(self.errors(xs, ys, w, b))
    return [total * sum(column) / len(xs) for column in zip(*xs)], total


def first_rows(count):
    def errors(_, xs, ys, w, b):
        return RIGHT.errors(xs[:count], ys, w, b)

    return errors


def without_zero_ys(_, xs, ys, w, b):
    return [error if y else 0.0 for error, y in zip(RIGHT.errors(xs, ys, w, b), ys)]


def stops_on_a_flat(index):
    def descend(self, xs, ys, w, b, alpha, steps):
        for _ in range(steps):
            dw, db = self.gradient(xs, ys, w, b)
            if [*dw, db][index] == 0:
                break
            w, b = self.move(w, b, dw, db, alpha)
        return w, b

    return descend


def leaves_flags_alone(_, xs):
    pairs = zip(zip(*xs), zip(*RIGHT.z_score(xs)))
    return list(zip(*(raw if set(raw) == {0, 1} else scaled for raw, scaled in pairs)))


def capped(most):
    return lambda _, steps, **given: RIGHT.descend(**given, steps=min(steps, most))


fault("w-then-b", "sequential-update", step=w_then_b)
fault("b-then-w", "sequential-update", step=b_then_w)
fault("one-at-a-time", "sequential-update", base=Sequential)
fault("aliased-temporary", "sequential-update", step=aliased_temporary)
fault("theta-is-temp", "sequential-update", descend=assigns_the_temporary)
fault("mse", "other-convention", divisor=lambda _, xs: len(xs) / 2)
fault("half-sse", "other-convention", divisor=lambda _, xs: 1)
fault("sse", "other-convention", divisor=lambda _, xs: 0.5)
fault(
    "sequential-mse",
    "sequential-update other-convention",
    step=lambda s, *a: w_then_b(s, *a[:-1], 2 * a[-1]),
    gradient=times(2),
    cost=lambda _, **given: 2 * RIGHT.cost(**given),
)
fault(
    "cost-is-mse", "cost-gradient-mismatch", "cost", cost=lambda _, **given: 2 * RIGHT.cost(**given)
)
fault("gradient-is-mse", "cost-gradient-mismatch", "cost", gradient=times(2))
fault("m-minus-1", "wrong-divisor", divisor=lambda _, xs: len(xs) - 1)
fault("m-plus-1", "wrong-divisor", divisor=lambda _, xs: len(xs) + 1)
fault("n-for-m", "wrong-divisor", divisor=lambda _, xs: len(xs[0]))
fault("half-times-m", "wrong-divisor", divisor=lambda _, xs: 1 / len(xs))
fault("ascent", "wrong-sign", gradient=times(-1))
fault("intercept-ascent", "wrong-sign", gradient=changed_gradient(lambda dw, db: (dw, -db)))
fault("stale", "stale-gradient", descend=stale)
fault("sums-kept", "accumulator-not-reset", descend=never_reset(False))
fault("means-kept", "accumulator-not-reset", descend=never_reset(True))
fault("stochastic", "per-row-update", step=per_row(False))
fault("stochastic-over-m", "per-row-update", step=per_row(True))
fault("running-sums", "per-row-update", step=per_row(False, running=True))
fault("running-means", "per-row-update", step=per_row(True, running=True))
fault("stochastic-in-turn", "per-row-update sequential-update", step=per_row(False, in_turn=True))
fault(
    "stochastic-over-m-in-turn",
    "per-row-update sequential-update",
    step=per_row(True, in_turn=True),
)
fault(
    "running-sums-in-turn",
    "per-row-update sequential-update",
    step=per_row(False, running=True, in_turn=True),
)
fault(
    "running-means-in-turn",
    "per-row-update sequential-update",
    step=per_row(True, running=True, in_turn=True),
)
fault("first-row", "skipped-row", errors=without(0))
fault("last-row", "skipped-row", errors=without(-1))
fault(
    "extra-step",
    "step-count",
    descend=lambda _, steps, **given: RIGHT.descend(**given, steps=steps + 1),
)
fault(
    "missing-step",
    "step-count",
    descend=lambda _, steps, **given: RIGHT.descend(**given, steps=steps - 1),
)
fault("b-fixed", "intercept-update", move=lambda _, w, b, dw, db, a: RIGHT.move(w, b, dw, 0, a))
fault(
    "b-twice", "intercept-update", move=lambda _, w, b, dw, db, a: RIGHT.move(w, b, dw, 2 * db, a)
)
fault("b-by-dw", "intercept-update", move=lambda _, w, b, dw, db, a: RIGHT.move(w, b, dw, dw[0], a))
fault("broadcast", "broadcast", gradient=broadcast)
fault("column-times-flat", "broadcast", gradient=every_error_times_every_x)
fault("db-first", "swapped", "gradient", gradient=changed_gradient(lambda dw, db: (db, dw)))
fault("b-first", "swapped", descend=lambda _, **given: RIGHT.descend(**given)[::-1])
fault("one-step", "early-return", descend=capped(1))
fault("step-divides-in-loop", "division-in-loop", gradient=divides_in_the_loop)
fault("gradient-divides-in-loop", "division-in-loop", "gradient", gradient=divides_in_the_loop)
fault("cost-divides-in-loop", "division-in-loop", "cost", cost=cost_divides_in_the_loop)
fault(
    "absolute",
    "unsquared-cost",
    "cost",
    cost=lambda s, **given: s.mean(list(map(abs, s.errors(**given)))),
)
fault("signed", "unsquared-cost", "cost", cost=lambda s, **given: s.mean(s.errors(**given)) / 2)
fault(
    "sample",
    "sample-deviation",
    "z_score",
    deviation=lambda _, c: RIGHT.deviation(c) * math.sqrt(len(c) / (len(c) - 1)),
)
fault("whole-table", "wrong-axis", "z_score", scale=as_one_column)
fault("whole-table-range", "wrong-axis", "min_max", scale=as_one_column)
fault("along-rows", "wrong-axis", "z_score", scale=along_rows)
fault("along-rows-range", "wrong-axis", "mean_normalization", scale=along_rows)
fault("variance", "missing-root", "z_score", deviation=lambda _, c: RIGHT.deviation(c) ** 2)

fault("gradient-0.01%-off", gradient=times(1.0001))
fault("gradient-1e-11-off", gradient=times(1 + 1e-11))
fault("float32-inside", gradient=changed_gradient(lambda dw, db: (list(map(float32, dw)), db)))
fault("three-features", descend=off_when(lambda xs, ys, w, b, steps: len(w) >= 3))
fault("eight-features", descend=off_when(lambda xs, ys, w, b, steps: len(w) >= 8))
fault("17-rows", descend=off_when(lambda xs, ys, w, b, steps: len(xs) > 16))
fault("257-rows", descend=off_when(lambda xs, ys, w, b, steps: len(xs) > 256))
fault("second-step", descend=off_when(lambda xs, ys, w, b, steps: steps > 1))
fault("large-values", descend=off_when(lambda xs, ys, w, b, steps: max(ys) > 1e6))
fault(
    "ignores-the-start",
    descend=lambda _, w, b, **given: RIGHT.descend(**given, w=[0.0] * len(w), b=0.0),
)
fault("negative-x", predict=lambda _, xs, w, b: RIGHT.predict([map(abs, x) for x in xs], w, b))
fault(
    "clipped", gradient=changed_gradient(lambda dw, db: ([max(min(d, 1e6), -1e6) for d in dw], db))
)
fault("step-cap", descend=capped(1000))
fault("three-steps", descend=capped(3))
fault("ten-rows", "", "cost", errors=first_rows(10))
fault("zero-ys", errors=without_zero_ys)
fault("stops-on-db", descend=stops_on_a_flat(-1))
fault("stops-on-dw", descend=stops_on_a_flat(0))
fault(
    "maximum-from-0",
    "",
    "min_max",
    min_max=lambda s, xs: s.scale(xs, min, lambda column: max(0, *column) - min(column)),
)
fault("flags-unscaled", "", "z_score", z_score=leaves_flags_alone)
fault(
    "z-clipped",
    "",
    "z_score",
    z_score=lambda _, xs: [[max(-10, min(z, 10)) for z in row] for row in RIGHT.z_score(xs)],
)
fault("integer-division", gradient=changed_gradient(lambda dw, db: ([d // 1 for d in dw], db // 1)))
fault(
    "ridge",
    move=lambda _, w, b, dw, db, a: RIGHT.move(w, b, [d + 1e-4 * v for d, v in zip(dw, w)], db, a),
)
fault("not-a-number", gradient=times(math.nan))
fault("waits-at-minimum", descend=hangs_at_minimum)
fault("root-cost", "", "cost", cost=lambda _, **given: math.sqrt(RIGHT.cost(**given)))
fault("one-feature-closed-form", "", "least_squares", least_squares=first_feature_only)
fault("constant-to-nan", "", "min_max", scale=unguarded)
fault("deviation-of-0", "", "z_score", scale=guarded_by_spread)
fault("own-batch", "", "predict", predict=lambda s, xs, w, b: RIGHT.predict(s.z_score(xs), w, b))

"""gdref as a subject of its own suite, with every operation that `--exact` asks for."""

import math

import gdref

CONVENTION = "half_mse"
UPDATE = "simultaneous"

predict = gdref.predict
best_intercept = gdref.best_intercept
condition_number = gdref.condition_number


def cost(**given):
    return gdref.cost(**given, convention=CONVENTION)


def gradient(**given):
    return gdref.gradient(**given, convention=CONVENTION)


def descend(**given):
    run = gdref.descend(**given, convention=CONVENTION, update=UPDATE)
    return run.w, run.b


def cost_history(xs, ys, w, b, alpha, steps):
    taken, settings = [], {"convention": CONVENTION, "update": UPDATE}
    gdref.descend(xs, ys, w=w, b=b, alpha=alpha, steps=steps, on_step=taken.append, **settings)
    return [step.cost for step in taken]


def descend_status(**given):
    run = gdref.descend(**given, convention=CONVENTION, update=UPDATE)
    return run.w, run.b, run.cost, run.steps, run.status


def sequential_step(**given):
    return gdref.sequential_step(**given, convention=CONVENTION)


def max_learning_rate(xs):
    return gdref.max_learning_rate(xs, convention=CONVENTION)


def least_squares(xs, ys):
    line = gdref.least_squares(xs, ys)
    return line.w, line.b


def fit(xs, ys):
    line = gdref.fit(xs, ys)
    return line.w, line.b


def dependent_columns(xs):
    dependent = gdref.least_squares(xs, [0] * len(xs)).dependent
    return [j in dependent for j in range(len(xs[0]))]


def r_squared(xs, ys):
    value = gdref.least_squares(xs, ys).r_squared
    return math.nan if value is None else value


def raising(error, function):
    def raises(**given):
        try:
            function(**given)
        except error:
            return True
        return False

    return raises


precision_lost = raising(gdref.PrecisionLost, gdref.least_squares)
invalid_input = raising(gdref.InvalidInput, gdref.descend)


def methods_of(make):
    return (
        lambda xs: make(xs).transform(xs),
        lambda xs: make(xs).inverse_transform(xs),
        lambda xs, w, b: make(xs).unscale(w, b),
    )


z_score, z_score_inverse, z_score_unscale = methods_of(gdref.z_score)
min_max, min_max_inverse, min_max_unscale = methods_of(gdref.min_max)
mean_normalization, mean_normalization_inverse, mean_normalization_unscale = methods_of(
    gdref.mean_normalization
)

"""For the usual course signatures, on NumPy arrays. Use it with --max-features 1.

compute_cost(x, y, w, b)        returns the cost
compute_gradient(x, y, w, b)    returns dw, db
gradient_descent(x, y, w_in, b_in, cost_function, gradient_function, alpha, num_iters)
                                returns w, b, the history of costs, and anything else
"""

import numpy as np
import submission

import gdref


def course_style(xs, ys, w):
    [slope] = w
    return np.array(xs)[:, 0], np.array(ys), slope


def cost(xs, ys, w, b):
    return submission.compute_cost(*course_style(xs, ys, w), b)


def gradient(xs, ys, w, b):
    return submission.compute_gradient(*course_style(xs, ys, w), b)


# gradient_descent gets these, so that a mistake in the student's cost or gradient does not fail it.
def right_cost(x, y, w, b):
    return np.float64(gdref.cost(x, y, w, b))


def right_gradient(x, y, w, b):
    [dw], db = gdref.gradient(x, y, w, b)
    return np.float64(dw), np.float64(db)


def run(xs, ys, w, b, alpha, steps):
    x, y, slope = course_style(xs, ys, w)
    return submission.gradient_descent(x, y, slope, b, right_cost, right_gradient, alpha, steps)


def descend(xs, ys, w, b, alpha, steps):
    w, b, *_ = run(xs, ys, w, b, alpha, steps)
    return w, b


def cost_history(xs, ys, w, b, alpha, steps):
    _, _, *others = run(xs, ys, w, b, alpha, steps)
    if not others:
        raise ValueError("gradient_descent returned w and b, but no history")
    return others[0]

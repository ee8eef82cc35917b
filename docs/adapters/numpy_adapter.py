import numpy as np


def my_descent(X, y, theta, alpha, steps):
    """The routine under test. Like many, it expects a first column of ones."""
    for _ in range(steps):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
    return theta


def descend(xs, ys, w, b, alpha, steps):
    X = np.column_stack([np.ones(len(xs)), xs])
    theta = my_descent(X, np.array(ys), np.array([b, *w]), alpha, steps)
    return theta[1:], theta[0]

import submission


def descend(xs, ys, w, b, alpha, steps):
    """The course asked for gradient_descent(x, y, w, b, alpha, steps), with one feature."""
    slope, b = submission.gradient_descent([x for [x] in xs], ys, w[0], b, alpha, steps)
    return [slope], b

def descend(xs, ys, w, b, alpha, steps):
    m = len(xs)
    for _ in range(steps):
        errors = [sum(w_j * x_j for w_j, x_j in zip(w, x)) + b - y for x, y in zip(xs, ys)]
        dw = [sum(e * x[j] for e, x in zip(errors, xs)) / m for j in range(len(w))]
        db = sum(errors) / m
        w, b = [w_j - alpha * dw_j for w_j, dw_j in zip(w, dw)], b - alpha * db
    return w, b
